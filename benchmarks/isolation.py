"""What a bystander feels while someone else does something heavy, and a restart with many open competitions."""

import asyncio
import tempfile
import time
from pathlib import Path

from benchmarks import fill
from benchmarks.load import arena
from benchmarks.meter import percentile, rss_mb
from bot.storage.address import make_engine
from bot.storage.engine import migrate
from tests.croupier import Croupier
from tests.process.stage import Stage, labels, latest, said
from tests.standin.fake import FakeDiscord
from tests.standin.models import User, text_of

VETERAN, GAMES, COMPETITIONS = 4242, 20_000, 2000


async def export(running, user):
    fake = running.fake
    exports = [await fake.slash(user, fake.dm(user), "mydata export", _wait=False) for _ in range(2)]
    await fake.until(lambda: all(each.original and each.original.files for each in exports), 60)


async def delete(running, user):
    question = (await running.fake.slash(user, running.fake.dm(user), "mydata delete")).message
    await running.fake.click(user, question, "Confirm", wait=False)
    await running.fake.until(lambda: "Done" in text_of(question), 300)


async def charts(running, user):
    fake = running.fake
    asked = [await fake.slash(user, fake.dm(user), "stats", _wait=False) for _ in range(30)]
    await fake.until(lambda: all(each.original and each.original.files for each in asked), 300)


async def solver(running, user):
    fake, room = running.fake, running.fake.add_channel(running.guild)
    board = (await fake.slash(user, room, "dice new", goal=100, computers=3)).message
    await fake.click(user, board, "Start")
    await fake.until(lambda: "Roll" in labels(board))
    await fake.slash(user, room, "quit")
    await fake.until(lambda: "Play again" in labels(board))


async def limited_channel(running, user):
    fake, room = running.fake, running.fake.add_channel(running.guild)
    await fake.slash(user, room, "dice new", computers=1)
    fake.fail_next(f"PATCH /channels/{room.id}", 429, retry_after=600)
    await fake.say(user, room, "start")
    await asyncio.sleep(3)


async def bystander(heavy):
    """The p99 of milliseconds to a click's board, the most that memory rose in MB, and the heavy job's seconds."""
    with tempfile.TemporaryDirectory() as folder:
        migrate(engine := make_engine(f"sqlite:///{folder}/veteran.db"))
        fill.one_persons_history(engine, VETERAN, GAMES)
        async with arena("dice", str(engine.url), tables=100) as running:
            user = running.fake.users[VETERAN] = User(VETERAN, "veteran")
            await running.warm_up()
            Path(f"/proc/{running.pid}/clear_refs").write_text("5")  # Resets its peak.
            before, began, clicks = rss_mb(running.pid), time.perf_counter(), []
            job = asyncio.create_task(heavy(running, user))
            while not job.done():
                clicks.append(await running.click(running.tables[len(clicks) % len(running.tables)]))
                await asyncio.sleep(0.01)
            job.result()
            rise = rss_mb(running.pid, "VmHWM") - before
            return percentile(clicks, 0.99) * 1000, rise, time.perf_counter() - began


async def restart(folder):
    """How late a new game's 5 s deadline is, the seconds until all old boards are redrawn, and the 429s."""
    async with FakeDiscord() as fake, Stage(fake, folder) as stage:
        rooms = [fake.add_channel(stage.guild) for _ in range(COMPETITIONS)]
        migrate(engine := make_engine(stage.url))
        with Croupier(engine) as club:
            for room in rooms:
                club.game(1, 2, room=room.id)
                club.place(room.id, fake.old_board(room).id)
        stage.bot.env["ROUND_SECONDS"] = "5"
        await stage.bot.start()
        began = time.perf_counter()
        await asyncio.sleep(5)
        await stage.game(stage.ann, stage.bob, settle=False)
        shown = time.perf_counter()
        await fake.until(lambda: "void" in latest(stage.room), 300)
        late = time.perf_counter() - shown - 5
        while not all(map(said, rooms)):
            assert time.perf_counter() - began < 900
            await asyncio.sleep(1)
        return late, time.perf_counter() - began, sum(request.status == 429 for request in fake.requests)


JOBS = {
    "two exports of 20,000 games": export,
    "the deletion of 20,000 games": delete,
    "30 charts": charts,
    "a goal-100 table, opened, started and left": solver,
    "a channel that is rate-limited": limited_channel,
}
