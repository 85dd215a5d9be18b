"""What a bystander feels while someone else does something heavy, and a restart with many open competitions."""

import asyncio
import tempfile
import time
from pathlib import Path

from benchmarks import fill
from benchmarks.load import arena
from benchmarks.meter import percentile, rss_mb
from bot.db.connection import make_engine
from bot.db.migrate import migrate
from bot.schedule import jobs
from bot.schedule.jobs import Job, Schedule
from tests.croupier import Croupier
from tests.process.stage import Stage, labels, latest, said
from tests.standin.fake import FakeDiscord
from tests.standin.models import User, text_of
from tests.standin.ratelimits import RateLimits

VETERAN, GAMES, COMPETITIONS = 4242, 20_000, 2000
SERVERS = 2000
CROWD = range(5000, 5100)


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


async def reviews(running, user):
    """All of them must have theirs in ten seconds."""
    fake, began = running.fake, time.perf_counter()
    people = [fake.users.setdefault(number, User(number, f"P{number}")) for number in CROWD]
    asked = [await fake.slash(person, fake.dm(person), "review", _wait=False) for person in people]
    await fake.until(lambda: all(map(_has_its_review, asked)), 300)
    assert time.perf_counter() - began < 10


async def huge_match(running, user):
    fake, room = running.fake, running.fake.add_channel(running.guild)
    board = (await fake.slash(user, room, "dice match", games=15, goal=100, computers=99)).message
    await fake.click(user, board, "Start")
    await fake.until(lambda: "Auto" in labels(board), 60)
    await fake.click(user, board, "Auto")
    await fake.until(lambda: "Review" in labels(board), 600)
    asked = [await fake.click(user, board, "Review", wait=False) for _ in range(25)]
    await fake.until(lambda: all(map(_has_its_review, asked)), 300)


def _has_its_review(interaction):
    return any(each and "Review" in text_of(each) for each in (interaction.original, *interaction.followups))


async def _asking(running, job, command):
    """Seconds from each use of a command to its whole answer, picture and all."""
    fake, times = running.fake, []
    while not job.done():
        user, began = running.tables[len(times) % len(running.tables)][0], time.perf_counter()
        asked = await fake.slash(user, fake.dm(user), command)
        await fake.until(lambda asked=asked: text_of(asked.message), 60)
        times.append(time.perf_counter() - began)
        await asyncio.sleep(0.1 if command == "help" else 0.4)
    return times


async def bystander(heavy):
    """The p99s in milliseconds of a click, /help and /stats; the most that memory rose in MB; the job's seconds."""
    with tempfile.TemporaryDirectory() as folder:
        migrate(engine := make_engine(f"sqlite:///{folder}/veteran.db"))
        fill.one_persons_history(engine, VETERAN, GAMES)
        fill.a_finished_match(engine, CROWD)
        async with arena("dice", str(engine.url), tables=100) as running:
            user = running.fake.users[VETERAN] = User(VETERAN, "veteran")
            for _ in range(12):  # So that everyone has a chart.
                await running.warm_up()
            await _asking(running, asyncio.create_task(asyncio.sleep(0.1)), "stats")
            Path(f"/proc/{running.pid}/clear_refs").write_text("5")  # Resets its peak.
            before, began, clicks = rss_mb(running.pid), time.perf_counter(), []
            job = asyncio.create_task(heavy(running, user))
            others = asyncio.gather(_asking(running, job, "help"), _asking(running, job, "stats"))
            while not job.done():
                clicks.append(await running.click(running.tables[len(clicks) % len(running.tables)]))
                await asyncio.sleep(0.01)
            job.result()
            rise, seconds = rss_mb(running.pid, "VmHWM") - before, time.perf_counter() - began
            return [percentile(times, 0.99) * 1000 for times in (clicks, *await others)], rise, seconds


async def restart(folder):
    """How late a new game's 5 s deadline is, the seconds until all old boards are redrawn, and the 429s."""
    async with FakeDiscord() as fake, Stage(fake, folder) as stage:
        rooms = [fake.add_channel(stage.guild) for _ in range(COMPETITIONS)]
        migrate(engine := make_engine(stage.url))
        with Croupier(engine) as club:
            for room in rooms:
                club.game(room.id, 2, room=room.id)
                club.place(room.id, fake.old_board(room).id)
        stage.bot.env["ROUND_SECONDS"] = "5"
        await stage.bot.start()
        began = time.perf_counter()
        await asyncio.sleep(5)
        await stage.game(stage.ann, stage.bob, settle=False)
        shown = time.perf_counter()
        await fake.until(lambda: "No game" in latest(stage.room), 300)
        late = time.perf_counter() - shown - 5
        while not all(map(said, rooms)):
            assert time.perf_counter() - began < 900
            await asyncio.sleep(1)
        return late, time.perf_counter() - began, sum(request.status == 429 for request in fake.requests)


async def midnight():
    """With 2,000 daily posts due at once: the seconds until all are out, the 429s, and a bystander's p99 in ms."""
    async with arena("dice", tables=100) as running:
        fake, due_at, clicks = running.fake, time.time() + 15, []
        rooms = [fake.add_channel(fake.add_guild()) for _ in range(SERVERS)]

        def schedule_all(tx):
            for room in rooms:  # Its run time lies after the bot's start, as a midnight's does.
                jobs.save(tx, Schedule(room.guild.id, Job.DAILY, due_at, due_at, since=due_at, channel_id=room.id))

        with Croupier(make_engine(running.url)) as club:
            club.run(schedule_all)
        await asyncio.sleep(due_at - time.time())
        fake.limits = RateLimits()
        waiting = list(rooms)
        while (
            waiting := [room for room in waiting[:50] if not room.messages] + waiting[50:]
        ) and time.time() < due_at + 600:
            clicks.append(await running.click(running.tables[len(clicks) % len(running.tables)]))
            await asyncio.sleep(0.02)
        seconds = time.time() - due_at
        assert all(len(room.messages) == 1 for room in rooms)
        return seconds, sum(request.status == 429 for request in fake.requests), percentile(clicks, 0.99) * 1000


JOBS = {
    "two exports of 20,000 games": export,
    "the deletion of 20,000 games": delete,
    "30 charts": charts,
    "a goal-100 table, opened, started and left": solver,
    "a channel that is rate-limited": limited_channel,
    "100 people's reviews of their match": reviews,
    "15 games to 100 with 99 computers, and 25 reviews": huge_match,
}
