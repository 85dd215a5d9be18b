"""What a bystander feels while someone else does something heavy, and a restart with many open competitions."""

import asyncio
import datetime
import itertools
import sqlite3
import tempfile
import time
from collections import defaultdict
from contextlib import closing
from functools import partial
from pathlib import Path

from benchmarks import fill
from benchmarks.load import arena
from benchmarks.meter import percentile, rss_mb
from bot.db import backups, drafts
from bot.db.connection import file_of, make_engine
from bot.db.migrate import migrate
from bot.periods import Period, name_of, today
from bot.piles import day_scores
from bot.results import leaderboards
from bot.results.leaderboards import LeaderboardKey, Standing
from bot.schedule import crown, jobs
from bot.schedule.jobs import Crown, Daily
from bot.schedule.local_time import When
from tests.croupier import GUILD, Croupier
from tests.process.stage import Stage, labels, latest, said
from tests.standin.fake import FakeDiscord
from tests.standin.models import Guild, User, text_of
from tests.standin.ratelimits import RateLimits

VETERAN, GAMES, COMPETITIONS = 4242, 20_000, 2000
SERVERS = 2000
CROWD = range(5000, 5100)
SAMPLES = 300
_ROUNDS = itertools.count()


async def export(running, user):
    fake = running.fake
    exports = [await fake.slash(user, fake.dm(user), "mydata export", _wait=False) for _ in range(2)]
    await fake.until(lambda: all(each.original and each.original.files for each in exports), 60)


async def delete(running, user):
    question = (await running.fake.slash(user, running.fake.dm(user), "mydata delete")).message
    await running.fake.click(user, question, "Confirm", wait=False)
    await running.fake.until(lambda: "Done" in text_of(question), 300)


async def saturdays(running, user):
    fake, first = running.fake, datetime.date(2025, 1, 4) - datetime.timedelta(weeks=30 * next(_ROUNDS))
    dates = [str(first - datetime.timedelta(weeks=back)) for back in range(30)]
    asked = [await fake.slash(user, fake.dm(user), "daily", _wait=False, date=date) for date in dates]
    await fake.until(lambda: all(each.original and text_of(each.original) for each in asked), 300)


async def solver(running, user):
    fake, room = running.fake, running.fake.add_channel(running.guild)
    board = (await fake.slash(user, room, "dice new", goal=100 - next(_ROUNDS) % 40, computers=3)).message
    await fake.click(user, board, "Start")
    await fake.until(lambda: "Roll" in labels(board))
    await fake.slash(user, room, "quit")
    await fake.until(lambda: "Roll" not in labels(board))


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


async def _sample(action, numbers, is_done):
    """Seconds that each use takes, for as long as the heavy job goes on."""
    times = []
    while not is_done():
        began = time.perf_counter()
        await action(next(numbers))
        times.append(time.perf_counter() - began)
        await asyncio.sleep(0.03)
    return times


async def bystander():
    """For each job: its name, a bystander's p99s in ms, the fewest samples, and the most that memory rose in MB.

    A job is repeated, by another person each time, until there are enough samples.
    """
    with tempfile.TemporaryDirectory() as folder:
        migrate(engine := make_engine(f"sqlite:///{folder}/veteran.db"))
        fill.one_persons_history(engine, VETERAN, GAMES)
        fill.a_finished_match(engine, CROWD)
        engine.dispose()
        with closing(sqlite3.connect(file := f"{folder}/veteran.db")) as db:
            db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        for name, heavy in JOBS.items():
            times, rise = defaultdict(list), 0
            while min(map(len, times.values()), default=0) < SAMPLES:
                async with arena("dice", copy_of=file, tables=60) as running:
                    rise = max(rise, await _beside(running, heavy, times))
            p99s = {action: percentile(each, 0.99) * 1000 for action, each in times.items()}
            yield name, p99s, min(map(len, times.values())), rise


