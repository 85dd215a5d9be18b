"""The demo at a terminal: a page in the browser, on which the visitor plays."""

import asyncio
import os
import signal
import sys
import threading
import time
import webbrowser
from argparse import Namespace
from contextlib import suppress
from importlib.util import find_spec
from itertools import cycle
from pathlib import Path
from typing import Any
from unittest.mock import patch

import discord

from bot.cli.demo import in_print
from bot.cli.demo.simulator import Server, emoji_assets, simulated_server, skip_ahead
from bot.errors import HostError, install_line
from bot.games.view import InChannel
from bot.i18n import Translator, translator
from bot.messaging import layout, locales
from bot.periods import DAY
from bot.schedule import jobs
from bot.screen import Divider, Heading, Screen, SmallPrint, Text
from bot.tables import store


def _welcome(say: Translator) -> Screen:
    return Screen(
        [
            Heading(say("Welcome to Dicejack"), large=True),
            Text(
                say(
                    "This is the real bot, in a pretend server. Type **/** below, pick one, and send it with the arrow:"
                )
            ),
            Text("`/dice new` `/dice match` `/blackjack` `/piles` `/daily` `/help`"),
            Divider(),
            # Translators: "Viewing as" is a control of the simulator's page, which is always in English.
            SmallPrint(say("You are Ann, the admin. To play as Bob or Cy too, change Viewing as.")),
            SmallPrint(say("After `/schedule daily` or `/schedule night`, `/skip` jumps to the next post.")),
            SmallPrint(
                say("Private games stay on this page; for a DM, press Enter in the terminal. The date is made up.")
            ),
        ]
    )


def _welcome_to_a_dm(say: Translator) -> Screen:
    how = say("Type `blackjack 5`, `piles` or `daily`, and then your moves.")
    return Screen([Heading(say("Dee's DM with the bot")), Text(how)])


def demo(args: Namespace) -> None:
    in_browser = sys.stdin.isatty() and sys.stdout.isatty()
    if not find_spec("simcord"):
        raise HostError(f"The demo needs its simulator. Run: {install_line('demo')}")

    async def run() -> None:
        task = asyncio.current_task()
        assert task
        signal.signal(signal.SIGTERM, lambda *_: task.cancel())  # As Ctrl-C does, so that the database is removed.
        async with simulated_server(args.language, welcome=in_browser) as server:
            await (_serve(server, args.language) if in_browser else in_print.play(server))

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(run())


async def _serve(server: Server, language: str) -> None:
    """The simulator shows one channel at a time, so Enter swaps the page between the server and a DM."""
    env, enter = server.env, threading.Event()
    for user in server.users:  # With closed DMs, /blackjack plays on the page that the visitor is looking at.
        env.inject_error("POST", f"/channels/{user.dm_channel.id}/messages", status=403, code=50007, times=None)
    dee = env.create_user("Dee")
    await env.bot.db.write(locales.note_language, dee.id, language)
    say = translator(language)
    await env.advance_time(1)  # For the bot's own welcome.
    for channel, welcome in (server.room, _welcome(say)), (dee.dm_channel, _welcome_to_a_dm(say)):
        await env.bot.get_partial_messageable(channel.id).send(**layout.new_message(welcome, env.bot.markup))
    skips = await _add_skip(env, say)
    threading.Thread(target=_watch_keyboard, args=[enter], daemon=True).start()
    pages = [(server.room, server.members, "a DM"), (dee.dm_channel, [dee], "the server")]
    with _our_additions(env, language):
        for channel, viewers, other in cycle(pages):
            async with env.preview(
                channel, viewers=viewers, layout="channel", locale=language, assets=emoji_assets(env)
            ) as page:
                print(f"\nOpen {page.url}")
                print(f"To switch to {other}, press Enter here. To end the demo, press Ctrl-C.", flush=True)
                threading.Thread(target=webbrowser.open, args=[page.url], daemon=True).start()
                await _let_time_pass(env, page, skips, until=enter)
            enter.clear()


def _now(env: Any) -> float:
    return float(env.now().timestamp())


async def _add_skip(env: Any, say: Translator) -> list[float]:
    """A command that only the demo has. The times that it asks for are put in the list."""
    skips: list[float] = []

    async def skip(interaction: discord.Interaction) -> None:
        scheduled = await env.bot.db.read(jobs.of_server, env.guild.id)
        table = await env.bot.db.read(store.open_at, InChannel(interaction.channel_id or 0))
        times = [table and table.starts_at, *(each.due_at for each in scheduled)]
        skips.append(min((at for at in times if at and at > _now(env)), default=_now(env) + DAY))
        await interaction.response.send_message(f"⏭️ <t:{int(skips[-1])}:F>")

    env.bot.tree.command(description="⏭️")(skip)
    await env.bot.tree.sync()
    return skips


def _our_additions(env: Any, language: str) -> Any:
    """The simulator has no way to add to its page, so ours is appended to its own script and style."""
    from simcord.preview._server import PreviewServer

    async def with_ours(server: Any, request: Any, serve: Any = PreviewServer._static) -> Any:
        response = await serve(server, request)
        if name := {"/app.js": "page.js", "/preview.css": "page.css"}.get(request.path):
            ours = Path(__file__).with_name(name).read_text("utf-8")
            response.body += ours.replace("$LAG", str(time.time() - _now(env))).replace("$LOCALE", language).encode()
        return response

    return patch.object(PreviewServer, "_static", with_ours)


def _watch_keyboard(enter: threading.Event) -> None:
    while os.read(sys.stdin.fileno(), 1024):  # Not input(): its lock would be held when the program ends.
        enter.set()


async def _let_time_pass(env: Any, page: Any, skips: list[float], until: threading.Event) -> None:
    """The simulator's clock stands still unless it is moved, and it drops a click that comes while it moves."""
    turn, act = asyncio.Lock(), page._action

    async def act_in_turn(*click: Any) -> Any:
        async with turn:
            return await act(*click)

    page._action, lag = act_in_turn, time.time() - _now(env)  # The simulator's clock starts on a day of its own.
    while not until.is_set():
        await asyncio.sleep(0.5)
        async with turn:
            requests = len(env.http_requests)
            if skips:
                await skip_ahead(env, max(0, skips.pop() - _now(env)))
                lag = time.time() - _now(env)
            # After the machine has slept, it catches up a few seconds at a time.
            await env.advance_time(min(10, max(0.1, time.time() - lag - _now(env))))
            page.capture_time = env.backend.clock.now()
            if len(env.http_requests) > requests:  # Refreshing for nothing would lose clicks.
                await page.refresh()
