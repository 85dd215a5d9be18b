"""Stores each of a server's four jobs: when it is next due, and how its last try went.

A job comes round at a *run time*, such as 20:00 on Friday, and one run may take several *tries*. A try works on a copy
of the job's schedule while it waits for Discord, and an admin may change the stored one meanwhile. So the functions
that save how a try went call `reload_if_current` first, and the admin's change wins.
"""

from datetime import date
from enum import StrEnum, auto
from typing import ClassVar, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import bindparam, select

from bot.db.schema import schedules
from bot.db.transaction import Transaction, upsert
from bot.games import MATCH_GAMES
from bot.i18n import DEFAULT
from bot.periods import DAY, midnight, today
from bot.schedule.local_time import When
from bot.screen import GOLD

PAUSES = (30, 120, 600, 3600)  # Seconds between refused tries. After the last, the job waits for its next run time.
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
    """Names a job in the database and in the log."""

    WELCOME = auto()
    DAILY = auto()
    NIGHT = auto()
    CROWN = auto()


class Trouble(StrEnum):
    """Says why a job's last try failed. It is stored by name, and overview.py has the sentence that admins read."""

    UNREACHABLE = auto()  # Discord failed, or did not answer.
    REFUSED = auto()  # Discord refused a post.
    TOLD_TO_WAIT = auto()
    CROWN_IS_TOO_HIGH = auto()  # The crown is not below the bot's own role.
    NEEDS_TWO_FACTOR = auto()
    TOO_MANY_ROLES = auto()
    CROWN_REFUSED = auto()  # Discord refused to make, give or delete the crown for some other reason.
    CHANNEL_IS_BUSY = auto()  # Another game held game night's channel.
    # The bot sees the rest for itself, without asking Discord.
    CHANNEL_IS_GONE = auto()
    CANNOT_POST = auto()
    CANNOT_CROWN = auto()
    TIMED_OUT = auto()
    TOO_MANY_CROWNS = auto()


class Schedule(Struct, omit_defaults=True):
    """Holds what every job has. Its methods change only this copy, which `save` then stores."""

    job: ClassVar[Job]

    guild_id: int
    due_at: float | None = None  # When the job is next tried, or None once it is stopped.
    since: float = 0  # When the job was last set or started afresh. A try that began before then is out of date.
    refusals: int = 0  # How many tries of this run have been refused.
    trouble: Trouble | None = None
    error_code: int = 0  # Discord's code for the last refusal, where its trouble's sentence gives one.

    @property
    def is_on(self) -> bool:
        return self.due_at is not None

    def wait_for(self, run_time: float) -> None:
        """Makes the job due for a new run at that time, with no refusals counted against it."""
        self.due_at = run_time
        self.refusals = 0

    def next_run_time(self, now: float) -> float:
        """Returns when the job comes round again, once the present run is done or given up."""
        raise NotImplementedError

    def retry_time(self, now: float) -> float:
        """Returns when to try again after a refusal. Each pause is longer than the one before."""
        return now + PAUSES[self.refusals]


class Welcome(Schedule):
    """The welcome is posted once, within a day of the bot's joining a server."""

    job = Job.WELCOME

    joined_at: float = 0
    channel_id: int = 0  # Where it was last tried.
    language: str = DEFAULT
    tried: bool = False  # Whether a request to post it has set out, and so may have landed.

    @property
    def run_time(self) -> float:
        """Returns the time that marks the welcome's message, which is the same however often it is tried."""
        return self.joined_at

    def next_run_time(self, now: float) -> float:
        """Returns the next midnight UTC, when a refused welcome is tried again unless it is too late by then."""
        return midnight(today(now)) + DAY


class LastPost(Struct, frozen=True):
    """Remembers the latest daily post, which the next may replace."""

    channel_id: int
    message_id: int
    at: float
    names_a_champion: bool


