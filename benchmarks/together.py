"""Piles together as a crowd and a game night play it, under Discord's rate limits and with slow replies."""

import asyncio
import random
import tempfile
import time
from contextlib import asynccontextmanager
from pathlib import Path

from tests.process.stage import Stage, boards, labels
from tests.process.together import Evening
from tests.standin.fake import FakeDiscord


@asynccontextmanager
async def stage_with(people):
    with tempfile.TemporaryDirectory() as folder:
        async with FakeDiscord() as fake, Stage(fake, Path(folder)) as stage:
            await stage.bot.start()
            yield stage, [fake.add_user(f"Player{n}") for n in range(people)]


async def crowd(typing):
    """25 people each move within a second of each die, for three games. `typing` is the share of moves typed."""
    choices = random.Random(2)
    async with stage_with(25) as (stage, people):
        evening = Evening(stage, lambda: choices.uniform(0, 1), typing)
        await evening.open(*people)
        await evening.play(*people)
        await stage.fake.quiet(0.5)
        requests = stage.fake.requests
        return {
            "taps": len(evening.taps),
            "words": evening.words,
            "moves made again": evening.repeated,
            "slowest answer, ms": round(1000 * max((tap.latency for tap in evening.taps), default=0)),
            "longest wait for the next die, ms": round(1000 * max(evening.waits())),
            "follow-ups": sum(request.path.startswith("/webhooks/") for request in requests),
            "429s": sum(request.status == 429 for request in requests),
            "times that the board went back": evening.went_back,
            "piles shown and not stored": len(evening.rows_lost()),
        }


async def night(people, late, silent):
    """Returns the seconds from a timed match's start to its result, at three seconds a tap, and the games played.

    `late` of its people join ten seconds into the first game, and `silent` of them never move.
    """
    async with stage_with(people) as (stage, everyone):
        fake, evening, punctual = stage.fake, Evening(stage, lambda: 3), everyone[: people - late]
        await evening.open(*punctual, starts_in=1)
        await fake.until(lambda: "A" in labels(boards(stage.room)[-1]))
        began, playing = time.perf_counter(), asyncio.create_task(evening.play(*everyone[silent:]))
        await asyncio.sleep(10)
        for person in everyone[people - late :]:
            await fake.click(person, boards(stage.room)[-1], "Join")
        await playing
        return time.perf_counter() - began, len(stage.dump()["games"])
