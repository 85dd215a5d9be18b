"""The real bot as a child process, pointed at the stand-in."""

from __future__ import annotations

import asyncio
import os
import signal
import sys
from pathlib import Path
from typing import Self

from tests.standin.fake import FakeDiscord

_proven: set[tuple[str, str]] = set()  # Interpreters, each with a path, in which the redirect has been seen to work.


class BotProcess:
    """Runs `python *args` under the redirect, with the token in DISCORD_TOKEN and output appended to `log`."""

    def __init__(self, fake: FakeDiscord, *args: str, log: Path, python: str = sys.executable,
                 env: dict[str, str] | None = None, cwd: Path | None = None) -> None:  # fmt: skip
        if args[0].startswith("-") and args[0] != "-m":
            raise ValueError("give a script or -m: interpreter flags such as -I would switch the redirect off")
        self.fake, self.args, self.log, self.python, self.cwd = fake, args, log, python, cwd
        self.env = {**os.environ, "DISCORD_TOKEN": fake.token, **(env or {}), "FAKE_DISCORD_URL": fake.url}
        paths = [str(Path(__file__).resolve().with_name("redirect")), self.env.get("PYTHONPATH")]
        self.env["PYTHONPATH"] = os.pathsep.join(filter(None, paths))
        self.process: asyncio.subprocess.Process | None = None
        self._verified = False

    async def __aenter__(self) -> Self:
        """Prove that the redirect works in this interpreter before any bot code runs."""
        setting = self.python, self.env["PYTHONPATH"]
        if setting not in _proven:
            probe = f"import discord.http as h; exit(not h.Route.BASE.startswith({self.fake.url + '/'!r}))"
            child = await asyncio.create_subprocess_exec(self.python, "-c", probe, env=self.env, cwd=self.cwd)
            if not await child.wait():
                _proven.add(setting)
        if not self.fake.url or setting not in _proven:
            raise RuntimeError("the redirect is not in effect; refusing to start the bot")
        self._verified = True
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.kill()

    async def start(self, *, shards: int = 1, timeout: float = 120.0) -> None:
        """Return once `shards` shards have identified. discord.py fires on_ready about 2 s after that."""
        if not self._verified or (self.process and self.process.returncode is None):
            raise RuntimeError("start() needs an entered `async with` block and no running bot")
        known = set(self.fake.connections)
        self.process = process = await self._launch()
        await self.fake.until(
            lambda: process.returncode is not None or len(self.fake.connections.keys() - known) >= shards, timeout
        )
        if process.returncode is not None:
            raise RuntimeError(f"the bot exited with {process.returncode}:\n{self.log.read_text()[-3000:]}")

    async def _launch(self) -> asyncio.subprocess.Process:
        with self.log.open("ab") as log:
            return await asyncio.create_subprocess_exec(
                self.python, *self.args, env=self.env, cwd=self.cwd,
                stdin=asyncio.subprocess.DEVNULL, stdout=log, stderr=log,
            )  # fmt: skip

    async def kill(self, sig: signal.Signals = signal.SIGKILL) -> int | None:
        """Signal the bot, with kill -9 by default, and return its exit status."""
        if self.process and self.process.returncode is None:
            self.process.send_signal(sig)
        return await self.process.wait() if self.process else None

    async def restart(self, *, shards: int = 1) -> None:
        await self.kill()
        await self.start(shards=shards)
