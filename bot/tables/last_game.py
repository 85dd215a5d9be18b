"""Finds a person's last games: those that a review is about, and the name that they played under."""

from typing import NamedTuple

from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.view import InPrivate
from bot.results import history
from bot.tables import focus, queries, store
from bot.tables.request import Request
from bot.tables.table import Table

LATELY = 5  # The table where a person last played is looked for among this many of their latest.


class Played(NamedTuple):
    """Names a finished game, and a person's seat in it."""

    game_id: int
    seat: int
    ended: float
    record: str | None = None  # The game's record, if that is stored nowhere but at its table.


def open_review(tx: Transaction, request: Request, table_id: int | None) -> tuple[int, list[Played]]:
    """Returns a table's id and a person's finished games there, or raises `Refused` if they have none.

    With no `table_id`, it takes the table where they last ended a game. A click that names a private table
    also saves that table as the one that their next typed word is meant for.
    """
    table_id = table_id or _last_table_id(tx, request.user_id)
    if not table_id:
        raise Refused(Reason.NOTHING_TO_REVIEW)
    table = store.by_id(tx, table_id)
    if table and request.click:
        focus.touch(tx, request, table)
    return table_id, _games_at(tx, request.user_id, table_id, table)


def _games_at(tx: Transaction, user_id: int, table_id: int, table: Table | None) -> list[Played]:
    """Returns a person's finished games at a table, which may itself be gone. Raises `Refused` if there are none."""
    if table and (game := table.uncounted) and table.location == InPrivate(user_id):
        return [Played(game.game_id, 0, store.time_of(game.game_id), game.record)]
    if results := history.at_table(tx, user_id, table_id):
        return [Played(result.game_id, result.seat, result.ended) for result in results]
    is_under_way = table and table.open and table.state is not None and table.has_seated(table.person(user_id))
    raise Refused(Reason.NOT_OVER_YET if is_under_way else Reason.NOT_YOUR_GAME)


def _last_table_id(tx: Transaction, user_id: int) -> int | None:
    """Returns the id of the table where a person last finished a game, a practice included, or left one under way."""
    # Each ending is an id that was made when it happened, with its table's id. Ids rise with time.
    endings = [(result.game_id, result.table_id) for result in history.newest(tx, user_id, 1)]
    tables = [store.by_id(tx, table_id) for table_id in queries.of_person(tx, user_id, LATELY)]
    for table in filter(None, [*tables, focus.table_of(tx, user_id)]):
        player = table.person(user_id)
        if table.uncounted:
            endings.append((table.uncounted.game_id, table.id))
        elif table.open and player and player.left_at:
            endings.append((player.left_at, table.id))
    return max(endings)[1] if endings else None


def name_of(tx: Transaction, user_id: int) -> str:
    """Returns the name that a person had at their latest table, or "" if they have none."""
    table = store.last_of(tx, user_id)
    player = table.person(user_id) if table else None
    return player.name if player else ""