class Daily(Schedule):
    """The daily post comes at the same local time each day, and to one channel at most once in each UTC day."""

    job = Job.DAILY

    run_time: float = 0  # The time of the post that is to be made next.
    when: When = When()
    channel_id: int = 0
    language: str = DEFAULT
    tried: bool = False  # Whether a request to make this run's post has set out, and so may have landed.
    last_post: LastPost | None = None
    told_week: str = ""  # The last week whose results a post has given.

    def wait_for(self, run_time: float) -> None:
        super().wait_for(run_time)
        self.run_time = run_time
        self.tried = False

    def is_posted_today(self, now: float) -> bool:
        """Says whether the post's channel has had one since midnight UTC."""
        last = self.last_post
        return last is not None and last.channel_id == self.channel_id and today(last.at) == today(now)

    def next_run_time(self, now: float) -> float:
        """Returns when the post's time next comes on a UTC day that has had no post."""
        return self.when.first_from(today(now + DAY)) if self.is_posted_today(now) else self.when.after(now)

    def retry_time(self, now: float) -> float:
        """Returns the end of the pause after a refusal, or the time of the next post if that is sooner."""
        return min(super().retry_time(now), self.next_run_time(now))


class Night(Schedule):
    """Game night opens a match's lobby at the same local time each week."""

    job = Job.NIGHT

    run_time: float = 0  # When the next night's match is to start.
    when: When = When()
    channel_id: int = 0
    language: str = DEFAULT
    game: str = "dice"  # A key of `MATCH_GAMES`. A night that was set before there was a choice has none stored.
    games: int | None = None  # The match's length, if an admin has chosen one.
    role_id: int | None = None  # The role to ping.
    may_ping_any_role: bool = False  # Whether the admin who chose the role could ping even roles that others cannot.
    opened_for: float = 0  # The run time of the last night whose lobby was opened.
    table_id: int | None = None  # The table of that night, until it has been counted as empty or not.
    empty: int = 0  # How many nights running, before that table's, came to no match.

    @property
    def length(self) -> int:
        """Returns how many games the match has: what an admin chose, or else what is usual for its game."""
        return self.games or MATCH_GAMES[self.game].games_in_a_match

    def wait_for(self, run_time: float) -> None:
        """Makes the job due `LEAD` seconds before a match that starts at that time, so as to open its lobby."""
        super().wait_for(run_time - LEAD)
        self.run_time = run_time

    def next_run_time(self, now: float) -> float:
        return self.when.after(max(self.run_time, now))


class Look(Struct, frozen=True):
    """Holds what each new crown takes over from the last, since an admin may have changed it."""

    colour: int = GOLD
    is_shown_apart: bool = True  # Its wearers are a group of their own in the list of members.
    above: int | None = None  # The id of the role just below it.
    was_not_moved: bool = False  # Discord refused to put the present crown there, so it is still at the bottom.


class Crown(Schedule):
    """The crown is a role for last week's champions. It is checked each day, and whenever they may have changed."""

    job = Job.CROWN

    is_wanted: bool = False
    role_id: int | None = None
    worn_by: int | None = None  # A hash of the week and the champions that the role is for. See `is_being_made`.
    look: Look = Look()
    made_on: date | None = None  # The day on which the last role was made. Release 2.0.0 did not store it.
    made: int = 0  # How many roles were made on that day.
    old_role_id: int | None = None  # A role that an admin chose in release 1.2.0, and that could not be taken back.

    @property
    def is_on(self) -> bool:
        """Says whether the admins want a crown. One that is off stays due until its role has been deleted."""
        return self.is_wanted

    @property
    def is_being_made(self) -> bool:
        """Says whether a request to make the role may have set out, with no reply stored."""
        return self.role_id is None and self.worn_by is not None

    def next_run_time(self, now: float) -> float:
        """Returns the next midnight UTC. Discord tells us of nobody's leaving, so the crown is checked each day."""
        return midnight(today(now)) + DAY


S = TypeVar("S", bound=Schedule)
KINDS: dict[Job, type[Schedule]] = {kind.job: kind for kind in (Welcome, Daily, Night, Crown)}


# Loading and saving


