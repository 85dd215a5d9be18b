"""A server's jobs: when each is due, and how a try at one is written down before it is made and after."""

from enum import StrEnum, auto

import msgspec
from msgspec import Struct
from sqlalchemy import bindparam, select

from bot.db.schema import schedules
from bot.db.transaction import Transaction, upsert
from bot.games.game import Settings
from bot.i18n import DEFAULT
from bot.periods import DAY, midnight, today
from bot.schedule.local_time import Weekly

PAUSES = (30, 120, 600, 3600)  # Seconds between refused tries. After the last, the job is dropped.

_here = schedules.c.guild_id == bindparam("guild_id")
_PEEK = select(schedules.c.due_at, schedules.c.state).where(_here, schedules.c.job == bindparam("job"))
_LOCK = _PEEK.with_for_update()
_DUE = select(schedules.c.guild_id, schedules.c.job).where(schedules.c.due_at <= bindparam("now"))
_DUE = _DUE.order_by(schedules.c.due_at)
_PUT = upsert(schedules, replacing=["due_at", "state"])


def get(tx: Transaction, guild_id: int, job: str) -> tuple[float | None, str] | None:
    """When it is due, and its state. A transaction that writes locks the row until its commit."""
    row = tx.row(_LOCK if tx.writing else _PEEK, guild_id=guild_id, job=job)
    return (row[0], row[1]) if row else None


def put(tx: Transaction, guild_id: int, job: str, due_at: float | None, state: str) -> None:
    tx.run(_PUT, guild_id=guild_id, job=job, due_at=due_at, state=state)


def due(tx: Transaction, now: float) -> list[tuple[int, str]]:
    """Servers and their jobs, the longest due first."""
    return tx.rows(_DUE, now=now)


WELCOME_WITHIN = DAY  # Of joining.


class Job(StrEnum):
    WELCOME = auto()
    DAILY = auto()
    NIGHT = auto()
    ROLE = auto()


class Night(Struct, omit_defaults=True):
    when: Weekly
    kind: str
    chosen: Settings
    games: int
    opened_for: float = 0  # The scheduled start of the last night whose lobby was opened.
    table_id: int | None = None  # That lobby, until it has been counted as empty or not.
    empty: int = 0  # Nights running.


class Schedule(Struct, omit_defaults=True):
    """A job's state. Each time that it comes round is named by its `run_time`."""

    guild_id: int = 0
    job: Job = Job.WELCOME
    due_at: float | None = None  # When it is next tried. None once it is stopped.
    run_time: float = 0  # The one that it is waiting for.
    done: float = 0  # The last that was seen to.
    tried: bool = False  # A request for this run time has set out, and may have landed.
    since: float = 0  # When it was chosen.
    channel_id: int = 0
    role_id: int | None = None  # To give, or to ping.
    below_role_id: int | None = None  # The top role of whoever chose the one to give, unless they own the server.
    language: str = DEFAULT
    night: Night | None = None
    refusals: int = 0
    trouble: str = ""  # Why it last failed: a sentence to translate, or Discord's own words.


def load(tx: Transaction, guild_id: int, job: Job) -> Schedule | None:
    row = get(tx, guild_id, job)
    return msgspec.json.decode(row[1], type=Schedule) if row else None


def save(tx: Transaction, schedule: Schedule) -> None:
    put(tx, schedule.guild_id, schedule.job, schedule.due_at, msgspec.json.encode(schedule).decode())


def of_server(tx: Transaction, guild_id: int) -> list[Schedule]:
    """Those that its admins chose."""
    return [found for job in (Job.DAILY, Job.ROLE, Job.NIGHT) if (found := load(tx, guild_id, job))]


def choose(tx: Transaction, new: Schedule) -> None:
    """Choosing again what has been done in that channel does not repeat it."""
    old = load(tx, new.guild_id, new.job)
    new.tried = old is not None  # It may have been in that channel earlier, so the channel is searched.
    if old and old.channel_id == new.channel_id:
        new.done = old.done
        if new.night and old.night:
            new.night.opened_for = old.night.opened_for
    save(tx, new)


def stop(tx: Transaction, guild_id: int, job: Job, now: float) -> bool:
    """False if it was not on."""
    if job is Job.DAILY and (role := load(tx, guild_id, Job.ROLE)):
        role.role_id, role.due_at, role.trouble = None, now, ""  # It runs once more, to take the role back.
        save(tx, role)
    if not (schedule := load(tx, guild_id, job)):
        return False
    was_on, schedule.due_at, schedule.trouble = schedule.due_at is not None, None, ""
    save(tx, schedule)
    return was_on


def resume(tx: Transaction, guild_id: int, absent_since: float, now: float) -> None:
    """For a server that is back. A daily post that fell due meanwhile is dropped, and no day counts as quiet."""
    if (daily := load(tx, guild_id, Job.DAILY)) and daily.due_at is not None:
        daily.since = now
        if max(absent_since, daily.run_time) <= (this_midnight := midnight(today(now))):
            daily.run_time = daily.due_at = this_midnight + DAY
            daily.tried = False
        save(tx, daily)


def welcome(tx: Transaction, new: Schedule) -> None:
    """Its run time is when the bot joined."""
    if not load(tx, new.guild_id, Job.WELCOME):
        save(tx, new)


def claim(tx: Transaction, guild_id: int, job: Job, now: float) -> Schedule | None:
    """The schedule as it was, if it is still due. A try is written down, since it may outlive this process."""
    schedule = load(tx, guild_id, job)
    if not schedule or schedule.due_at is None or schedule.due_at > now:
        return None
    if job is Job.DAILY and schedule.run_time < (this_midnight := midnight(today(now))):
        schedule.run_time, schedule.tried = this_midnight, False  # Older days are dropped.
    save(tx, msgspec.structs.replace(schedule, tried=True))
    return schedule


def still(tx: Transaction, claimed: Schedule) -> Schedule | None:
    """As it is stored, unless an admin has changed or stopped it since it was claimed."""
    stored = load(tx, claimed.guild_id, claimed.job)
    return stored if stored and (stored.since, stored.due_at) == (claimed.since, claimed.due_at) else None


def move_on(tx: Transaction, claimed: Schedule, run_time: float | None, lead: float = 0, *, went_well: bool) -> None:
    """To its next run time, which is due `lead` seconds early. With None, there are no more."""
    if schedule := still(tx, claimed):
        schedule.done, schedule.tried = claimed.run_time, False
        schedule.run_time, schedule.due_at = run_time or claimed.run_time, run_time and run_time - lead
        if went_well:
            schedule.refusals, schedule.trouble = 0, ""
        save(tx, schedule)


def put_off(tx: Transaction, claimed: Schedule, until: float, trouble: str = "") -> None:
    """For what will pass. Without `trouble`, no request was made."""
    if schedule := still(tx, claimed):
        schedule.due_at, schedule.trouble = until, trouble or schedule.trouble
        schedule.tried = bool(trouble) or claimed.tried
        save(tx, schedule)


def refused(tx: Transaction, claimed: Schedule, trouble: str, now: float) -> bool:
    """Returns whether it has been dropped."""
    if not (schedule := still(tx, claimed)):
        return False
    schedule.due_at = now + PAUSES[schedule.refusals] if schedule.refusals < len(PAUSES) else None
    schedule.refusals, schedule.trouble = schedule.refusals + 1, trouble
    save(tx, schedule)
    return schedule.due_at is None
