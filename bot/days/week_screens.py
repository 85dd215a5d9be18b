"""A run of Piles in its week: what it counts for, where its player stands, and what there is to share."""

from bot import text
from bot.clicks import Click
from bot.days.week import RUNS, Progress, WeekRun
from bot.games import buttons
from bot.games.piles import screens
from bot.games.piles.rules import GOAL, LETTERS
from bot.games.piles.screens import PilesView
from bot.i18n import Translator
from bot.screen import GOLD, Button, Heading, Row, Screen, lines


def board(view: PilesView, say: Translator) -> Screen:
    if not isinstance(run := view.mode, WeekRun):
        which = say("Practice: this run doesn't count.")
        if view.open:
            return screens.in_play(view, say, which)
        return screens.result(view, say, [which], [*buttons.on(view, say, buttons.AGAIN), buttons.play_piles(say)])
    late = say("This run is from an earlier week, so it doesn't count.")
    if view.open:
        which = say("Run {number} of your {runs} this week", number=run.progress.runs + 1, runs=RUNS)
        return screens.in_play(view, say, late if run.is_late else which)
    share = [] if run.is_late else buttons.on(view, say, buttons.SHARE)
    return screens.result(
        view, say, [late] if run.is_late else standing(run.progress, say), [_next(run.progress, say), *share]
    )


def standing(progress: Progress, say: Translator) -> list[str]:
    told = [total(progress, say)]
    if progress.place:
        told.append(say("You are number **{place}** in this server.", place=progress.place))
    if progress.next_at:
        told.append(say("Your next run opens {when}.", when=text.moment(progress.next_at)))
    return told


def total(progress: Progress, say: Translator) -> str:
    points = text.whole_points(progress.total, say)
    return say("This week: **{points}** after {number} of {runs} runs.", points=points, number=progress.runs, runs=RUNS)


def no_run_left(progress: Progress, say: Translator, *, in_a_server: bool) -> Screen:
    leaderboard = [Button(say("Leaderboard"), Click("rank-piles-week").id)] if in_a_server else []
    heading = say("🗼 All five runs are played") if progress.runs == RUNS else say("🗼 No more runs today")
    return Screen([Heading(heading), lines(*standing(progress, say)), Row([_next(progress, say), *leaderboard])], GOLD)


def _next(progress: Progress, say: Translator) -> Button:
    if progress.next_at:
        return Button(say("Practice"), Click("open-piles-practice").id, style="primary")
    return Button(say("Next run"), Click("open-piles").id, "🗼", "primary")


def to_share(view: PilesView, say: Translator) -> str:
    run = view.state
    piles = [f"{letter} {pile}{' ⭐' * (pile == GOAL)}" for letter, pile in zip(LETTERS, run.piles, strict=True)]
    heading = say("🗼 Dicejack Piles: {points}", points=text.whole_points(run.score, say))
    return "\n".join([heading, " · ".join(piles), total(view.mode.progress, say)])
