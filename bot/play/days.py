"""Games that are played once a day. A person has one table for each date, which waits until the end of the next."""

from datetime import UTC, date, datetime

from bot.core.clicks import DayClick
from bot.core.game import AnyGame
from bot.core.refusals import Refusal
from bot.core.view import AnyView, Phase
from bot.play import store
from bot.play.request import Refused, Request
from bot.play.table import Table
from bot.storage import entries
from bot.storage.entries import ANYWHERE, Entry
from bot.storage.transaction import Transaction

MOST_COMPARED = 500


def today(now: float) -> date:
    return datetime.fromtimestamp(now, UTC).date()


def has_lapsed(table: Table, now: float) -> bool:
    """A game in hand can be finished on the next day, but no further one of its series begins then."""
    if not table.day or not table.open:
        return False
    days_allowed = 1 if table.phase is Phase.PLAYING else 0
    return (today(now) - table.day).days > days_allowed


def close(table: Table, now: float) -> None:
    table.phase, table.ended_late = Phase.OVER, table.day is not None and table.day < today(now)


def refuse_if_lapsed(tx: Transaction, table: Table, now: float) -> None:
    if has_lapsed(table, now):
        close(table, now)
        raise Refused(Refusal.DAY_OVER, store.save(tx, table, now))


def table_for(tx: Transaction, request: Request, game: AnyGame) -> Table | None:
    """Yesterday's if they are in the middle of it, or else today's if they have one, open or not."""
    for table in store.private_to(tx, request.user_id):
        if table.kind != game.kind or table.day == today(request.now):
            continue
        if has_lapsed(table, request.now):
            close(table, request.now)
            store.save(tx, table, request.now)
        elif table.moves:
            return table
        else:  # Its buttons still work, but words are for today's.
            table.put_aside = True
            store.save_quietly(tx, table)
    entry = entries.one(tx, ANYWHERE, today(request.now).toordinal(), game.kind, request.user_id)
    return store.by_id(tx, entry.table_id) if entry else None


def enter(tx: Transaction, table: Table, request: Request) -> None:
    """Notes that the person has asked for this table, and in which server."""
    assert table.day
    table.asked_in = request.guild_id or table.asked_in
    for guild_id in {ANYWHERE, request.guild_id or ANYWHERE}:
        entries.add(tx, Entry(guild_id, table.day.toordinal(), table.kind, request.user_id, request.name, table.id))


def in_server(tx: Transaction, request: Request, click: DayClick) -> list[tuple[str, AnyView]]:
    """Each person's name there, and their table. From elsewhere, only one of them may look."""
    guild_id, day, kind = click.guild_id, click.day, click.kind
    if request.guild_id != guild_id and not (guild_id and entries.one(tx, guild_id, day, kind, request.user_id)):
        raise Refused(Refusal.DAY_OVER)
    theirs = (
        (entry.name, store.by_id(tx, entry.table_id))
        for entry in entries.in_server(tx, guild_id, day, kind, MOST_COMPARED)
    )
    return [(name, table.view()) for name, table in theirs if table]
