"""Games that are played once a day. A person has one table for each date, which waits until the end of the next."""

import math

from msgspec.structs import replace

from bot.clicks import DayClick
from bot.core.series import Day, Practice
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.game import Settings, Setup
from bot.games.moves import Outcome
from bot.games.view import AnyView, Phase, Venue
from bot.periods import midnight, periods, today
from bot.play import store
from bot.play.request import Request
from bot.play.series.organiser import Organiser
from bot.play.table import Table
from bot.storage import activity, entries, standings
from bot.storage.entries import ANYWHERE, Entry
from bot.storage.standings import Ladder

MOST_LISTED = 500
Solvers = list[Entry]


def _day(table: Table) -> Day:
    assert isinstance(table.series, Day)
    return table.series


class Days(Organiser):
    def table_at(self, tx: Transaction, request: Request, setup: Setup, venue: Venue) -> Table | None:
        """Yesterday's if they are in the middle of it, or else today's if they have one, open or not."""
        for table in store.private_to(tx, request.user_id):
            if table.kind != setup.game.kind or _day(table).date == today(request.now):
                continue
            if self.why_lapsed(table, request.now):
                table.phase = Phase.OVER
                self.closed(tx, table, request.now)
                store.save(tx, table, request.now)
            elif table.moves:
                return table
        entry = entries.one(tx, ANYWHERE, today(request.now).toordinal(), setup.game.kind, request.user_id)
        return store.by_id(tx, entry.table_id) if entry else None

    def set_up(self, tx: Transaction, request: Request, setup: Setup, table: Table, server: Settings) -> None:
        date = today(request.now)
        table.series = replace(_day(table), date=date, opened_at=request.now)
        table.rules = table.game.rules_in(server, {"date": date.isoformat()})
        table.guild_id = None  # It is the same everywhere, and its tally is kept only overall.

    def asked_for(self, tx: Transaction, request: Request, table: Table) -> None:
        table.series = day = replace(_day(table), asked_in=request.guild_id or _day(table).asked_in)
        for guild_id in {ANYWHERE, request.guild_id or ANYWHERE}:
            entries.add(tx, Entry(guild_id, day.date.toordinal(), table.kind, request.user_id, request.name, table.id))
        if request.guild_id:
            activity.add(tx, request.guild_id, today(request.now).toordinal(), request.now)
        if not table.open:
            _count_a_solve(tx, table, request.now)

    def why_lapsed(self, table: Table, now: float) -> Reason | None:
        """A game in hand can be finished on the next day, but no further one of its series begins then."""
        days_allowed = 1 if table.phase is Phase.PLAYING else 0
        return Reason.DAY_OVER if table.open and (today(now) - _day(table).date).days > days_allowed else None

    def closed(self, tx: Transaction, table: Table, now: float) -> None:
        day = _day(table)
        table.series = replace(day, ended_late=day.date < today(now), seconds=max(1, math.ceil(now - day.opened_at)))
        _count_a_solve(tx, table, now)

    def forget(self, tx: Transaction, user_id: int) -> None:
        entries.erase(tx, user_id)

    def prune(self, tx: Transaction, now: float) -> None:
        entries.prune(tx, before_day=today(now).toordinal() - 1)


def _count_a_solve(tx: Transaction, table: Table, now: float) -> None:
    """Once, in each server where its player has opened it."""
    day, player = _day(table), table.players[0]
    if not (day.solved and day.seconds and player.user_id):  # One that an earlier release closed has no time.
        return
    for entry in entries.of_person(tx, player.user_id):
        if entry.table_id != table.id or entry.tries or entry.guild_id == ANYWHERE:
            continue
        entries.solve(tx, entry._replace(tries=table.number, seconds=day.seconds, streak=player.counts["streak"]))
        activity.add(tx, entry.guild_id, entry.day, now, solved=1)
        standings.rename(tx, entry.guild_id, entry.user_id, entry.name)
        for period in periods(midnight(day.date)).values():
            standings.add_solve(tx, Ladder(entry.guild_id, table.kind, period), entry.user_id, entry.name, table.number)


class Practices(Organiser):
    """Nothing of a practice is stored but its table."""

    def table_at(self, tx: Transaction, request: Request, setup: Setup, venue: Venue) -> Table | None:
        """A practice of another date is ended, to make room."""
        assert isinstance(setup.series, Practice)
        date, theirs = setup.series.date, store.private_to(tx, request.user_id)
        if date >= today(request.now):
            raise Refused(Reason.NOT_YET_PAST)
        if any(each.day and each.day.date == date and not Days().why_lapsed(each, request.now) for each in theirs):
            raise Refused(Reason.STILL_TO_FINISH)
        for table in theirs:
            if isinstance(table.series, Practice) and table.series.date == date:
                return table
            if isinstance(table.series, Practice):
                table.phase, table.shelved = Phase.OVER, False
                store.save(tx, table, request.now)
        return None

    def set_up(self, tx: Transaction, request: Request, setup: Setup, table: Table, server: Settings) -> None:
        assert isinstance(setup.series, Practice)
        table.rules, table.guild_id = table.game.rules_in(server, {"date": setup.series.date.isoformat()}), None

    def game_over(self, tx: Transaction, table: Table, outcome: Outcome, now: float) -> None:
        table.series = table.series and table.series.after(outcome)


def to_share(tx: Transaction, request: Request) -> AnyView:
    """The finished day that was clicked, or else the person's latest."""
    latest = [entry.table_id for entry in entries.of_person(tx, request.user_id)][-1:]
    for table_id in [request.click.table_id] if request.click else latest:
        table = store.by_id(tx, table_id)
        if table and table.day and not table.open and table.seat_of(request.user_id) is not None:
            return table.view()
    raise Refused(Reason.NOTHING_TO_SHARE)


def entries_in_server(tx: Transaction, request: Request, click: DayClick) -> list[Entry]:
    """From elsewhere, only one of those people may look."""
    guild_id, day, kind = click.guild_id, click.day, click.kind
    is_theirs = request.guild_id == guild_id or (guild_id and entries.one(tx, guild_id, day, kind, request.user_id))
    if not is_theirs or day < today(request.now).toordinal() - 1:
        raise Refused(Reason.DAY_OVER)
    return solvers(tx, guild_id, day, kind)


def solvers(tx: Transaction, guild_id: int, day: int, kind: str) -> Solvers:
    """The best first, and after them those who only tried."""
    return entries.in_server(tx, guild_id, day, kind, MOST_LISTED)