async def _beside(running, heavy, times):
    fake = running.fake
    for _ in range(30):
        await running.open_table("piles")
    dice, piles = running.tables[:60], running.tables[60:]
    for _ in range(12):  # So that everyone has a game to review.
        await running.warm_up()
    fake.users[VETERAN] = User(VETERAN, "veteran")

    async def ask(command, number):
        user = (piles if command == "review" else dice)[number % 30][0]
        asked = await fake.slash(user, fake.dm(user), command)
        await fake.until(lambda: text_of(asked.message))

    actions = {
        "click": lambda number: running.click(dice[number % 60]),
        "move of Piles": lambda number: running.click(piles[number % 30]),
        **{f"/{command}": partial(ask, command) for command in ("help", "stats", "review")},
    }
    Path(f"/proc/{running.pid}/clear_refs").write_text("5")  # Resets its peak.
    before, numbers = rss_mb(running.pid), defaultdict(itertools.count)
    while min(map(len, times.values()), default=0) < SAMPLES:
        user = fake.users[VETERAN] if heavy in (export, delete) else fake.add_user("heavy")
        job = asyncio.create_task(heavy(running, user))
        found = await asyncio.gather(*(_sample(actions[name], numbers[name], job.done) for name in actions))
        for action, more in zip(actions, found, strict=True):
            times[action] += more
        job.result()
        if heavy is delete:  # It takes a fresh database.
            break
    return rss_mb(running.pid, "VmHWM") - before


async def own_backup():
    """Returns the MB of a database, and a bystander's p99s in ms while the bot backs it up over and over."""

    async def one_backup(running, _):
        folder = backups.own_folder(file_of(make_engine(running.url)))
        before = set(backups.named_in(folder))
        await running.fake.until(lambda: set(backups.named_in(folder)) - before, 300)

    with tempfile.TemporaryDirectory() as folder:
        migrate(engine := make_engine(f"sqlite:///{(file := Path(folder, 'large.db'))}"))
        fill.one_persons_history(engine, VETERAN, 10 * GAMES)
        drafts.make_one_file(file)
        async with arena("dice", copy_of=file, module="benchmarks.always_backing_up", tables=60) as running:
            await _beside(running, one_backup, times := defaultdict(list))
        return file.stat().st_size / 2**20, {action: percentile(each, 0.99) * 1000 for action, each in times.items()}


async def restart(folder):
    """How late a new game's 5 s deadline is, the seconds until all old boards are redrawn, and the 429s."""
    async with FakeDiscord() as fake, Stage(fake, folder) as stage:
        guild = fake.guilds[GUILD] = Guild(GUILD, "old")
        rooms = [fake.add_channel(guild) for _ in range(COMPETITIONS)]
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


async def monday():
    """With a post and a crown due in 2,000 servers: the seconds for each, the 429s, and a bystander's p99 in ms.

    Each server had eight players yesterday, and the best of them has left.
    """
    async with arena("dice", tables=100) as running:
        fake, due_at, clicks = running.fake, time.time() + 25, []
        rooms = [fake.add_channel(fake.add_guild()) for _ in range(SERVERS)]
        old = {room: fake.add_role(room.guild, crown.NAME).id for room in rooms}
        players = [fake.add_user("player") for _ in range(8)]
        when = When(datetime.datetime.fromtimestamp(due_at, datetime.UTC).time())
        await fake.quiet(8)

        def schedule_all(tx):
            for room in rooms:
                key = LeaderboardKey(room.guild.id, "piles", name_of(Period.LAST_WEEK, due_at))
                for n, player in enumerate(players):
                    leaderboards.put(tx, key, player.id, Standing(player.name, played=7, score=80 - n))
                    day_scores.put(tx, room.guild.id, today(due_at).toordinal() - 1, player.id, [n], is_flawless=False)
                fake.leave(players[0], room.guild)
                times = {"due_at": due_at, "since": due_at}
                jobs.save(tx, Crown(room.guild.id, role_id=old[room], is_wanted=True, **times))
                jobs.save(tx, Daily(room.guild.id, run_time=due_at, when=when, channel_id=room.id, **times))

        with Croupier(make_engine(running.url)) as club:
            club.run(schedule_all)
        fake.limits, seconds = RateLimits(), []
        await asyncio.sleep(due_at - time.time())
        for is_done in (lambda room: room.messages, lambda room: any(r.holders for r in room.guild.roles.values())):
            waiting = list(rooms)
            while waiting := [room for room in waiting[:50] if not is_done(room)] + waiting[50:]:
                assert time.time() < due_at + 1500
                clicks.append(await running.click(running.tables[len(clicks) % len(running.tables)]))
                await asyncio.sleep(0.05)
            seconds.append(time.time() - due_at)
        assert all(len(room.messages) == len(room.guild.roles) == 1 for room in rooms)
        return *seconds, sum(request.status == 429 for request in fake.requests), percentile(clicks, 0.99) * 1000


JOBS = {
    "two exports of 20,000 games": export,
    "the deletion of 20,000 games": delete,
    "30 Saturdays for practice": saturdays,
    "a table with a new, high goal, opened, started and left": solver,
    "a channel that is rate-limited": limited_channel,
    "100 people's reviews of their match": reviews,
    "15 games to 100 with 99 computers, and 25 reviews": huge_match,
}
