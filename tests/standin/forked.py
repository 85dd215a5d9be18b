"""The bot as a fork of a process that has imported it already, which saves a second each time."""

import asyncio
import os
import runpy
import signal
import sys
from contextlib import suppress
from pathlib import Path

from tests.processes import started
from tests.standin.process import BotProcess


class ForkedBot(BotProcess):
    """For `python -m bot`. A fork shares memory and is quick to start, so benchmarks use the plain `BotProcess`."""

    async def __aenter__(self):
        self._verified = bool(self.fake.url)  # Each fork proves its own redirect.
        return self

    async def _launch(self):
        self.log.touch()
        return Fork(await asyncio.to_thread(started, run, self.args[2:], self.env, self.cwd, self.log))


class Fork:
    """As much of asyncio's `Process` as the tests use."""

    def __init__(self, child):
        self._child, self.pid = child, child.pid

    @property
    def returncode(self):
        return self._child.exitcode

    def send_signal(self, number):
        if self.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def kill(self):
        self.send_signal(signal.SIGKILL)

    async def wait(self):
        while self.returncode is None:
            await asyncio.sleep(0.01)
        return self.returncode


def run(args, env, folder, log):
    import aiohttp
    import discord

    os.environ.clear()
    os.environ.update(env)
    os.chdir(folder)
    for stream in (1, 2):
        os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND), stream)
    redirect = runpy.run_path(str(Path(__file__).with_name("redirect") / "sitecustomize.py"))
    redirect["_patch_aiohttp"](aiohttp)
    redirect["_patch_discord"](discord)
    assert discord.http.Route.BASE.startswith(env["FAKE_DISCORD_URL"])
    sys.argv = ["dicejack", *args]
    runpy.run_module("bot", run_name="__main__")
