"""`dicejack demo`: the real bot in a simulated server, on a throw-away database."""

import asyncio
import re
import sys
import tempfile
import webbrowser
from argparse import Namespace
from contextlib import suppress
from importlib.util import find_spec
from typing import Any

import discord

from bot.chat.client import Dicejack
from bot.config import Config
from bot.problem import Problem
from bot.storage.database import Database
from bot.storage.engine import make_engine, migrate

PEOPLE = ("Ann", "Bob", "Cy")


def demo(_: Namespace) -> None:
    if not find_spec("simcord"):
        raise Problem('The demo needs its simulator. In the checkout, run: pip install ".[demo]"')
    with tempfile.TemporaryDirectory() as folder, suppress(KeyboardInterrupt):
        asyncio.run(_demo(folder, in_browser=sys.stdin.isatty() and sys.stdout.isatty()))


async def _demo(folder: str, in_browser: bool) -> None:
    import simcord

    migrate(engine := make_engine(f"sqlite:///{folder}/demo.db"))
    db = Database(engine)
    try:
        async with simcord.run(Dicejack(Config(shard_count=1), db, words=True)) as env:
            guild = env.create_guild("Dicejack demo")
            room = guild.create_text_channel("games")
            admin = guild.create_role("Admin", permissions=discord.Permissions(manage_guild=True, manage_messages=True))
            users = [env.create_user(name) for name in PEOPLE]
            members = [guild.add_member(user, roles=[admin] * (user is users[0])) for user in users]
            await members[0].slash(room, "dice new", computers=1)
            await (_serve if in_browser else _play)(env, room, members, users[0])
    finally:
        await db.close()


async def _serve(env: Any, room: Any, members: list[Any], user: Any) -> None:
    """A simulator shows one channel at a time, so the page follows whichever the visitor picks at the terminal."""
    from simcord import SetupError

    await user.send_dm("blackjack 5")
    async with (
        env.preview(room, viewers=members, layout="channel") as channel_page,
        env.preview(user.dm_channel, viewers=[user], layout="channel") as dm_page,
    ):
        print(f"Dice, in #games (change who you are under Viewing as):\n  {channel_page.url}")
        print(f"Blackjack, in {user.name}'s DMs:\n  {dm_page.url}\nCtrl-C ends the demo.", flush=True)
        await asyncio.to_thread(webbrowser.open, channel_page.url)
        requests = len(env.http_requests)
        while True:
            await asyncio.sleep(1)
            with suppress(SetupError):  # The visitor's click is being played.
                await env.advance_time(1)
                if len(env.http_requests) > requests:  # Refreshing for nothing would lose clicks.
                    requests = len(env.http_requests)
                    await channel_page.refresh()
                    await dm_page.refresh()


async def _play(env: Any, room: Any, members: list[Any], user: Any) -> None:
    ann, bob = members[:2]
    print("A simulated server: nothing here reaches Discord.\n\n=== #games ===\nAnn: /dice new computers:1")
    _print_board(room)
    turns = [(bob, "join"), (ann, "start")]
    while turns:
        member, word = turns.pop(0)
        print(f"{member.name}: {word}")
        await member.send(room, word)
        await env.advance_time(1)
        board = _print_board(room)
        if awaited := re.search(r"\*\*(\w+)\*\* · ⏳\n\S+ \*\*(\d+)", board):
            turns.append((ann if awaited[1] == ann.name else bob, "roll" if int(awaited[2]) < 18 else "stand"))
    print("=== Ann's DMs ===")
    word = "blackjack 3"
    while word:
        print(f"Ann: {word}")
        await user.send_dm(word)
        await env.advance_time(1)
        total = re.search(r"(\d+)\*\*\n\*\*Hit or stay", _print_board(user.dm_channel))
        word = "" if not total else "hit" if int(total[1]) < 17 else "stay"


def _print_board(channel: Any) -> str:
    embed = next(message.embeds[0] for message in reversed(channel.history()) if message.embeds)
    plain = re.sub(r"<t:\d+:R>", "(countdown)", re.sub(r"\*\*|`|-# ", "", embed.description))
    print("".join(f"  │ {line}\n" for line in [embed.title, *plain.splitlines()]))
    return str(embed.description)