def load(tx: Transaction, guild_id: int, kind: type[S]) -> S | None:
    """Returns a server's schedule of that kind, or None if it has never had one.

    In a transaction that writes, the row stays locked until the commit.
    """
    row = tx.row(_LOCK if tx.writing else _PEEK, guild_id=guild_id, job=kind.job)
    if not row:
        return None
    due_at, state = row
    return replace(msgspec.json.decode(state, type=kind), due_at=due_at)


def load_if_due(tx: Transaction, guild_id: int, kind: type[S], now: float) -> S | None:
    """Returns a server's schedule of that kind, or None if it has none, or it is stopped, or its time has not come."""
    schedule = load(tx, guild_id, kind)
    if schedule is None or schedule.due_at is None:
        return None
    return schedule if schedule.due_at <= now else None


def reload_if_current(tx: Transaction, copy: S) -> S | None:
    """Returns the stored schedule, or None if it is stopped or has been set anew since this copy was loaded."""
    stored = load(tx, copy.guild_id, type(copy))
    if stored is None or stored.due_at is None:
        return None
    return stored if stored.since == copy.since else None


def of_server(tx: Transaction, guild_id: int) -> list[Schedule]:
    """Returns the schedules that a server's admins have set, stopped ones included. The welcome is not among them."""
    found = load(tx, guild_id, Daily), load(tx, guild_id, Crown), load(tx, guild_id, Night)
    return [schedule for schedule in found if schedule]


def due(tx: Transaction, now: float) -> list[tuple[int, Job]]:
    """Returns the server's id and the name of every job that is due, the longest due first."""
    return [(guild_id, Job(job)) for guild_id, job in tx.rows(_DUE, now=now)]


def save(tx: Transaction, schedule: Schedule) -> None:
    """Stores a schedule over any that the server has for that job. `due_at` goes in a column, and the rest in JSON."""
    state = msgspec.json.encode(replace(schedule, due_at=None)).decode()
    tx.run(_PUT, guild_id=schedule.guild_id, job=schedule.job, due_at=schedule.due_at, state=state)


def is_too_far_off(schedule: Schedule, next_time: float) -> bool:
    """Says whether a job is due well after the time when it next comes round, which only a wrong clock can cause."""
    return schedule.due_at is not None and schedule.due_at > next_time + DAY / 2


# Saving how a try went


def note_sending(tx: Transaction, copy: Welcome | Daily) -> None:
    """Saves that a post is about to be sent, and where, so that a later try looks for it before posting again."""
    if stored := reload_if_current(tx, copy):
        stored.tried = True
        stored.channel_id = copy.channel_id
        save(tx, stored)


def postpone(tx: Transaction, copy: Schedule, until: float, trouble: Trouble | None = None) -> None:
    """Saves a later time at which to try the same run again, and the reason if one is given. It counts no refusal."""
    if stored := reload_if_current(tx, copy):
        stored.due_at = until
        stored.trouble = trouble or stored.trouble
        save(tx, stored)


def note_refusal(tx: Transaction, copy: Schedule, trouble: Trouble, now: float, error_code: int = 0) -> None:
    """Saves why a try was refused, and when to try again: after a pause, or at the next run time if none is left."""
    stored = reload_if_current(tx, copy)
    if not stored:
        return
    if copy.refusals < len(PAUSES):
        stored.due_at = copy.retry_time(now)
        stored.refusals = copy.refusals + 1
    else:
        stored.wait_for(copy.next_run_time(now))
    stored.trouble, stored.error_code = trouble, error_code
    save(tx, stored)


def skip_run(tx: Transaction, copy: Schedule, now: float) -> None:
    """Saves that the present run is left undone, and makes the job wait for its next run time."""
    if stored := reload_if_current(tx, copy):
        stored.wait_for(copy.next_run_time(now))
        save(tx, stored)


def stop(tx: Transaction, copy: Schedule) -> bool:
    """Saves that a job is never due again, and keeps its options. Says whether it was running until now."""
    stored = reload_if_current(tx, copy)
    if not stored:
        return False
    stored.due_at = None
    stored.trouble = None
    save(tx, stored)
    return True
