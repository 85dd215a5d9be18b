"""Draws the result of a day's puzzle or a practice, the text to share, and a server's list of solvers."""

import datetime
from collections.abc import Sequence

from msgspec.structs import replace

from bot import text
from bot.clicks import Click
from bot.games import buttons
from bot.games.daily import DAILY, streaks
from bot.games.daily.screens import PLAY, PRACTISE, TO_TODAYS, DailyView, last_hand, practice_note, solution
from bot.games.view import Player
from bot.i18n import Translator
from bot.periods import DAY, midnight
from bot.puzzle.entries import Entry
from bot.screen import GOLD, GREY, Banner, Block, Button, Heading, Row, Screen, SmallPrint, Text, lines

MOST_ROWS = 15  # How many solvers a server's list names.

FIRST_DAY = datetime.date(2026, 1, 1)  # Puzzles are numbered from it, since a date reads differently in each country.


def days_result(view: DailyView, seconds: int, guild_id: int | None, say: Translator, *, is_yesterdays: bool) -> Screen:
    """Returns the board of a finished puzzle that counted: how it was solved, or else its solution.

    `seconds` is how long it took, and `guild_id` is the server whose solvers it has a button for, if any.
    """
    attempt = view.state
    if attempt.solved:
        headline = say.plural("🧩 Solved in {number} try!", "🧩 Solved in {number} tries!", view.number)
        blocks: list[Block] = [
            Banner(headline),
            *_how_it_was_solved(view, "⏱️ " + _time_and_streak(view, seconds, say), say),
        ]
    else:
        blocks = [Heading(say("🧩 No tries left"), large=True), *solution(attempt, say)]
    if is_yesterdays:
        coming = say("That was the puzzle of {date}.", date=text.date(attempt.date))
        next_button = replace(TO_TODAYS, style="primary")
    else:
        coming, next_button = say("Next puzzle: {when}.", when=text.moment(midnight(attempt.date) + DAY)), PRACTISE
    rows = (
        Row([*buttons.on(view, say, buttons.RULES), *who_solved_it(attempt.date, guild_id, say)]),
        Row([*buttons.on(view, say, buttons.SHARE), buttons.to_open(next_button, say)]),
    )
    return Screen([*blocks, SmallPrint(coming), *rows], GOLD if attempt.solved else GREY)


def lapsed(view: DailyView, say: Translator) -> Screen:
    """Returns the board of a puzzle that was still open when its second day ended, with its solution."""
    heading = Heading(say("🧩 This puzzle has closed"), large=True)
    return Screen([heading, *solution(view.state, say), Row([buttons.to_open(PLAY, say)])], GREY)


def practice_result(view: DailyView, say: Translator) -> Screen:
    """Returns the board of a practice that was solved, or that ended to make room for another."""
    another = Row([buttons.to_open(PRACTISE, say)])
    if not view.state.solved:
        return Screen([Text(say("This practice has ended.")), another], GREY)
    heading = Heading(say("🧩 Practice solved!"), large=True)
    blocks = _how_it_was_solved(view, practice_note(view, say), say)
    return Screen([heading, *blocks, Row(buttons.on(view, say, buttons.RULES)), another], GOLD)


def _how_it_was_solved(view: DailyView, below: str, say: Translator) -> list[Block]:
    """Returns the last hand of the winning try, with the text `below` under it."""
    return [lines(*last_hand(view.state, say)), Text(below)]


def to_share(view: DailyView, short_by: Sequence[int], seconds: int, say: Translator) -> str:
    """Returns a day's result as text that spoils nothing: a row for each try says which hands were won, but not how."""
    heading = say("🧩 Dicejack daily puzzle, number {number}", number=(view.state.date - FIRST_DAY).days + 1)
    told = [say("Not solved")]
    if view.state.solved:
        solved = say.plural("Solved in {number} try", "Solved in {number} tries", view.number)
        told = [solved, _time_and_streak(view, seconds, say)]
    hands = view.state.hands
    grid = [
        "✅" * (hands - short)
        + ("❌ " if short else " ")
        + say("Try {number}: won {won} of {hands} hands", number=number, won=hands - short, hands=hands)
        for number, short in enumerate(short_by, 1)
    ]
    return "\n".join([heading, " · ".join(filter(None, told)), *grid])


def in_server(day: datetime.date, entries: Sequence[Entry], say: Translator) -> Screen:
    """Returns the answer to "Who solved it?": a server's solvers of one day's puzzle, and those who only tried."""
    rows = _solvers(entries, say) or [say("Nobody here has solved it yet.")]
    if others := [Player(entry.name) for entry in entries if not entry.tries]:
        rows.append(say("Also tried: {names}", names=text.names(others, say, 2 * text.LINE)))
    how = SmallPrint(say("Fewest tries first, then the quickest."))
    heading = Heading(f"{DAILY.name(say)} · {text.date(day)}")
    return Screen([heading, lines(*rows), how, Row([buttons.to_open(PLAY, say)])], GOLD)


def _solvers(entries: Sequence[Entry], say: Translator) -> list[str]:
    """Returns a numbered line for each of the first `MOST_ROWS` solves, and one that counts the rest."""
    solved = [entry for entry in entries if entry.tries]
    rows = []
    for place, entry in enumerate(solved[:MOST_ROWS], 1):
        figures = text.tries(entry.tries, say), text.time_and_streak(entry.seconds, entry.streak, say)
        rows.append(" · ".join(filter(None, [f"{text.place(place)} **{text.someone(entry.name, say)}**", *figures])))
    if more := len(solved) - len(rows):
        rows.append(say.plural("…and {number} more", "…and {number} more", more))
    return rows


def who_solved_it(day: datetime.date, guild_id: int | None, say: Translator) -> list[Button]:
    """Returns a list with the button that shows a server's solvers of this day, which is empty outside a server."""
    return [Button(say("Who solved it?"), Click("day-daily", guild_id, day.toordinal()).id)] if guild_id else []


def _time_and_streak(view: DailyView, seconds: int, say: Translator) -> str:
    """Returns how long a solve took and the player's streak, in words."""
    return text.time_and_streak(seconds, streaks.present(view.players[0].counts, view.state.date), say)
