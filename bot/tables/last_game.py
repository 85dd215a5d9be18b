"""A person's last games: which a review is about, and the name that they played under."""

from typing import NamedTuple

from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.view import InPrivate
from bot.results import history
from bot.tables import focus, queries, store

LATELY = 5  # Tables, among which the one that a person played at last is looked for.


class Played(NamedTuple):
    game_id: int
    seat: int
    record: str | None = None  # Only if it is stored nowhere but at its table.


def to_review(tx: Transaction, user_id: int, table_id: int | None) -> tuple[int, list[Played]]:
    """That table, or else the one where they last ended a game, with their games there."""
    if table_id:
        table = store.by_id(tx, table_id)
        if table and table.location == InPrivate(user_id):
            focus.touch(tx, user_id, table_id)
    elif not (table_id := _last_table(tx, user_id)):
        raise Refused(Reason.NOTHING_TO_REVIEW)
    else:
        table = store.by_id(tx, table_id)
    if table and table.uncounted and table.location == InPrivate(user_id):
        return table_id, [Played(table.uncounted.game_id, 0, table.uncounted.record)]
    if results := history.at_table(tx, user_id, table_id):
        return table_id, [Played(result.game_id, result.seat) for result in results]
    is_under_way = table and table.open and table.state is not None and table.person(user_id)
    raise Refused(Reason.NOT_OVER_YET if is_under_way else Reason.NOT_YOUR_GAME)


def _last_table(tx: Transaction, user_id: int) -> int | None:
    endings = [(result.game_id, result.table_id) for result in history.newest(tx, user_id, 1)]
    tables = [store.by_id(tx, table_id) for table_id in queries.of_person(tx, user_id, LATELY)]
    for table in filter(None, [*tables, focus.table_of(tx, user_id)]):
        if table.uncounted:
            endings.append((table.uncounted.game_id, table.id))
        elif table.open and (player := table.person(user_id)) and player.left_at:
            endings.append((player.left_at, table.id))
    return max(endings)[1] if endings else None


def name_of(tx: Transaction, user_id: int) -> str:
    """As it was at their last table."""
    tables = (store.by_id(tx, table_id) for table_id in queries.of_person(tx, user_id, 1))
    return next((player.name for table in tables if table and (player := table.person(user_id))), "")
