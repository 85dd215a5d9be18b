"""Finds the result that someone wants to share, and draws it for a channel or to copy. Its mode supplies the text."""

from bot import text
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.view import InPrivate
from bot.i18n import Translator
from bot.screen import Note, Row, Screen, plain
from bot.tables import focus, queries, store
from bot.tables.opening import Setup
from bot.tables.request import Request
from bot.tables.table import Table
from bot.tables.view import TableView

LATELY = 20  # A typed `share` looks among this many of the person's latest tables.


def share(tx: Transaction, request: Request) -> TableView:
    """Returns the finished table that a person wants to share, or raises `Refused` if they have none.

    A click also saves that table as the one that their next typed word, such as `again`, is meant for.
    """
    table = _table_to_share(tx, request)
    if not table:
        raise Refused(Reason.NOTHING_TO_SHARE)
    if request.click:
        focus.touch(tx, request, table)
    return table.view()


def _table_to_share(tx: Transaction, request: Request) -> Table | None:
    """Returns the table that was clicked or, for a word, the last touched or else the latest, if it can be shared."""
    if request.click:
        table_ids = [request.click.subject]
    else:
        touched = focus.table_of(tx, request.user_id)
        table_ids = [*([touched.id] if touched else []), *queries.of_person(tx, request.user_id, LATELY)]
    for table in filter(None, (store.by_id(tx, table_id) for table_id in table_ids)):
        is_theirs = table.location == InPrivate(request.user_id)
        if is_theirs and not table.open and table.mode.can_be_shared:
            return table
    return None


def setup_on_the_same_draws(tx: Transaction, table_id: int) -> Setup:
    """Returns the setup of a table with the seed of a shared one. Raises `Refused` if that is gone, or not over."""
    shared = store.by_id(tx, table_id)
    if not shared:
        raise Refused(Reason.SHARED_RUN_IS_GONE)
    is_a_result = not shared.open and shared.mode.can_be_shared  # An open table's seed is a secret.
    if not (same := shared.mode.on_the_same_draws(shared) if is_a_result else None):
        raise Refused(Reason.UNKNOWN_BUTTON)
    return Setup(same.game, mode=same.mode, seed=shared.seed)


def to_copy(view: TableView, say: Translator) -> Screen:
    """Returns a result as a message with nothing but its text, since a phone copies a whole message."""
    return plain(view.mode.text_to_share(view, say))


def to_post(view: TableView, name: str, say: Translator, guild_id: int | None) -> Screen:
    """Returns a result for a channel: under its player's name, with buttons for others to play that game."""
    post = Note(f"**{text.someone(name, say)}**\n{view.mode.text_to_share(view, say)}")
    return Screen([post, Row(view.mode.buttons_to_share(view, guild_id, say))])
