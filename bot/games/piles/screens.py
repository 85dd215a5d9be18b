"""Defines what players see, type and tap in Piles. The terminal game shares its sentences."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot import text
from bot.clicks import Click
from bot.games import art, buttons
from bot.games.moves import GameAction
from bot.games.piles import odds
from bot.games.piles.rules import GOAL, LETTERS, ONTO, POINTS, Action, Rules, Run, may_stand
from bot.games.view import View
from bot.i18n import Translator, later
from bot.screen import GOLD, GREY, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines

PilesView = View[Run, Rules]
MOVES: dict[str, GameAction] = {"roll": Action.ROLL, "stand": Action.STAND, "stay": Action.STAND}
MOVES |= {action.value: action for action in ONTO}
ROLL = Button(later("Roll"), Action.ROLL, "🎲", "primary")
# Translators: A button in Piles. It ends the run, and keeps the points.
STAND = Button(later("Stand"), Action.STAND, "✋")
PLAY = Button(later("Play Piles"), "open-piles", "🗼", "primary")
PLAY_TOGETHER = Button(later("Piles together"), "open-piles-together", "👥", "primary")
PRACTISE = Button(later("Practice"), "open-piles-practice", style="primary")
SCORING = later("Points for a pile: 21→5, 20→3, 19→2, 18→1, any other total 0.")
SLIGHT = 0.05  # The cost in points below which it would read as 0.0.


def in_play(view: PilesView, say: Translator, which: str = "") -> Screen:
    """Returns the board of a run in play. `which` is a line of small print that says what the run counts for."""
    run = view.state
    if run.die:
        heading = say("You rolled {die}", die=art.dice([run.die]))
        question = say("**Put it on a pile.** Get each pile to 21, but not over.")
        moves = [_pile_button(view, pile) for pile in run.open]
    else:
        heading = say("You have {points}", points=text.whole_points(run.score, say))
        question = say("**Stand** to end with that, or **roll** one more die. It must go on a pile that is under 21.")
        moves = buttons.on(view, say, ROLL, STAND)
    hint = [buttons.HINT] if view.options.hints else []
    return Screen(
        [
            Heading(heading, large=True),
            lines(*([] if run.die and may_stand(run.piles) else news(run, say)), *piles(run, say)),
            Divider(),
            Text(question),
            SmallPrint("\n".join(filter(None, [say(SCORING), which]))),
            Row(moves),
            Row(buttons.on(view, say, *hint, buttons.RULES, buttons.QUIT)),
        ]
    )


def _pile_button(view: PilesView, pile: int) -> Button:
    """Returns the button that puts the die on a pile. It shows the total that would make, in red if over 21."""
    total, click = view.state.piles[pile] + (view.state.die or 0), Click(ONTO[pile], view.id, view.step)
    return Button(f"{LETTERS[pile]} → {total}", click.id, style="danger" if total > GOAL else "primary")


def result(
    view: PilesView, say: Translator, standing: Sequence[str], next_row: Sequence[Button], small_print: str = ""
) -> Screen:
    """Returns the board of a finished run, which is gold if it scored what best play expects or more.

    `standing` has the lines that say what the run counts for, and `next_row` has the buttons that lead on.
    """
    run = view.state
    together = [buttons.to_open(replace(PLAY_TOGETHER, style="secondary"), say)] if view.is_in_a_server else []
    ending = [say("You stood, which ends the run.")] if run.stood else news(run, say)
    each_piles_points = " + ".join(str(POINTS.get(total, 0)) for total in run.piles)
    return Screen(
        [
            Heading(say("You scored {points}", points=text.whole_points(run.score, say)), large=True),
            lines(*ending, art.piles(LETTERS.lower()), f"{art.piles(run.piles)} {each_piles_points}", lesson(run, say)),
            Divider(),
            lines(*standing),
            *([SmallPrint(small_print)] if small_print else []),
            Row(buttons.on(view, say, buttons.REVIEW, buttons.RULES)),
            Row(next_row),
            Row(together),
        ],
        GOLD if run.score >= round(odds.expected(run.dealt)) else GREY,
    )


def piles(run: Run, say: Translator) -> list[str]:
    """Returns a line for each pile, with its letter, its total and what it is worth."""
    return [f"`{letter}` **{total}**{_worth(total, say)}" for letter, total in zip(LETTERS, run.piles, strict=True)]


def _worth(total: int, say: Translator) -> str:
    """Returns the end of a pile's line: its points, or that it is over 21. It is empty for a pile under 18."""
    if total > GOAL:
        return " · 💥 " + say("over 21")
    points = text.whole_points(POINTS.get(total, 0), say)
    return f" · ⭐ {points}" if total == GOAL else f" · {points}" if total in POINTS else ""


def news(run: Run, say: Translator) -> list[str]:
    """Returns lines that say where the player put their last die, and which dice then went on the only open pile.

    Before any die has been placed, they say how the piles start.
    """
    told = [] if run.placed else [say("Each pile starts at 10 plus a die.")]
    unasked: list[int] = []
    for number in reversed(range(len(run.placed))):
        placed, before = run.placed[number], Run(run.dealt, run.placed[:number])
        if len(before.open) > 1:
            told.append(say("You put {die} on pile {pile}.", die=art.dice([placed.die]), pile=LETTERS[placed.pile]))
            break
        unasked.insert(0, placed.die)
        if before.piles[placed.pile] >= min(POINTS):  # The player chose to roll this die, so the news starts here.
            break
    if unasked:
        last = LETTERS[run.placed[-1].pile]
        told.append(say("Pile {pile} was the only one left, so {dice} went on it.", pile=last, dice=art.dice(unasked)))
    return told


def lesson(run: Run, say: Translator) -> str:
    """Returns the line that names a finished run's costliest mistake, or says that it had none."""
    if not (mistake := odds.costliest(run)):
        return say("💎 Flawless: you made the best choice every time.")
    return f"💡 {decision(mistake.position, mistake.made, say)}. {better(mistake.best, mistake.cost, say)}"


def decision(position: Run, action: str, say: Translator) -> str:
    """Returns the words that describe one move and the piles before it, with no full stop."""
    totals = ", ".join(f"{letter}\u00a0{total}" for letter, total in zip(LETTERS, position.piles, strict=True))
    if position.die:
        die, pile = art.dice([position.die]), action.upper()
        return say("With {piles}, you put {die} on {pile}", piles=totals, die=die, pile=pile)
    if action == Action.ROLL:
        return say("With {piles}, you rolled", piles=totals)
    return say("With {piles}, you stood", piles=totals)


def better(best: str, cost: float, say: Translator) -> str:
    """Returns a sentence that says which move was better, and by how many points on average."""
    named = {Action.ROLL: say("Rolling"), Action.STAND: say("Standing")}
    move = named.get(Action(best)) or say("Pile {pile}", pile=best.upper())
    if cost < SLIGHT:
        return say("{move} was a little better.", move=move)
    return say("{move} was better, by {cost} points on average.", move=move, cost=say.number(cost, 1))


def hint(run: Run, say: Translator) -> str:
    """Returns advice on the best move and, unless that is to stand, the score that it leads to on average."""
    best = odds.best_move(run)
    if best is Action.STAND:
        return say("Stand. Rolling loses points on average.")
    average = say.number(odds.choices(run)[best], 1)
    advice = say("Roll.") if best is Action.ROLL else say("Put it on pile {pile}.", pile=best.upper())
    return advice + " " + say("That leads to {average} points on average.", average=average)
