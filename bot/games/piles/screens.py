"""Defines what players see, type and tap in Piles. advice.py has its hints and lessons."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot import text
from bot.clicks import Click
from bot.games import art, buttons
from bot.games.moves import GameAction
from bot.games.piles import advice, odds
from bot.games.piles.rules import BEST_SCORE, GOAL, LETTERS, ONTO, POINTS, START, Action, Rules, Run, may_stand
from bot.games.view import View
from bot.i18n import Translator, later
from bot.screen import GOLD, GREEN, GREY, Banner, Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines

PilesView = View[Run, Rules]
MOVES: dict[str, GameAction] = {"roll": Action.ROLL, "stand": Action.STAND, "stay": Action.STAND}
MOVES |= {action.value: action for action in ONTO}
ROLL = Button(later("Roll"), Action.ROLL, "🎲", "primary")
# Translators: A button in Piles. It ends the run, and keeps the points.
STAND = Button(later("Stand"), Action.STAND, "✋")
PLAY = Button(later("Play Piles"), "open-piles", "🗼", "primary")
PLAY_TOGETHER = Button(later("Piles together"), "open-piles-together", "👥", "primary")
PRACTISE = Button(later("Practice"), "open-piles-practice", style="primary")
SCORING = later("A pile scores 5 points at 21, 3 at 20, 2 at 19 and 1 at 18, and otherwise nothing.")
BAR = GOAL - START - 1  # A pile's bar has a cell for each step from the lowest start to 21.
FULL, EMPTY = "█", "░"


def in_play(view: PilesView, say: Translator, which: str) -> Screen:
    """Returns the board of a run in play. `which` is small print that says what the run counts for."""
    run = view.state
    if run.die:
        heading, question = say("You rolled {die}", die=art.dice([run.die])), "**" + say("Which pile?") + "**"
        if run.score:
            question = say("{points} so far.", points=text.whole_points(run.score, say)) + " " + question
        moves = [_pile_button(view, pile) for pile in run.open]
    else:
        heading = say("You have {points}", points=text.whole_points(run.score, say))
        question = say("**Roll** one more die, or **stand** and finish?")
        moves = buttons.on(view, say, ROLL, STAND)
    if run.placed:
        told = _unasked_dice(run, say)
    else:
        told = [say("Put each die on a pile. Get them to 21, not over."), scoring_key(say)]
    above: list[Block] = [lines(*told), Divider()] if told else []
    hint = [buttons.HINT] if view.options.hints else []
    return Screen(
        [
            *above,
            Heading(heading, large=True),
            lines(*(_row(run, pile, say) for pile in range(len(ONTO)))),
            Text(question),
            SmallPrint(which),
            *_rows_of(moves),
            Row(buttons.on(view, say, *hint, buttons.RULES, buttons.QUIT)),
        ]
    )


def _rows_of(moves: list[Button]) -> list[Row]:
    """Returns a row of buttons or, for all four piles, which a phone is too narrow for, two rows of two."""
    return [Row(moves[:2]), Row(moves[2:])] if len(moves) == len(ONTO) else [Row(moves)]


def scoring_key(say: Translator) -> str:
    """Returns two lines that show each tile that scores, and the first that is bust, with its points."""
    worth = [
        f"{art.piles([total])} = {text.whole_points(points, say) if total == GOAL else points}"
        for total, points in {**POINTS, GOAL + 1: 0}.items()
    ]
    return " · ".join(worth[:2]) + "\n" + " · ".join(worth[2:])


def letters_over_points(say: Translator) -> str:
    """Returns the first line of a grid whose rows have four tiles, and then the points that those are worth."""
    # Translators: The heading of a column of numbers.
    return f"{art.piles(LETTERS.lower())} {say('Points')}"


def _row(run: Run, pile: int, say: Translator) -> str:
    """Returns a pile's row: its letter and its tile, and then how it closed, or a bar whose empty part is its room.

    After the bar is what the choice turns on: what the pile needs while there is a die, and otherwise its points.
    """
    total = run.piles[pile]
    tiles, room = art.piles([ONTO[pile], total]), GOAL - total
    points = text.whole_points(POINTS.get(total, 0), say)
    if room <= 0:
        return f"{tiles} {'💥' if room else '⭐'} {points}"
    bar = f"`{FULL * (BAR - room)}{EMPTY * room}`"  # As code, its cells have one width, and it fits a phone.
    # Translators: What a pile lacks to make 21, as in "needs 4". Keep it short.
    return f"{tiles} {bar} {say('needs {number}', number=room) if run.die else points}"


def _pile_button(view: PilesView, pile: int) -> Button:
    """Returns the button that puts the die on a pile. It shows the total that would make, in red if over 21."""
    total, click = view.state.piles[pile] + (view.state.die or 0), Click(ONTO[pile], view.id, view.step)
    return Button(f"{LETTERS[pile]} → {total}", click.id, style="danger" if total > GOAL else "primary")


def result(
    view: PilesView,
    say: Translator,
    standing: Sequence[str],
    next_row: Sequence[Button],
    small_print: str = "",
    *,
    can_be_shared: bool = False,
    had_a_hint: bool = False,
) -> Screen:
    """Returns the board of a finished run: gold for a triumph, and else green if it scored what best play expects.

    `standing` has the lines that say what the run counts for, and `next_row` has the buttons that lead on. A run
    that had a hint is not flawless.
    """
    run, mistake = view.state, odds.costliest(view.state)
    points, triumphs = text.whole_points(run.score, say), _triumphs(view, not mistake and not had_a_hint, say)
    heading, colour = Heading(say("You scored {points}", points=points), large=True), GREY
    if triumphs:
        heading, colour = Banner(f"{points}!"), GOLD
    elif run.score >= round(odds.expected(run.dealt)):
        colour = GREEN
    last_dice = [] if run.stood else _unasked_dice(run, say)
    each_piles_points = " + ".join(str(POINTS.get(total, 0)) for total in run.piles)
    piles = [art.piles(LETTERS.lower()), f"{art.piles(run.piles)} {each_piles_points}"]
    lesson = ["💡 " + advice.lesson(mistake, say)] if mistake and run.score < BEST_SCORE else []
    share = buttons.on(view, say, replace(buttons.SHARE, style="secondary")) if can_be_shared else []
    together = [buttons.to_open(replace(PLAY_TOGETHER, style="secondary"), say)] if view.is_in_a_server else []
    return Screen(
        [
            heading,
            lines(*triumphs, *last_dice, *piles, *lesson),
            Divider(),
            lines(*standing),
            *([SmallPrint(small_print)] if small_print else []),
            Row([*buttons.on(view, say, buttons.REVIEW), *share, *buttons.on(view, say, buttons.RULES)]),
            Row([*next_row, *together]),  # The last row is where no move was, so a late tap cannot begin a run.
        ],
        colour,
    )


def _triumphs(view: PilesView, is_flawless: bool, say: Translator) -> list[str]:
    """Returns a line for each of a finished run's triumphs: the highest score, a new best, and flawless play."""
    score, told = view.state.score, []
    if score == BEST_SCORE:
        told.append(say("🌟 **Every pile on 21!**"))
    if score > view.players[0].counts.get("best_before", BEST_SCORE):
        told.append(say("🏅 **Your best run yet!**"))
    if is_flawless:
        told.append(say("💎 **Flawless:** the best choice every time."))
    return told


def _unasked_dice(run: Run, say: Translator) -> list[str]:
    """Returns a line on the dice that have gone on the only open pile since the player last chose, if any have."""
    unasked: list[int] = []
    for number in reversed(range(len(run.placed))):
        placed, before = run.placed[number], Run(run.dealt, run.placed[:number])
        if len(before.open) > 1:
            break
        unasked.insert(0, placed.die)
        if may_stand(before.piles):  # The player chose to roll this die, so the news starts here.
            break
    if not unasked:
        return []
    pile = LETTERS[run.placed[-1].pile]
    return [say("{dice} went on {pile}, the only open pile.", dice=art.dice(unasked), pile=pile)]
