"""Draws a run of Piles in its week: what it counts for, where its player stands, and what there is to share."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot import text
from bot.games import buttons
from bot.games.piles import PILES, screens
from bot.games.piles.rules import GOAL, LETTERS, RUNS_A_WEEK, RUNS_THAT_COUNT
from bot.games.piles.screens import PLAY, PRACTISE, PilesView
from bot.i18n import Translator, later
from bot.periods import Period
from bot.piles.day_scores import Day
from bot.piles.week import Progress
from bot.results.leaderboard_screens import week_ends
from bot.results.leaderboards import Page
from bot.screen import GOLD, GREY, Block, Button, Heading, Row, Screen, SmallPrint, Text, lines

NEXT_RUN = Button(later("Next run"), PLAY.target, "🗼", "primary")
SAME_DICE = Button(later("Play these dice"), "piles-same-dice", "🎲", "primary")


def week_run(view: PilesView, progress: Progress, ends_at: float, say: Translator) -> Screen:
    """Returns the board of a run that counts. Its result says how the week stands and when it ends, and has Share."""
    if view.open:
        which = say("Run {number} of {runs} this week", number=progress.runs + 1, runs=RUNS_A_WEEK)
        return screens.in_play(view, say, which)
    next_row = [_next_button(progress, say)]
    standing = [*_sum(progress, say), *view.about_the_server, *_off_the_leaderboards(progress, say)]
    return screens.result(view, say, standing, next_row, _what_comes(progress, ends_at, say), can_be_shared=True)


def dropped_run(say: Translator) -> Screen:
    """Returns the board of a run whose week ended before it did."""
    why = Text(say("This run's week ended before it did, so it doesn't count."))
    return Screen([why, Row([buttons.to_open(NEXT_RUN, say)])], GREY)


def practice_run(view: PilesView, say: Translator, *, had_a_hint: bool) -> Screen:
    """Returns the board of a practice run. Its result offers another, or a run that counts."""
    which = say("Practice: this run doesn't count.")
    if view.open:
        return screens.in_play(view, say, which if view.is_fresh else say("Practice"))
    if not view.state.over:
        return replaced_practice(say)
    for_the_week = buttons.to_open(replace(PLAY, style="secondary"), say)
    next_row = [*buttons.on(view, say, buttons.AGAIN), for_the_week]
    return screens.result(view, say, [which], next_row, had_a_hint=had_a_hint)


def replaced_practice(say: Translator) -> Screen:
    """Returns the board of a practice that ended to make room for a run on shared dice."""
    return Screen([Text(say("This practice has ended.")), Row([buttons.to_open(PRACTISE, say)])], GREY)


def no_run_left(
    progress: Progress, ends_at: float, about_the_server: Sequence[str], say: Translator, *, in_a_server: bool
) -> Screen:
    """Returns the answer for someone with no run open: how their week stands, and a button to practise."""
    leaderboard = [Button(say("Leaderboard"), Page(PILES.kind, Period.WEEK).click.id)] if in_a_server else []
    heading = (
        say("🗼 This week's runs are all played") if progress.runs >= RUNS_A_WEEK else say("🗼 No more runs today")
    )
    standing = lines(*_sum(progress, say), *about_the_server, *_off_the_leaderboards(progress, say))
    row = Row([_next_button(progress, say), *leaderboard])
    return Screen([Heading(heading), standing, SmallPrint(_what_comes(progress, ends_at, say)), row], GOLD)


def to_share(view: PilesView, last_line: str, say: Translator) -> str:
    """Returns a finished run as three lines to post or copy: its score, its piles, and `last_line`."""
    run = view.state
    piles = [f"{letter} {pile}{' ⭐' * (pile == GOAL)}" for letter, pile in zip(LETTERS, run.piles, strict=True)]
    heading = say("🗼 Dicejack Piles: {points}", points=text.whole_points(run.score, say))
    return "\n".join([heading, " · ".join(piles), last_line])


def buttons_to_share(view: PilesView, say: Translator) -> list[Button]:
    """Returns the buttons under a shared run: one to play its dice, and one for a run of one's own."""
    return [buttons.to_open(SAME_DICE, say, mark=view.id), buttons.to_open(replace(PLAY, style="secondary"), say)]


def total(progress: Progress, say: Translator) -> str:
    """Returns the sentence that gives the week's points so far, and how many runs have been played."""
    return say(
        "Week: **{points}**, {number} of {runs} runs",
        points=text.whole_points(progress.total, say),
        number=progress.runs,
        runs=RUNS_A_WEEK,
    )


def yesterdays_runs(day: Day, say: Translator) -> list[Block]:
    """Returns each player's best run of a day: a line for those with the top score, and one for the rest."""
    rows = list(day.best.values())
    top, rest = list[str](), list[str]()
    for row in rows:
        name, score, mark = text.someone(row.name, say), row.scores[0], "\u00a0💎" * row.is_flawless
        if score == rows[0].scores[0]:
            top.append(f"**{name}**{mark}")
        else:
            rest.append(f"{name}\u00a0{score}{mark}")
    if day.more:
        rest.append(say.plural("…and {number} more", "…and {number} more", day.more))
    best = f"🥇 {text.whole_points(rows[0].scores[0], say)} · {', '.join(top)}"
    key = [SmallPrint(say("💎 Flawless: the best choice every time."))] if any(row.is_flawless for row in rows) else []
    return [lines(*filter(None, [best, " · ".join(rest)])), *key]


def _sum(progress: Progress, say: Translator) -> list[str]:
    """Returns lines with the week's total, the runs that it adds up, and any that do not count."""
    told = [total(progress, say)]
    counted, not_counted = progress.scores[:RUNS_THAT_COUNT], progress.scores[RUNS_THAT_COUNT:]
    if len(counted) > 1:
        told.append(say("Counted: {scores}", scores=" + ".join(map(str, counted))))
    if not_counted:
        told.append(say("Not counted: {scores}", scores=", ".join(map(str, not_counted))))
    return told


def _off_the_leaderboards(progress: Progress, say: Translator) -> list[str]:
    """Returns a line that says how to get onto a leaderboard, or none if the week is on one."""
    if progress.is_on_a_leaderboard:
        return []
    return [say("Your week is on no leaderboard. To enter it, use `/piles` in a server that has me.")]


def _what_comes(progress: Progress, ends_at: float, say: Translator) -> str:
    """Returns the small print on which runs count, when the next one opens, and when the week ends."""
    told = [say("Your best five runs count.")]
    if progress.next_at and progress.next_at < ends_at:
        told.append(say("Next run: {when}.", when=text.moment(progress.next_at)))
    return " ".join([*told, week_ends(ends_at, say)])


def _next_button(progress: Progress, say: Translator) -> Button:
    """Returns the Next run button, or Practice if no run is open."""
    return buttons.to_open(PRACTISE if progress.next_at else NEXT_RUN, say)
