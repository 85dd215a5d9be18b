"""A bot with many tables open, and the clicks to keep it busy."""

import asyncio
import gc
import os
import re
import shutil
import tempfile
import time
from collections import deque
from contextlib import asynccontextmanager
from pathlib import Path

from benchmarks.meter import cpu_ms, percentile
from bot.i18n import translator
from tests.process.stage import ROOT, button, labels, process
from tests.standin.fake import FakeDiscord
from tests.standin.models import text_of

GAMES = ("dice", "blackjack", "piles")
TABLES = 400  # Enough that nobody meets the flood limit.
RATE, SECONDS = 200, 4


class Arena:
    def __init__(self, fake, game, locale):
        self.locale, self.join = locale, translator(locale)("Join")
        self.fake, self.game, self.guild = fake, game, fake.add_guild()
        self.tables, self.pid, self.launch = [], 0, 0

    async def open_table(self, game=None):
        fake, user, room = self.fake, self.fake.add_user("ann"), self.fake.add_channel(self.guild)
        user.locale = self.locale
        if (game := game or self.game) == "piles":
            board = (await fake.slash(user, fake.dm(user), "piles", practice=True)).message
        elif game == "null":
            board = (await fake.slash(user, room, "start", game=1)).message
        elif game == "dice":
            board = (await fake.slash(user, room, "dice new", computers=2)).message
        else:
            board = (await fake.slash(user, fake.dm(user), "blackjack", rounds=100)).message
        self.tables.append([user, board])

    async def click(self, table):
        """Plays sensibly, and starts again when a game ends: lobby clicks count as clicks."""
        user, board = table
        label = (choices := labels(board))[0]
        if label == self.join:
            label = choices[1]
        elif button(board, label).startswith("dj:review"):
            label = next(each for each in choices if button(board, each).startswith("dj:again"))
        elif re.search("`A`|<:pile_", str(board.components)):
            label = choices[button(board, label).startswith("dj:roll")]  # The first open pile, or Stand.
        elif button(board, label).startswith(("dj:roll", "dj:hit")):
            total = re.search(r"(\d+)(?:\*\*|` \S+) ann|## \D+(\d+) <:(?:dj_c|card)", str(board.components[0]))
            label = choices[int(total[1] or total[2]) >= 17]
        answer = await self.fake.click(user, board, label)
        table[1] = answer.message
        assert not answer.message.ephemeral, text_of(answer.message)  # A refusal is not a move.
        return answer.latency

    async def warm_up(self):
        for table in self.tables:
            await self.click(table)
        return len(self.tables)

    async def steady(self):
        """CPU milliseconds a click, and the p99 of milliseconds to an answer."""
        await self.warm_up()
        await self.fake.quiet()
        clicks, cpu, began = [], cpu_ms(self.pid), time.perf_counter()
        for n in range(RATE * SECONDS):
            await asyncio.sleep(began + n / RATE - time.perf_counter())
            clicks.append(asyncio.create_task(self.click(self.tables[n % TABLES])))
        latencies = await asyncio.gather(*clicks)
        return (cpu_ms(self.pid) - cpu) / len(clicks), percentile(latencies, 0.99) * 1000

    async def saturated(self):
        """Clicks a second, with 100 always in request."""
        idle, count, began = deque(self.tables), 0, time.perf_counter()

        async def clicker():
            nonlocal count
            while time.perf_counter() - began < 4:
                await self.click(table := idle.popleft())
                idle.append(table)
                count += 1

        await asyncio.gather(*(clicker() for _ in range(100)))
        return count / (time.perf_counter() - began)


@asynccontextmanager
async def arena(
    game, url=None, copy_of=None, module=None, tables=TABLES, locale="en-US", discord=FakeDiscord, source=ROOT
):
    """With `copy_of`, it plays on a copy of that SQLite file, so that no run inherits the last one's open games.

    `source` is the folder with the bot to run, and `module` one that runs it in some altered way.
    """
    module = "benchmarks.null_bot" if game == "null" else module
    command = ("-m", module) if module else ()
    with tempfile.TemporaryDirectory() as folder:
        if copy_of:
            shutil.copy(copy_of, f"{folder}/bench.db")
            os.sync()
        url = url or f"sqlite:///{folder}/bench.db"
        async with (
            discord(harsh=False) as fake,
            process(fake, Path(folder), url, *command, PYTHONPATH=str(source)) as bot,
        ):
            fake.emojis |= {
                file.stem: {"id": str(fake._id()), "name": file.stem} for file in source.glob("bot/emoji/*.png")
            }
            running, began = Arena(fake, game, locale), time.perf_counter()
            await bot.start()
            await running.open_table()
            running.url = url
            running.pid, running.launch = bot.process.pid, time.perf_counter() - began
            for _ in range(tables - 1):
                await running.open_table()
            gc.disable()  # The stand-in's pauses must not be charged to a bot.
            try:
                yield running
            finally:
                gc.enable()
