"""A day's result, to read and to pass on, and how a server did."""

import datetime
from collections.abc import Sequence
from datetime import date

from bot import text
from bot.clicks import Click
from bot.days.entries import Entry
from bot.days.puzzle import Day
from bot.games import GAMES, buttons
from bot.games.daily.screens import DailyView, last_hand, practice_note, solution, verdicts
from bot.games.view import Player
from bot.i18n import Translator
from bot.periods import midnight
from bot.screen import GOLD, GREY, Block, Button, Heading, Row, Screen, SmallPrint, Text, lines

MOST_ROWS = 15

FIRST_DAY = datetime.date(2026, 1, 1)  # Puzzles are numbered from it, since a date reads differently in each country.


def to_share(view: DailyView, say: Translator) -> str:
    """The result, in a form that spoils nothing."""
    day: Day = view.mode
    heading = say("🧩 Dicejack daily puzzle, number {number}", number=(day.date - FIRST_DAY).days + 1)
    told = [say("Not solved")]
    if day.solved:
        solved = say.plural("Solved in {number} try", "Solved in {number} tries", view.number)
        told = [solved, _time_and_streak(view, day, say)]
    hands = view.state.hands  # A row for each try says which hands were won, and nothing of how.
    grid = [
        "✅" * (hands - short)
        + ("❌ " if short else " ")
        + say("Try {number}: won {won} of {hands} hands", number=number, won=hands - short, hands=hands)
        for number, short in enumerate(day.short_by, 1)
    ]
    return "\n".join([heading, " · ".join(filter(None, told)), *grid])


def in_server(kind: str, day: date, entries: Sequence[Entry], say: Translator) -> Screen:
    rows = solvers(entries, MOST_ROWS, say) or [say("Nobody here has solved it yet.")]
    if others := [Player(entry.name) for entry in entries if not entry.tries]:
        rows.append(say("Also tried: {names}", names=text.names(others, say, 2 * text.LINE)))
    how = SmallPrint(say("Fewest tries first, then the quickest."))
    heading = Heading(f"{GAMES[kind].name(say)} · {text.date(day)}")
    return Screen([heading, lines(*rows), how, Row([buttons.todays_puzzle(say)])], GOLD)


def solvers(entries: Sequence[Entry], most: int, say: Translator) -> list[str]:
    """`entries` has the best first."""
    solved = [entry for entry in entries if entry.tries]
    rows = []
    for place, entry in enumerate(solved[:most], 1):
        figures = text.tries(entry.tries, say), text.time_and_streak(entry.seconds, entry.streak, say)
        rows.append(" · ".join(filter(None, [f"{text.place(place)} **{text.someone(entry.name, say)}**", *figures])))
    if more := len(solved) - len(rows):
        rows.append(say.plural("…and {number} more", "…and {number} more", more))
    return rows


def result(view: DailyView, say: Translator) -> Screen:
    attempt, day = view.state, view.mode if isinstance(view.mode, Day) else None
    blocks: list[Block]
    if attempt.solved:
        headline = say.plural("🧩 Solved in {number} try!", "🧩 Solved in {number} tries!", view.number)
        headline = headline if day else say("🧩 Practice solved!")
        figures = _time_and_streak(view, day, say) if day else practice_note(view, say)
        blocks = [lines(*verdicts(attempt, say), *last_hand(attempt, say)), *([Text(figures)] if figures else [])]
    elif day:
        headline, blocks = say("🧩 No tries left"), solution(attempt, say)
    else:
        return Screen([Text(say("This practice has ended.")), Row([buttons.practice(say)])], GREY)
    others, last_row = [], [buttons.practice(say)]
    if day:
        coming = say("The next puzzle comes {when}.", when=text.moment(midnight(attempt.date) + 86_400))
        blocks.append(
            SmallPrint(say("That was yesterday's puzzle. Today's is ready.") if day.is_yesterdays else coming)
        )
        last_row = [buttons.todays_puzzle(say)] if day.is_yesterdays else last_row
        others, last_row = who_solved_it(day, day.asked_in, say), [*buttons.on(view, say, buttons.SHARE), *last_row]
    rows = Row([*buttons.on(view, say, buttons.RULES), *others]), Row(last_row)
    return Screen([Heading(headline, large=True), *blocks, *rows], GOLD if attempt.solved else GREY)


def who_solved_it(day: Day, guild_id: int | None, say: Translator) -> list[Button]:
    return [Button(say("Who solved it?"), Click("day-daily", guild_id, day.date.toordinal()).id)] if guild_id else []


def _time_and_streak(view: DailyView, day: Day, say: Translator) -> str:
    return text.time_and_streak(day.seconds, view.players[0].counts.get("streak", 0), say)
