"""Draws a run of Piles in its week: what it counts for, where its player stands, and what there is to share."""

from bot import text
from bot.games import buttons
from bot.games.piles import PILES, screens
from bot.games.piles.rules import GOAL, LETTERS
from bot.games.piles.screens import PLAY, PRACTISE, PilesView
from bot.i18n import Translator, later
from bot.periods import Period
from bot.piles.week import RUNS, Progress
from bot.results.leaderboards import Page
from bot.screen import GOLD, Button, Heading, Row, Screen, lines

NEXT_RUN = Button(later("Next run"), PLAY.target, "🗼", "primary")


def week_run(view: PilesView, progress: Progress, say: Translator) -> Screen:
    """Returns the board of a run that counts. Its result says how the week stands, and has Share."""
    if view.open:
        which = say("Run {number} of your {runs} this week", number=progress.runs + 1, runs=RUNS)
        return screens.in_play(view, say, which)
    next_row = [_next_button(progress, say), *buttons.on(view, say, buttons.SHARE)]
    return screens.result(view, say, _standing(progress, say), next_row)


def late_run(view: PilesView, progress: Progress, say: Translator) -> Screen:
    """Returns the board of a run whose week ended before it did."""
    late = say("This run is from an earlier week, so it doesn't count.")
    if view.open:
        return screens.in_play(view, say, late)
    return screens.result(view, say, [late], [_next_button(progress, say)])


def practice_run(view: PilesView, say: Translator) -> Screen:
    """Returns the board of a practice run. Its result offers another, or a run that counts."""
    which = say("Practice: this run doesn't count.")
    if view.open:
        return screens.in_play(view, say, which)
    return screens.result(view, say, [which], [*buttons.on(view, say, buttons.AGAIN), buttons.to_open(PLAY, say)])


def no_run_left(progress: Progress, say: Translator, *, in_a_server: bool) -> Screen:
    """Returns the answer for someone with no run open: how their week stands, and a button to practise."""
    leaderboard = [Button(say("Leaderboard"), Page(PILES.kind, Period.WEEK).click.id)] if in_a_server else []
    heading = say("🗼 All five runs are played") if progress.runs == RUNS else say("🗼 No more runs today")
    row = Row([_next_button(progress, say), *leaderboard])
    return Screen([Heading(heading), lines(*_standing(progress, say)), row], GOLD)


def to_share(view: PilesView, progress: Progress, say: Translator) -> str:
    """Returns a finished run as three lines to post or copy: its score, its piles, and the week's total."""
    run = view.state
    piles = [f"{letter} {pile}{' ⭐' * (pile == GOAL)}" for letter, pile in zip(LETTERS, run.piles, strict=True)]
    heading = say("🗼 Dicejack Piles: {points}", points=text.whole_points(run.score, say))
    return "\n".join([heading, " · ".join(piles), total(progress, say)])


def total(progress: Progress, say: Translator) -> str:
    """Returns the sentence that gives the week's points so far, and how many runs they came from."""
    points = text.whole_points(progress.total, say)
    return say("This week: **{points}** after {number} of {runs} runs.", points=points, number=progress.runs, runs=RUNS)


def _standing(progress: Progress, say: Translator) -> list[str]:
    """Returns lines with the week's total, the person's place if they have one, and when their next run opens."""
    told = [total(progress, say)]
    if progress.place:
        told.append(say("You are number **{place}** in this server.", place=progress.place))
    if progress.next_at:
        told.append(say("Your next run opens {when}.", when=text.moment(progress.next_at)))
    return told


def _next_button(progress: Progress, say: Translator) -> Button:
    """Returns the Next run button, or Practice if no run is open."""
    return buttons.to_open(PRACTISE if progress.next_at else NEXT_RUN, say)
