"""Games that are played once a day. A person has one table for each date, which waits until the end of the next."""

from msgspec.structs import replace

from bot.core.clicks import DayClick
from bot.core.game import AnyGame, Settings, Setup
from bot.core.periods import today
from bot.core.refusals import Refusal
from bot.core.series import Day
from bot.core.view import AnyView, Phase, Venue
from bot.play import store
from bot.play.request import Refused, Request
from bot.play.series.organiser import Organiser
from bot.play.table import Table
from bot.storage import entries
from bot.storage.entries import ANYWHERE, Entry
from bot.storage.transaction import Transaction

MOST_COMPARED = 500


def _day(table: Table) -> Day:
    assert isinstance(table.series, Day)
    return table.series


class Days(Organiser):
    def table_at(self, tx: Transaction, request: Request, game: AnyGame, venue: Venue) -> Table | None:
        """Yesterday's if they are in the middle of it, or else today's if they have one, open or not."""
        for table in store.private_to(tx, request.user_id):
            if table.kind != game.kind or _day(table).date == today(request.now):
                continue
            if self.why_lapsed(table, request.now):
                table.phase = Phase.OVER
                self.closed(tx, table, request.now)
                store.save(tx, table, request.now)
            elif table.moves:
                return table
            else:  # Its buttons still work, but words are for today's.
                table.put_aside = True
                store.save_quietly(tx, table)
        entry = entries.one(tx, ANYWHERE, today(request.now).toordinal(), game.kind, request.user_id)
        return store.by_id(tx, entry.table_id) if entry else None

    def set_up(self, tx: Transaction, request: Request, setup: Setup, table: Table, server: Settings) -> None:
        date = today(request.now)
        table.series = replace(_day(table), date=date)
        table.rules = table.game.rules_in(server, {"date": date.isoformat()})
        table.guild_id = None  # It is the same everywhere, and counts only overall.

    def asked_for(self, tx: Transaction, request: Request, table: Table) -> None:
        table.series = day = replace(_day(table), asked_in=request.guild_id or _day(table).asked_in)
        for guild_id in {ANYWHERE, request.guild_id or ANYWHERE}:
            entries.add(tx, Entry(guild_id, day.date.toordinal(), table.kind, request.user_id, request.name, table.id))

    def why_lapsed(self, table: Table, now: float) -> Refusal | None:
        """A game in hand can be finished on the next day, but no further one of its series begins then."""
        days_allowed = 1 if table.phase is Phase.PLAYING else 0
        return Refusal.DAY_OVER if table.open and (today(now) - _day(table).date).days > days_allowed else None

    def closed(self, tx: Transaction, table: Table, now: float) -> None:
        table.series = replace(_day(table), ended_late=_day(table).date < today(now))

    def forget(self, tx: Transaction, user_id: int) -> None:
        entries.erase(tx, user_id)

    def prune(self, tx: Transaction, now: float) -> None:
        entries.prune(tx, before_day=today(now).toordinal() - 1)


def entries_in_server(tx: Transaction, request: Request, click: DayClick) -> list[Entry]:
    """From elsewhere, only one of those people may look."""
    guild_id, day, kind = click.guild_id, click.day, click.kind
    if request.guild_id != guild_id and not (guild_id and entries.one(tx, guild_id, day, kind, request.user_id)):
        raise Refused(Refusal.DAY_OVER)
    return entries.in_server(tx, guild_id, day, kind, MOST_COMPARED)


def with_their_tables(tx: Transaction, some: list[Entry]) -> list[tuple[str, AnyView]]:
    return [(entry.name, table.view()) for entry in some if (table := store.by_id(tx, entry.table_id))]
