"""The puzzle at a table. A person has one for each date, which waits until the end of the next, and one practice."""

import datetime
import math
from collections.abc import Sequence
from typing import ClassVar

from bot.days import entries
from bot.days.entries import ANYWHERE, Entry
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.daily import DAILY
from bot.games.daily.rules import TRIES
from bot.games.game import Settings
from bot.games.moves import Outcome
from bot.games.view import AnyView, Phase
from bot.periods import midnight, periods, today
from bot.results import activity, leaderboards
from bot.results.leaderboards import LeaderboardKey
from bot.tables import store
from bot.tables.mode import Mode
from bot.tables.request import Person, Request
from bot.tables.table import Table


class Day(Mode, tag="day"):
    """A day's tries."""

    date: datetime.date = datetime.date.min  # It is set as its table opens.
    opened_at: float = 0
    seconds: int = 0  # From then to its end.
    asked_in: int | None = None  # The server where its player last asked for it.
    ended_late: bool = False  # The next day's had come by the time it ended.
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

    def table_to_return_to(self, tx: Transaction, request: Request) -> Table | None:
        """Yesterday's if they are in the middle of it, or else today's if they have one, open or not."""
        for table in store.private_to(tx, request.user_id):
            if not isinstance(day := table.mode, Day) or day.date == today(request.now):
                continue
            if day.why_lapsed(table, request.now):
                table.phase = Phase.OVER
                day.closed(tx, table, request.now)
                store.save(tx, table, request.now)
            elif table.moves:
                return table
        entry = entries.one(tx, ANYWHERE, today(request.now).toordinal(), DAILY.kind, request.user_id)
        return store.by_id(tx, entry.table_id) if entry else None

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        self.date, self.opened_at = today(request.now), request.now
        table.rules = table.game.rules_in(server, {"date": self.date.isoformat()})
        table.guild_id = None  # It is the same everywhere, and its tally is kept only overall.

    def asked_for(self, tx: Transaction, request: Request, table: Table) -> None:
        self.asked_in = request.guild_id or self.asked_in
        for guild_id in {ANYWHERE, request.guild_id or ANYWHERE}:
            entries.add(tx, Entry(guild_id, self.date.toordinal(), table.kind, request.user_id, request.name, table.id))
        if request.guild_id:
            activity.add(tx, request.guild_id, today(request.now).toordinal(), request.now)
        if not table.open:
            self._count_a_solve(tx, table, request.now)

    def why_lapsed(self, table: Table, now: float) -> Reason | None:
        """A try in hand can be finished on the next day, but no further one begins then."""
        days_allowed = 1 if table.phase is Phase.PLAYING else 0
        return Reason.DAY_OVER if table.open and (today(now) - self.date).days > days_allowed else None

    def game_over(self, table: Table, outcome: Outcome) -> None:
        self.short_by += (-(outcome.scores[0] or 0),)

    def closed(self, tx: Transaction, table: Table, now: float) -> None:
        self.ended_late, self.seconds = self.date < today(now), max(1, math.ceil(now - self.opened_at))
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
            leaderboards.rename(tx, entry.guild_id, entry.user_id, entry.name)
            for period in periods(midnight(self.date)).values():
                key = LeaderboardKey(entry.guild_id, table.kind, period)
                leaderboards.add_solve(tx, key, entry.user_id, entry.name, table.number)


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

    def table_to_return_to(self, tx: Transaction, request: Request) -> Table | None:
        """A practice of another date is ended, to make room."""
        if self.date >= today(request.now):
            raise Refused(Reason.NOT_YET_PAST)
        theirs = store.private_to(tx, request.user_id)
        for table in theirs:
            if isinstance(day := table.mode, Day) and day.date == self.date and not day.why_lapsed(table, request.now):
                raise Refused(Reason.STILL_TO_FINISH)
        for table in theirs:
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


def to_share(tx: Transaction, request: Request) -> AnyView:
    """The finished day that was clicked, or else the person's latest."""
    latest = [entry.table_id for entry in entries.of_person(tx, request.user_id)][-1:]
    for table_id in [request.click.subject] if request.click else latest:
        table = store.by_id(tx, table_id)
        if table and isinstance(table.mode, Day) and not table.open and table.seat_of(request.user_id) is not None:
            return table.view()
    raise Refused(Reason.NOTHING_TO_SHARE)
