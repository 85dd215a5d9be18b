"""Matches as people play them, under Discord's rate limits and with slow replies."""

import asyncio
import random
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

from benchmarks.meter import cpu_ms
from tests.process.stage import Stage, boards, labels
from tests.standin.fake import FakeDiscord


@asynccontextmanager
async def match(seats, games):
    with tempfile.TemporaryDirectory() as folder:
        async with FakeDiscord() as fake, Stage(fake, Path(folder)) as stage:
            await stage.bot.start()
            host, *others = people = [fake.add_user(f"Player{n}") for n in range(seats)]
            board = (await fake.slash(host, stage.room, "dice match", games=games)).message
            await asyncio.gather(*(fake.click(user, board, "Join") for user in others))
            await fake.click(host, board, "Start")
            await fake.until(lambda: "Join" not in labels(board))
            yield stage, {user.id: user for user in people}


async def play(seats, games, thinking):
    """Everyone rolls below 18, within so many seconds of a new round. Gives the taps, seconds, their CPU and games."""
    choices, taps = random.Random(1), []
    async with match(seats, games) as (stage, people):
        fake, began, pid, cpu = stage.fake, time.perf_counter(), stage.bot.process.pid, 0

        async def tap(user, total):
            await asyncio.sleep(choices.uniform(0, thinking))
            if "Roll" in labels(board := boards(stage.room)[-1]):  # The last rival's bust may have ended the game.
                taps.append(await fake.click(user, board, "Roll" if total < 18 else "Stand"))

        played = 0
        while table := stage.table():
            played = table.number
            if table.awaited and stage.snapshot(table).shown:
                totals, before = table.state.totals, cpu_ms(pid)
                await asyncio.gather(*(tap(people[table.players[n].user_id], totals[n]) for n in table.awaited))
                await fake.quiet(0.3)
                cpu += cpu_ms(pid) - before
            await asyncio.sleep(0.1)
        return taps, time.perf_counter() - began, cpu, played
