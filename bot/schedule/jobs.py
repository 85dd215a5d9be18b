"""A server's jobs: when each is due, and how a try at one is written down before it is made and after."""

import math
from enum import StrEnum, auto

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import bindparam, select

from bot.db.schema import schedules
from bot.db.transaction import Transaction, upsert
from bot.i18n import DEFAULT
from bot.periods import DAY
from bot.schedule.local_time import When

PAUSES = (30, 120, 600, 3600)  # Seconds between refused tries. After the last, the job waits for its next time.
LEAD = 600  # Seconds for which game night's lobby is open before the start.

_this = schedules.c.guild_id == bindparam("guild_id"), schedules.c.job == bindparam("job")
_PEEK = select(schedules.c.due_at, schedules.c.state).where(*_this)
_LOCK = _PEEK.with_for_update()
_DUE = (
    select(schedules.c.guild_id, schedules.c.job)
    .where(schedules.c.due_at <= bindparam("now"))
    .order_by(schedules.c.due_at)
)
_PUT = upsert(schedules, replacing=["due_at", "state"])


class Job(StrEnum):
    WELCOME = auto()
    DAILY = auto()
    NIGHT = auto()
    CROWN = auto()


class LastPost(Struct, frozen=True):
    channel_id: int
    message_id: int
    at: float
    names_a_champion: bool


class Schedule(Struct, omit_defaults=True):
    """A job's state. Each time that it comes round is named by its `run_time`."""

    guild_id: int = 0
    job: Job = Job.WELCOME
    due_at: float | None = None  # When it is next tried. None once it is stopped.
    run_time: float = 0  # The one that it is waiting for.
    tried: bool = False  # A request for this run time has set out, and may have landed.
    since: float = 0  # When it was chosen.
    when: When = When()
    channel_id: int = 0
    role_id: int | None = None  # The crown, or the role that game night pings.
    language: str = DEFAULT
    refusals: int = 0
    trouble: str = ""  # Why it last failed, as a sentence to translate.
    # The daily post
    last_post: LastPost | None = None
    told_week: str = ""  # The last whose results it has given.
    # Game night
    games: int = 5
    may_ping_any_role: bool = False  # Whoever chose the role could ping even those that others cannot.
    opened_for: float = 0  # The run time of the last night whose lobby was opened.
    table_id: int | None = None  # That lobby, until it has been counted as empty or not.
    empty: int = 0  # Nights running.
    # The crown
    is_wanted: bool = False
    worn_by: int | None = None  # A hash of the champions who have it. None while that is in doubt.
    old_role_id: int | None = None  # An admin's own role that could not be taken back.

    @property
    def is_on(self) -> bool:
        return self.is_wanted if self.job is Job.CROWN else self.due_at is not None

    def wait_for(self, run_time: float) -> None:
        self.run_time, self.due_at = run_time, run_time - (LEAD if self.job is Job.NIGHT else 0)
        self.tried, self.refusals = False, 0


def load(tx: Transaction, guild_id: int, job: Job) -> Schedule | None:
    """A transaction that writes locks the row until its commit."""
    row = tx.row(_LOCK if tx.writing else _PEEK, guild_id=guild_id, job=job)
    return replace(msgspec.json.decode(row[1], type=Schedule), due_at=row[0]) if row else None


def save(tx: Transaction, schedule: Schedule) -> None:
    state = msgspec.json.encode(replace(schedule, due_at=None)).decode()
    tx.run(_PUT, guild_id=schedule.guild_id, job=schedule.job, due_at=schedule.due_at, state=state)


def add(tx: Transaction, new: Schedule) -> None:
    """Unless the server has had that job before."""
    if not load(tx, new.guild_id, new.job):
        save(tx, new)


def due(tx: Transaction, now: float) -> list[tuple[int, str]]:
    """Servers and their jobs, the longest due first."""
    return tx.rows(_DUE, now=now)


def of_server(tx: Transaction, guild_id: int) -> list[Schedule]:
    """Those that its admins chose."""
    return [found for job in (Job.DAILY, Job.CROWN, Job.NIGHT) if (found := load(tx, guild_id, job))]


def check(tx: Transaction, guild_id: int, now: float) -> None:
    """Whenever Discord describes a server. Its crown is looked at, and what a wrong clock put too far off is redone."""
    for schedule in of_server(tx, guild_id):
        if schedule.due_at is not None and schedule.job is Job.CROWN:
            save(tx, replace(schedule, due_at=now))
        elif schedule.due_at is not None and schedule.due_at > schedule.when.after(now + LEAD) + DAY / 2:
            schedule.wait_for(schedule.when.after(now) if schedule.job is Job.NIGHT else schedule.when.latest(now))
            save(tx, replace(schedule, since=now, tried=True))


def resume(tx: Transaction, guild_id: int, absent_since: float, now: float) -> None:
    """For a server that is back. A daily post that fell due meanwhile is dropped, and no day counts as quiet."""
    if (daily := load(tx, guild_id, Job.DAILY)) and daily.is_on:
        daily.since = now
        if max(absent_since, daily.run_time) <= daily.when.latest(now):
            daily.wait_for(daily.when.after(now))
        save(tx, daily)


def claim(tx: Transaction, guild_id: int, job: Job, now: float) -> Schedule | None:
    """The schedule, if it is still due."""
    schedule = load(tx, guild_id, job)
    if not schedule or schedule.due_at is None or schedule.due_at > now:
        return None
    if job is Job.DAILY and schedule.run_time < schedule.when.latest(now):  # Older days are dropped.
        schedule.wait_for(schedule.when.latest(now))
        save(tx, schedule)
    return schedule


def still(tx: Transaction, claimed: Schedule) -> Schedule | None:
    """As it is stored, unless an admin has changed or stopped it since it was claimed."""
    stored = load(tx, claimed.guild_id, claimed.job)
    return stored if stored and stored.due_at is not None and stored.since == claimed.since else None


def update(tx: Transaction, /, claimed: Schedule, **changes: object) -> bool:
    if schedule := still(tx, claimed):
        save(tx, replace(schedule, **changes))
    return schedule is not None


def move_on(tx: Transaction, /, claimed: Schedule, now: float, **changes: object) -> None:
    """To its next run time."""
    if schedule := still(tx, claimed):
        schedule.wait_for(schedule.when.after(max(claimed.run_time, now)))
        save(tx, replace(schedule, **changes))


def refused(tx: Transaction, claimed: Schedule, trouble: str, now: float) -> None:
    if claimed.refusals < len(PAUSES):
        again_at = min(
            now + PAUSES[claimed.refusals], claimed.when.after(now) if claimed.job is Job.DAILY else math.inf
        )
        update(tx, claimed, due_at=again_at, refusals=claimed.refusals + 1, trouble=trouble)
    else:
        move_on(tx, claimed, now, trouble=trouble)
