"""Share: a finished puzzle or run, for a channel or to copy."""

from bot import text
from bot.days import puzzle_screens, week_screens
from bot.days.puzzle import Day
from bot.days.week import WeekRun
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import buttons
from bot.games.view import AnyView, InPrivate
from bot.i18n import Translator
from bot.screen import Note, Row, Screen, plain
from bot.tables import focus, queries, store
from bot.tables.request import Request

LATELY = 20  # Tables, among which a typed `share` looks.


def to_share(tx: Transaction, request: Request) -> AnyView:
    """The one that was clicked. For a word, the one that was last touched, or else the latest."""
    touched, latest = focus.table_of(tx, request.user_id), queries.of_person(tx, request.user_id, LATELY)
    for table_id in [request.click.subject] if request.click else [*([touched.id] if touched else []), *latest]:
        table = store.by_id(tx, table_id)
        if not table or table.open or table.location != InPrivate(request.user_id):
            continue
        if isinstance(table.mode, Day) or (isinstance(table.mode, WeekRun) and not table.mode.is_late):
            focus.touch(tx, request.user_id, table.id)
            return table.view()
    raise Refused(Reason.NOTHING_TO_SHARE)


def to_copy(view: AnyView, say: Translator) -> Screen:
    """Nothing but the text, since a phone copies a whole message."""
    return plain(_text(view, say))


def shared(view: AnyView, name: str, say: Translator, guild_id: int | None) -> Screen:
    solvers = puzzle_screens.who_solved_it(view.mode, guild_id, say) if isinstance(view.mode, Day) else []
    post = Note(f"**{text.someone(name, say)}**\n{_text(view, say)}")
    return Screen([post, Row([*buttons.to_play(say, view.kind), *solvers])])


def _text(view: AnyView, say: Translator) -> str:
    return puzzle_screens.to_share(view, say) if isinstance(view.mode, Day) else week_screens.to_share(view, say)
