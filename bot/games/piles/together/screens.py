"""Defines what players see, type and tap in Piles together.

Discord keeps a channel scrolled to its foot. So the news, whose height changes with each die, stands above the grid,
and the rows, the die and the buttons stay where they are on the screen.
"""

from bot import text
from bot.clicks import Click
from bot.games import art, buttons, in_channel
from bot.games.in_channel import AWAITED, AWAY, LEFT, ROLLED, STOOD, TO_COME
from bot.games.moves import GameAction
from bot.games.piles.rules import LETTERS, Rules
from bot.games.piles.screens import ROLL, STAND, letters_over_points, scoring_key
from bot.games.piles.together import news
from bot.games.piles.together.rules import ONTO, Action, Stage, Together
from bot.games.view import View
from bot.i18n import Translator, later
from bot.screen import Block, Button, Divider, Heading, Row, Screen, Text, lines

TogetherView = View[Together, Rules]
MOVES: dict[str, GameAction] = {action.value: action for action in (*ONTO, Action.ROLL, Action.STAND)}
MOVES |= {"stay": Action.STAND, "pass": Action.STAND}
SEEN_AT_A_GLANCE = 6  # With more rows than this, the board also names those who are awaited, beside the buttons.
PLACED, FINISHED = "✅", "🏁"
SIGNS = later(
    "⏳ has yet to move · ✅ has placed the die · 🎲 takes the next · ✋ has stood · 🏁 has no open pile · "
    "💤 missed a move · 🏳️ has left"
)


def in_play(view: TogetherView, say: Translator, typing: bool) -> Screen:
    """Returns the board of a game that is under way. `typing` says whether the bot can read typed words."""
    game, names = view.state, news.short_names(view.players, say)
    told = news.last_die(game, view.players, say) or _how_to_play(view, say, typing)
    told += in_channel.interruptions(view, Action.LEAVE, say)
    return Screen(
        [
            lines(*told),
            Divider(),
            lines(*_grid(view, names, say)),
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


def _how_to_play(view: TogetherView, say: Translator, typing: bool) -> list[str]:
    """Returns the lines that stand in place of news until the first die is placed. Later games have only the aim."""
    aim = say("Get your piles to 21, not over.")
    if view.number > 1:
        return [aim]
    how = say("Tap or type a pile's letter.") if typing else say("Tap a pile's letter.")
    return [aim, how, scoring_key(say)]


def _grid(view: TogetherView, names: list[str], say: Translator) -> list[str]:
    """Returns the piles' letters, and then a row for each seat in order: its piles, their points, a sign and a name."""
    game = view.state
    scores = text.column(["–" if seat in game.left else str(run.score) for seat, run in enumerate(game.runs)])
    rows = [
        f"{art.piles(run.piles)} {scores[seat]} {_sign(view, seat)} {names[seat]}" for seat, run in enumerate(game.runs)
    ]
    return [letters_over_points(say), *rows]


def _sign(view: TogetherView, seat: int) -> str:
    """Returns the emoji that says whether a seat is awaited and, if it is out of the game, why."""
    run = view.state.runs[seat]
    if seat in view.state.left:
        return LEFT
    if run.over:
        return STOOD if run.stood else FINISHED
    if view.players[seat].away:
        return AWAY
    if seat in view.state.waiting:
        return AWAITED if seat in view.awaited else TO_COME
    return PLACED if view.state.stage is Stage.WHICH_PILE else ROLLED


def _question(view: TogetherView, names: list[str], say: Translator) -> list[Block]:
    """Returns the one question that the board asks, with the die if there is one, whom it is for, and the clock."""
    awaited = text.as_many_as_fit([names[seat] for seat in view.awaited], say, text.LINE - art.WIDTH)
    clock = in_channel.clock(view, say)
    if view.state.stage is Stage.ROLL_OR_STAND:
        whom = Text(say("⏳ **{name}**: standing ends your game.", name=awaited))
        return [Heading(say("Roll or stand?"), large=True), whom, clock]
    face = view.state.dice[-1]
    heading = Heading(say("{die} Add {face} to a pile", die=art.dice([face]), face=face), large=True)
    return [heading, *([Text(f"{AWAITED} {awaited}")] if len(names) > SEEN_AT_A_GLANCE else []), clock]
