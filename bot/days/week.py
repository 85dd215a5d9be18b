"""A person's week of Piles: five runs, whose total shows in each server where they open the game."""

import datetime
from collections.abc import Sequence

import msgspec
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import bindparam, delete, select

from bot.db.schema import weeks
from bot.db.transaction import Transaction, upsert
from bot.errors import Reason, Refused
from bot.games.game import Settings
from bot.games.piles import PILES, PILES_PRACTICE
from bot.i18n import later
from bot.periods import DAY, Period, midnight, monday, name_of, today
from bot.results import activity, leaderboards
from bot.results.leaderboards import LeaderboardKey, Standing
from bot.tables import queries, store
from bot.tables.mode import Mode
from bot.tables.opening import Setup
from bot.tables.request import Person, Request
from bot.tables.table import Table

RUNS = 5  # One opens each day, from Monday on.
_theirs = weeks.c.user_id == bindparam("user_id")
_GET = select(weeks.c.monday, weeks.c.runs, weeks.c.total, weeks.c.servers).where(_theirs)
_PUT, _ERASE = upsert(weeks, replacing=["monday", "runs", "total", "servers"]), delete(weeks).where(_theirs)


class Week(Struct):
    monday: datetime.date
    runs: int = 0  # Those that are finished.
    total: int = 0
    servers: dict[int, str] = {}  # The person's name in each.


class Progress(Struct, frozen=True):
    """How a week stood at some moment, for a screen."""

    runs: int = 0
    total: int = 0
    place: int | None = None  # In the server where Piles was opened.
    next_at: float | None = None  # When the next run opens. None if one is open.


class NoRunLeft(Refused):
    def __init__(self, progress: Progress) -> None:
        super().__init__(Reason.NO_RUN_LEFT)
        self.progress = progress


def latest(tx: Transaction, user_id: int) -> Week | None:
    if not (row := tx.row(_GET, user_id=user_id)):
        return None
    first_day, runs, total, servers = row
    return Week(datetime.date.fromordinal(first_day), runs, total, msgspec.json.decode(servers, type=dict[int, str]))


def this_week(tx: Transaction, user_id: int, now: float) -> Week:
    """Returns a person's present week. If the clock has gone back, that is still the later one."""
    week, first_day = latest(tx, user_id), monday(today(now))
    return week if week and week.monday >= first_day else Week(first_day)


def progress(tx: Transaction, user_id: int, guild_id: int | None, now: float) -> Progress:
    week = this_week(tx, user_id, now)
    own = leaderboards.own(tx, _key(guild_id, week), user_id) if guild_id else None
    next_at = midnight(week.monday) + DAY * (week.runs if week.runs < RUNS else 7)
    return Progress(week.runs, week.total, own and own.place, next_at if next_at > now else None)


def erase(tx: Transaction, user_id: int) -> None:
    tx.run(_ERASE, user_id=user_id)


def _save(tx: Transaction, user_id: int, week: Week) -> None:
    servers = msgspec.json.encode(week.servers).decode()
    tx.run(_PUT, user_id=user_id, monday=week.monday.toordinal(), runs=week.runs, total=week.total, servers=servers)
    for guild_id, name in week.servers.items() if week.runs else ():
        leaderboards.put(tx, _key(guild_id, week), user_id, Standing(name, tries=week.runs, score=week.total))


def _key(guild_id: int, week: Week) -> LeaderboardKey:
    return LeaderboardKey(guild_id, PILES.kind, name_of(Period.WEEK, midnight(week.monday)))


def _open_table(tx: Transaction, user_id: int, mode: type[Mode]) -> Table | None:
    return next((table for table in store.private_to(tx, user_id) if isinstance(table.mode, mode)), None)


class WeekRun(Mode, tag="run"):
    """One of the week's five."""

    monday: datetime.date = datetime.date.min  # It is set as its table opens.
    asked_in: int | None = None  # The server where its player last asked for it.
    progress: Progress = Progress()  # As it began, and then as it ended.
    is_late: bool = False  # Its week is over, so it does not count.

    @property
    def slot(self) -> str:
        return "week"

    def goes_on(self, played: int) -> bool:
        return False

    def afresh(self) -> Mode:
        return WeekRun(asked_in=self.asked_in)

    def instead(self, tx: Transaction, request: Request) -> Setup | None:
        if monday(today(request.now)) in map(monday, queries.days_deleted(tx, request.user_id)):
            why = later("You deleted your data this week, so until Monday your runs are practice.")
            return Setup(PILES_PRACTICE, mode=PracticeRun(), note=why)
        return None

    def table_to_return_to(self, tx: Transaction, request: Request) -> Table | None:
        """Raises `NoRunLeft`."""
        week = this_week(tx, request.user_id, request.now)
        if request.guild_id:
            week.servers[request.guild_id] = request.name
            _save(tx, request.user_id, week)
            activity.add(tx, request.guild_id, today(request.now).toordinal(), request.now)
        if table := _open_table(tx, request.user_id, WeekRun):
            return table
        if (so_far := progress(tx, request.user_id, request.guild_id or self.asked_in, request.now)).next_at:
            raise NoRunLeft(so_far)
        return None

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        self.monday = this_week(tx, request.user_id, request.now).monday
        self.progress = progress(tx, request.user_id, None, request.now)
        table.guild_id = None  # It is the person's own, and its tally is kept only overall.
        table.options = replace(table.options, hints=False)

    def asked_for(self, tx: Transaction, request: Request, table: Table) -> None:
        self.asked_in, self.is_late = request.guild_id or self.asked_in, not self.counts(tx, table, request.now)

    def counts(self, tx: Transaction, table: Table, now: float) -> bool:
        return this_week(tx, table.players[0].user_id or 0, now).monday <= self.monday

    def closed(self, tx: Transaction, table: Table, now: float) -> None:
        user_id = table.players[0].user_id
        assert user_id
        self.is_late = not self.counts(tx, table, now)
        if not self.is_late:
            week = this_week(tx, user_id, midnight(self.monday))
            week.runs, week.total = week.runs + 1, week.total + table.view().state.score
            _save(tx, user_id, week)
            for guild_id in week.servers:
                activity.add(tx, guild_id, today(now).toordinal(), now, games=int(guild_id == self.asked_in))
        self.progress = progress(tx, user_id, self.asked_in, now)


class PracticeRun(Mode, tag="practice run"):
    """It has hints, and nothing of it is stored but its table."""

    @property
    def slot(self) -> str:
        return "practice"

    def goes_on(self, played: int) -> bool:
        return False

    def afresh(self) -> Mode:
        return PracticeRun()

    def table_to_return_to(self, tx: Transaction, request: Request) -> Table | None:
        return _open_table(tx, request.user_id, PracticeRun)

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        table.guild_id = None
