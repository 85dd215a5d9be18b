"""A day's result, to pass on, and how a server did."""

from collections.abc import Sequence
from datetime import date

from bot import text
from bot.games import GAMES, buttons
from bot.games.view import AnyView, Player
from bot.i18n import Translator
from bot.screen import GOLD, Heading, Note, Row, Screen, SmallPrint, lines, plain
from bot.screens.matches import MEDALS
from bot.storage.entries import Entry

MOST_ROWS = 15


def to_copy(view: AnyView, say: Translator) -> Screen:
    """Nothing but the text, since a phone copies a whole message."""
    return plain(_result(view, say))


def shared(view: AnyView, name: str, say: Translator, guild_id: int | None) -> Screen:
    post = Note(f"**{text.someone(name, say)}**\n{_result(view, say)}")
    return Screen([post, Row([buttons.todays_puzzle(say), *buttons.others(view, say, guild_id)])])


def _result(view: AnyView, say: Translator) -> str:
    daily = GAMES[view.kind].daily
    assert daily
    return daily.share(view, say)


def in_server(kind: str, day: date, entries: Sequence[Entry], say: Translator) -> Screen:
    rows = solvers(entries, MOST_ROWS, say) or [say("Nobody here has solved it yet.")]
    if others := [Player(entry.name) for entry in entries if not entry.tries]:
        rows.append(say("Also tried: {names}", names=text.names(others, say, 2 * text.LINE)))
    how = SmallPrint(say("By tries, then time. 🔥 is days in a row."))
    heading = Heading(f"{GAMES[kind].name(say)} · {text.date(day)}")
    return Screen([heading, lines(*rows), how, Row([buttons.todays_puzzle(say)])], GOLD)


def solvers(entries: Sequence[Entry], most: int, say: Translator) -> list[str]:
    """`entries` has the best first."""
    solved = [entry for entry in entries if entry.tries]
    rows = []
    for place, entry in enumerate(solved[:most], 1):
        mark, name = MEDALS.get(place, f"`{place}`"), text.someone(entry.name, say, 100)
        row = f"{mark} **{name}** · {text.tries(entry.tries, say)} · {text.time_and_streak(entry.seconds, 0, say)}"
        rows.append(f"{row} 🔥{entry.streak}" if entry.streak > 1 else row)
    if more := len(solved) - len(rows):
        rows.append(say.plural("…and {number} more", "…and {number} more", more))
    return rows
