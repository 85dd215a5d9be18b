"""The puzzle at a table. A person has one for each date, which counts on that day and the next, and one practice."""

import datetime
import math
from collections.abc import Sequence
from typing import ClassVar

from bot.days import entries
from bot.days.entries import ANYWHERE, Entry
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.daily import DAILY, PRACTICE
from bot.games.daily.rules import TRIES
from bot.games.game import Settings
from bot.games.moves import Outcome
from bot.games.view import Phase
from bot.i18n import later
from bot.periods import midnight, today
from bot.results import activity, leaderboards, tallies
from bot.results.leaderboards import Standing
from bot.tables import queries, store, turns
from bot.tables.mode import Mode
from bot.tables.opening import Setup
from bot.tables.request import Person, Request
from bot.tables.table import Table

ONE_DAY = datetime.timedelta(days=1)


class Day(Mode, tag="day"):
    """A day's tries."""

    date: datetime.date = datetime.date.min  # Until its table opens: any that counts.
    opened_at: float = 0
    seconds: int = 0  # From then to its end.
    asked_in: int | None = None  # The server where its player last asked for it.
    is_yesterdays: bool = False  # When it was last asked for, or ended.
    short_by: tuple[int, ...] = ()  # For each finished try, the hands that it did not win.

    pauses: ClassVar[bool] = True

    @property
    def slot(self) -> str:
        return self.date.isoformat()

    @property
    def solved(self) -> bool:
        return 0 in self.short_by

    def goes_on(self, played: int) -> bool:
        return played < TRIES and not self.solved

    def afresh(self) -> Mode:
        return Day()

    def instead(self, tx: Transaction, request: Request) -> Setup:
        if self.date != datetime.date.min:
            return _setup(tx, request, self.date)
        this_day = today(request.now)
        return _setup(tx, request, this_day - ONE_DAY if _missed_only_yesterdays(tx, request) else this_day)

    def table_to_return_to(self, tx: Transaction, request: Request) -> Table | None:
        """Open or not. Any of theirs that has lapsed is closed on the way."""
        for table in store.private_to(tx, request.user_id):
            if isinstance(table.mode, Day) and table.mode.why_lapsed(table, request.now):
                turns.close(tx, table, Phase.OVER, request.now)
                store.save(tx, table, request.now)
        return _table_of(tx, request.user_id, self.date)

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        self.opened_at = request.now
        table.rules = table.game.rules_in(server, {"date": self.date.isoformat()})
        table.guild_id = None  # It is the same everywhere, and its tally is kept only overall.

    def asked_for(self, tx: Transaction, request: Request, table: Table) -> None:
        self.asked_in, self.is_yesterdays = request.guild_id or self.asked_in, self.date < today(request.now)
        for guild_id in {ANYWHERE, request.guild_id or ANYWHERE}:
            entries.add(tx, Entry(guild_id, self.date.toordinal(), table.kind, request.user_id, request.name, table.id))
        if request.guild_id:
            activity.add(tx, request.guild_id, today(request.now).toordinal(), request.now)
        if not table.open:
            self._count_a_solve(tx, table, request.now)

    def why_lapsed(self, table: Table, now: float) -> Reason | None:
        return Reason.DAY_OVER if table.open and self.date < today(now) - ONE_DAY else None

    def game_over(self, table: Table, outcome: Outcome) -> None:
        self.short_by += (-(outcome.scores[0] or 0),)

    def closed(self, tx: Transaction, table: Table, now: float) -> None:
        self.is_yesterdays, self.seconds = self.date < today(now), max(1, math.ceil(now - self.opened_at))
        self._count_a_solve(tx, table, now)

    def _count_a_solve(self, tx: Transaction, table: Table, now: float) -> None:
        """Once, in each server where its player has opened it."""
        player = table.players[0]
        if not self.solved or not player.user_id:
            return
        for entry in entries.of_person(tx, player.user_id):
            if entry.table_id != table.id or entry.tries or entry.guild_id == ANYWHERE:
                continue
            entries.solve(tx, entry._replace(tries=table.number, seconds=self.seconds, streak=player.counts["streak"]))
            activity.add(tx, entry.guild_id, entry.day, now, solved=1)
            solve = Standing(entry.name, wins=1, tries=table.number)
            leaderboards.add(tx, entry.guild_id, table.kind, entry.user_id, solve, midnight(self.date))


class Practice(Mode, tag="practice"):
    """An earlier date's puzzle, with as many tries as it takes. Nothing of it is stored but its table."""

    date: datetime.date
    solved: bool = False

    pauses: ClassVar[bool] = True

    @property
    def slot(self) -> str:
        return "any date"

    def goes_on(self, played: int) -> bool:
        return not self.solved

    def afresh(self) -> Mode:
        return Practice(self.date)

    def instead(self, tx: Transaction, request: Request) -> Setup:
        return _setup(tx, request, self.date)

    def table_to_return_to(self, tx: Transaction, request: Request) -> Table | None:
        """A practice of another date is ended, to make room."""
        for table in store.private_to(tx, request.user_id):
            if isinstance(table.mode, Practice) and table.mode.date == self.date:
                return table
            if isinstance(table.mode, Practice):
                table.phase, table.put_aside = Phase.OVER, False
                store.save(tx, table, request.now)
        return None

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        table.rules, table.guild_id = table.game.rules_in(server, {"date": self.date.isoformat()}), None

    def game_over(self, table: Table, outcome: Outcome) -> None:
        self.solved = outcome.scores[0] == 0


def _setup(tx: Transaction, request: Request, date: datetime.date) -> Setup:
    """The puzzle of that date, which is practice only if it can no longer count for this person."""
    this_day, practice = today(request.now), Setup(PRACTICE, mode=Practice(date))
    if date > this_day:
        raise Refused(Reason.NOT_YET_PAST)
    if date >= this_day - ONE_DAY and _was_lost_in_a_deletion(tx, request.user_id, date):
        return practice._replace(note=later("You deleted your data while this puzzle counted, so now it is practice."))
    if date == this_day:
        is_counted_already = _last_finished(tx, request.user_id) == date and not _table_of(tx, request.user_id, date)
        return practice if is_counted_already else Setup(DAILY, mode=Day(date))
    if date == this_day - ONE_DAY:
        table = _table_of(tx, request.user_id, date)
        if table.open if table else _missed_only_yesterdays(tx, request):
            return Setup(DAILY, mode=Day(date))
    return practice


def _missed_only_yesterdays(tx: Transaction, request: Request) -> bool:
    return _last_finished(tx, request.user_id) == today(request.now) - 2 * ONE_DAY


def _last_finished(tx: Transaction, user_id: int) -> datetime.date | None:
    ordinal = tallies.one(tx, user_id, tallies.OVERALL, DAILY.kind).counts.get("last_finished")
    return datetime.date.fromordinal(ordinal) if ordinal else None


def _was_lost_in_a_deletion(tx: Transaction, user_id: int, date: datetime.date) -> bool:
    return any(deleted in (date, date + ONE_DAY) for deleted in queries.days_deleted(tx, user_id))


def _table_of(tx: Transaction, user_id: int, date: datetime.date) -> Table | None:
    """Returns a person's table for a date. Its entry can be gone early, if the clock has once run ahead."""
    if entry := entries.one(tx, ANYWHERE, date.toordinal(), DAILY.kind, user_id):
        return store.by_id(tx, entry.table_id)
    return next(
        (each for each in store.private_to(tx, user_id) if isinstance(each.mode, Day) and each.mode.date == date), None
    )
