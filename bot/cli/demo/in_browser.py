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
from pathlib import Path
from typing import Any
from unittest.mock import patch

from bot.cli.demo import in_print
from bot.cli.demo.simulator import Server, emoji_assets, simulated_server
from bot.cli.demo.time_travel import TimeTravel
from bot.discord_time import now
from bot.errors import HostError, install_line
from bot.i18n import Translator, translator
from bot.messaging import layout, locales
from bot.schedule import posts
from bot.screen import Divider, Heading, Screen, Text, lines


def _welcome(say: Translator) -> Screen:
    """Returns the bot's own welcome, with a few lines on the demo added."""
    real = posts.welcome(0, say)
    about = lines(
        say("This is the real bot, in a pretend server. Tap a button, or type **/** below."),
        # Translators: "Viewing as" is a control of the simulator's page, which is always in English.
        "-# " + say("You are Ann, the admin. To play as Bob or Cy too, change Viewing as."),
        "-# " + say("Only here, /skip jumps to the next scheduled post, and /crown to the week's champion."),
        "-# " + say("Private games stay on this page; for a DM, press Enter in the terminal. The date is made up."),
    )
    return real._replace(blocks=[*real.blocks, Divider(), about])


def _welcome_to_a_dm(say: Translator) -> Screen:
    how = say("Type `blackjack 5`, `piles` or `daily`, and then your moves.")
    return Screen([Heading(say("Dee's DM with the bot")), Text(how)])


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
    for channel, welcome in (server.room, _welcome(say)), (dee.dm_channel, _welcome_to_a_dm(say)):
        await env.bot.get_partial_messageable(channel.id).send(**layout.new_message(welcome, env.bot.markup))
    travel = TimeTravel(server, say)
    await travel.add_commands()
    threading.Thread(target=_watch_keyboard, args=[enter], daemon=True).start()
    pages = [(server.room, server.members, "a DM"), (dee.dm_channel, [dee], "the server")]
    with _page_patch(env, language):
        for channel, viewers, other in cycle(pages):
            async with env.preview(
                channel, viewers=viewers, layout="channel", locale=language, assets=emoji_assets(env)
            ) as page:
                print(f"\nOpen {page.url}")
                print(f"To switch to {other}, press Enter here. To end the demo, press Ctrl-C.", flush=True)
                threading.Thread(target=webbrowser.open, args=[page.url], daemon=True).start()
                await _let_time_pass(env, page, travel, until=enter)
            enter.clear()


def _page_patch(env: Any, language: str) -> Any:
    """Returns a patch, to use in a `with`, that adds page.js and page.css to the simulator's page.

    The simulator has no way to add to its page, so ours are appended to its own script and style.
    """
    from simcord.preview._server import PreviewServer

    async def with_ours(server: Any, request: Any, serve: Any = PreviewServer._static) -> Any:
        """Serves one of the simulator's static files, with our changes to it."""
        response = await serve(server, request)
        if name := {"/app.js": "page.js", "/preview.css": "page.css"}.get(request.path):
            ours = Path(__file__).with_name(name).read_text("utf-8")
            response.body += ours.replace("$LAG", str(time.time() - now())).replace("$LOCALE", language).encode()
        if request.path == "/presentation.js":  # Times are shown in the visitor's zone, as Discord shows them.
            visitors = b"Intl.DateTimeFormat().resolvedOptions().timeZone"
            response.body = response.body.replace(b"configured.timezone", visitors)
        return response

    return patch.object(PreviewServer, "_static", with_ours)


def _watch_keyboard(enter: threading.Event) -> None:
    """Sets `enter` each time that Enter is pressed, until the input ends. It blocks, so it needs a thread."""
    while os.read(sys.stdin.fileno(), 1024):  # input() would still hold its lock when the program ends.
        enter.set()


async def _let_time_pass(env: Any, page: Any, travel: TimeTravel, until: threading.Event) -> None:
    """Keeps the simulator's clock moving and its page fresh until `until` is set, making any skip that is asked for.

    It patches the page so that the visitor's actions wait while the clock moves, or they would be dropped.
    """
    turn, act = asyncio.Lock(), page._action

    async def act_in_turn(tab: str | None, action: Any) -> Any:
        """Passes a visitor's action to the simulator, once its clock is not being moved."""
        async with turn:
            if isinstance(action, dict) and action.get("kind") in ("send_message", "run_command"):
                # The simulator drops an action from a tab that is a refresh behind. Only a tap needs that check.
                action["published_revision"] = page._get_page(tab).revision
            return await act(tab, action)

    page._action, lag = act_in_turn, time.time() - now()  # The simulator's clock starts on a day of its own.
    while not until.is_set():
        await asyncio.sleep(0.5)
        async with turn:
            requests = len(env.http_requests)
            if await travel.skip_if_asked():
                lag = time.time() - now()
            # After the machine has slept, the simulator's clock catches up a few seconds at a time.
            await env.advance_time(min(10, max(0.1, time.time() - lag - now())))
            page.capture_time = env.backend.clock.now()
            if len(env.http_requests) > requests:  # Refreshing for nothing would lose clicks.
                await page.refresh()
