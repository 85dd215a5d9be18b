"""Defines what players see, type and tap in Piles together.

Discord keeps a channel scrolled to its foot. So the news, whose height changes with each die, stands above the grid,
and the rows, the die and the buttons stay where they are on the screen.
"""

from bot import text
from bot.clicks import Click
from bot.games import art, buttons
from bot.games.moves import GameAction
from bot.games.piles.rules import GOAL, LETTERS, POINTS, Rules, may_stand
from bot.games.piles.screens import ROLL, STAND
from bot.games.piles.together import news
from bot.games.piles.together.rules import ONTO, Action, Stage, Together
from bot.games.view import View, departure
from bot.i18n import Translator, later
from bot.screen import Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines

TogetherView = View[Together, Rules]
MOVES: dict[str, GameAction] = {action.value: action for action in (*ONTO, Action.ROLL, Action.STAND)}
MOVES |= {"stay": Action.STAND, "pass": Action.STAND}
SEEN_AT_A_GLANCE = 6  # With more rows than this, the board also names those who are awaited, beside the buttons.
AWAITED, MOVED, STOOD, FINISHED, AWAY, LEFT = "⏳", "✅", "✋", "🏁", "💤", "🏳️"
SIGNS = later("⏳ has yet to move · ✅ is ready · ✋ has stood · 🏁 has no open pile · 💤 missed a move · 🏳️ has left")


def in_play(view: TogetherView, say: Translator, typing: bool) -> Screen:
    """Returns the board of a game that is under way. `typing` says whether the bot can read typed words."""
    game, names = view.state, news.short_names(view.players, say)
    told = news.last_die(game, view.players, say) or _how_to_play(say, typing)
    told += [departure(view, view.players[move.seat], say) for move in view.latest if move.action == Action.LEAVE]
    if away := [names[seat] for seat in game.still_in if view.players[seat].away]:
        told.append(say("💤 I move for {names} until they tap.", names=news.list_of(away, say)))
    return Screen(
        [
            lines(*told),
            Divider(),
            lines(*_grid(view, names)),
            Divider(),
            *_question(view, names, say),
            Row(_pile_buttons(view) if game.stage is Stage.WHICH_PILE else buttons.on(view, say, ROLL, STAND)),
            Row(buttons.on(view, say, buttons.RULES, *buttons.my_place_in_a_match(view), buttons.WALK_OUT)),
        ]
    )


def _pile_buttons(view: TogetherView) -> list[Button]:
    """Returns a button for each pile. Everyone shares them, so none can show a total or that its pile is closed."""
    ids = [Click(action, view.id, view.step).id for action in ONTO]
    return [Button(letter, click, style="primary") for letter, click in zip(LETTERS, ids, strict=True)]


def _how_to_play(say: Translator, typing: bool) -> list[str]:
    """Returns the lines that stand in place of news until the first die has been placed."""
    worth = " · ".join(
        f"{art.piles([total])}\u00a0{text.whole_points(points, say) if total == GOAL else points}"
        for total, points in POINTS.items()
    )
    how = say("Tap or type a pile's letter.") if typing else say("Tap a pile's letter.")
    return [say("Get your piles to 21, not over."), how, worth]


def _grid(view: TogetherView, names: list[str]) -> list[str]:
    """Returns the piles' letters, and then a row for each seat in order: its piles, a sign, its name and any score.

    A score is shown once every pile has 18 or more, when it is what standing would keep.
    """
    rows = [art.piles(LETTERS.lower())]
    for seat, name in enumerate(names):
        run = view.state.runs[seat]
        has_a_score = may_stand(run.piles) and seat not in view.state.left
        rows.append(f"{art.piles(run.piles)} {_sign(view, seat)} {name}" + (f" · {run.score}" if has_a_score else ""))
    return rows


def _sign(view: TogetherView, seat: int) -> str:
    """Returns the emoji that says whether a seat is awaited and, if it is out of the game, why."""
    run = view.state.runs[seat]
    if seat in view.state.left:
        return LEFT
    if run.over:
        return STOOD if run.stood else FINISHED
    if view.players[seat].away:
        return AWAY
    return AWAITED if seat in view.awaited else MOVED


def _question(view: TogetherView, names: list[str], say: Translator) -> list[Block]:
    """Returns the one question that the board asks, with the die if there is one, whom it is for, and the clock."""
    awaited = text.as_many_as_fit([names[seat] for seat in view.awaited], say, text.LINE - art.WIDTH)
    whom = Text(f"{AWAITED} {awaited}")
    allowed, when = text.duration(view.seconds, say), text.moment(view.deadline)
    clock = say("{allowed} a move, ending {when}", allowed=allowed, when=when)
    if view.state.stage is Stage.ROLL_OR_STAND:
        what_it_means = say("Stand ends your game, with its points.")
        return [Heading(say("Roll or stand?"), large=True), whom, SmallPrint(f"{what_it_means}\n{clock}")]
    face = view.state.dice[-1]
    heading = Heading(say("{die} Add {face} to a pile", die=art.dice([face]), face=face), large=True)
    return [heading, *([whom] if len(names) > SEEN_AT_A_GLANCE else []), SmallPrint(clock)]
