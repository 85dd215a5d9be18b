"""`dicejack demo`: the real bot in a simulated server, on a throw-away database."""

import asyncio
import os
import re
import sys
import threading
import webbrowser
from argparse import Namespace
from contextlib import suppress
from importlib.util import find_spec
from itertools import cycle
from typing import Any

import discord

from bot.chat.call import now
from bot.cli.simulator import Server, simulated_server
from bot.problem import Problem

IN_THE_SERVER = """This is a server. Tap the buttons or type the words; to be someone else, change Viewing as.
For a command, type / and pick it, fill in any options, and Send. Ann is the admin.
DMs are closed here, so blackjack is played on the spot. If an answer seems missing, scroll down."""
IN_A_DM = "This is Dee's DM with the bot. Type hit or stay."


def demo(_: Namespace) -> None:
    in_browser = sys.stdin.isatty() and sys.stdout.isatty()
    if not find_spec("simcord"):
        raise Problem('The demo needs its simulator. In the checkout, run: pip install ".[demo]"')

    async def run() -> None:
        async with simulated_server() as server:
            await server.members[0].slash(server.room, "dice new", computers=1)
            await (_serve if in_browser else _play)(server)

    with suppress(KeyboardInterrupt):
        asyncio.run(run())


async def _serve(server: Server) -> None:
    """The simulator shows one channel at a time, so Enter swaps the page between the server and a DM."""
    env, enter = server.env, threading.Event()
    for user in server.users:  # With closed DMs, /blackjack plays on the page that the visitor is looking at.
        env.inject_error("POST", f"/channels/{user.dm_channel.id}/messages", status=403, code=50007, times=None)
    dee = env.create_user("Dee")
    await dee.send_dm("blackjack 5")
    threading.Thread(target=_watch_keyboard, args=[enter], daemon=True).start()
    pages = [
        (server.room, server.members, IN_THE_SERVER, "a DM"),
        (dee.dm_channel, [dee], IN_A_DM, "the server"),
    ]
    for channel, viewers, advice, other in cycle(pages):
        async with env.preview(channel, viewers=viewers, layout="channel") as page:
            print(f"\nOpen {page.url}\n{advice}")
            print(f"Press Enter here to leave that page for {other} in a new tab, or Ctrl-C to end.", flush=True)
            threading.Thread(target=webbrowser.open, args=[page.url], daemon=True).start()
            await _let_time_pass(env, page, until=enter)
        enter.clear()


def _watch_keyboard(enter: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 1024):  # Not input(): its lock would be held when the program ends.
        enter.set()


async def _let_time_pass(env: Any, page: Any, until: threading.Event) -> None:
    """The simulator's clock stands still unless it is moved, and it drops a click that comes while it moves."""
    turn, act = asyncio.Lock(), page._action

    async def act_in_turn(*click: Any) -> Any:
        async with turn:
            return await act(*click)

    page._action = act_in_turn
    while not until.is_set():
        await asyncio.sleep(1)
        async with turn:
            requests = len(env.http_requests)
            await env.advance_time(1)
            page.capture_time = discord.utils.utcnow()  # What its countdowns count from.
            if len(env.http_requests) > requests:  # Refreshing for nothing would lose clicks.
                await page.refresh()


async def _play(server: Server) -> None:
    env, room, (ann, bob, *_), (user, *_) = server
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
    print("At a terminal, this demo opens in a browser. To play in Discord, see the README.")


def _countdown(timestamp: re.Match[str]) -> str:
    return f"in {int(timestamp[1]) - now():.0f} seconds"


def _print_board(channel: Any) -> str:
    embed = next(message.embeds[0] for message in reversed(channel.history()) if message.embeds)
    plain = re.sub(r"<t:(\d+):R>", _countdown, re.sub(r"[*`\u200b]", "", embed.description))
    print("".join(f"  │ {line}\n" for line in [embed.title, *plain.splitlines()]))
    return str(embed.description)
