"""Starts the demo and, at a terminal, serves the page on which the visitor plays in a browser."""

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
from typing import Any

from bot.cli.demo import in_print, welcome
from bot.cli.demo.page import patched, take_every_action
from bot.cli.demo.simulator import Server, post, simulated_server
from bot.cli.demo.time_travel import TimeTravel
from bot.discord_time import now
from bot.errors import HostError, install_line
from bot.i18n import translator
from bot.messaging import locales


def demo(args: Namespace) -> None:
    """Runs the bot in a simulated server: in a browser until Ctrl-C at a terminal, and otherwise as printed games."""
    in_browser = sys.stdin.isatty() and sys.stdout.isatty()
    if not find_spec("simcord"):
        raise HostError(f"The demo needs its simulator. Run: {install_line('demo')}")

    async def run() -> None:
        task = asyncio.current_task()
        assert task
        signal.signal(signal.SIGTERM, lambda *_: task.cancel())  # Stops as Ctrl-C does, so the database is removed.
        async with simulated_server(args.language) as server:
            await (_serve(server, args.language) if in_browser else in_print.play(server))

    with suppress(KeyboardInterrupt, asyncio.CancelledError):
        asyncio.run(run())


async def _serve(server: Server, language: str) -> None:
    """Posts the welcomes, opens the simulator's page in a browser, and serves it until cancelled.

    The simulator shows one channel at a time, so Enter swaps the page between the server and a DM.
    """
    env, enter = server.env, threading.Event()
    for user in server.users:  # With closed DMs, /blackjack plays on the page that the visitor is looking at.
        env.inject_error("POST", f"/channels/{user.dm_channel.id}/messages", status=403, code=50007, times=None)
    dee = env.create_user("Dee")
    await env.bot.db.write(locales.note_language, dee.id, language)
    say = translator(language)
    await env.advance_time(1)  # Lets the bot upload its emoji and learn its commands' ids.
    await env.bot.add_cog(welcome.DemoTips(env.bot))
    await post(env, server.room, welcome.to_the_server(say))
    await post(env, dee.dm_channel, welcome.to_a_dm(say))
    travel = TimeTravel(server, say)
    await travel.add_commands()
    threading.Thread(target=_watch_keyboard, args=[enter], daemon=True).start()
    pages = [(server.room, server.members, "a DM"), (dee.dm_channel, [dee], "the server")]
    with patched(language):
        for channel, viewers, other in cycle(pages):
            async with env.preview(channel, viewers=viewers, layout="channel", locale=language) as page:
                print(f"\nOpen {page.url}")
                print(f"To switch to {other}, press Enter here. To end the demo, press Ctrl-C.", flush=True)
                threading.Thread(target=webbrowser.open, args=[page.url], daemon=True).start()
                await _let_time_pass(env, page, travel, until=enter)
            enter.clear()


def _watch_keyboard(enter: threading.Event) -> None:
    """Sets `enter` each time that Enter is pressed, until the input ends. It blocks, so it needs a thread."""
    while os.read(sys.stdin.fileno(), 1024):  # input() would still hold its lock when the program ends.
        enter.set()


async def _let_time_pass(env: Any, page: Any, travel: TimeTravel, until: threading.Event) -> None:
    """Keeps the simulator's clock moving and its page fresh until `until` is set, making any skip that is asked for.

    The simulator can do one thing at a time, so the clock and the visitor's actions take turns.
    """
    take_every_action(page, turn := asyncio.Lock())
    lag = time.time() - now()  # The simulator's clock starts on a day of its own.
    while not until.is_set():
        await asyncio.sleep(0.5)
        async with turn:
            requests = len(env.http_requests)
            if await travel.skip_if_asked():
                lag = time.time() - now()
            # After the machine has slept, the simulator's clock catches up a few seconds at a time.
            await env.advance_time(min(10, max(0.1, time.time() - lag - now())))
            page.capture_time = env.backend.clock.now()
            if len(env.http_requests) > requests:
                await page.refresh()
