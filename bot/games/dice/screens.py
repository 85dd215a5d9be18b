"""Defines what players see, type and tap in the dice games."""

from msgspec.structs import replace

from bot import text
from bot.clicks import TableAction
from bot.games import art, buttons
from bot.games.dice import advice, news
from bot.games.dice.rules import Action, Dice, Order, SoloRules
from bot.games.dice.standings import DiceView, crowded, ranked, standings
from bot.games.moves import GameAction
from bot.games.view import View
from bot.i18n import Translator, later
from bot.screen import (
    BLUE,
    GOLD,
    GREEN,
    GREY,
    RED,
    Block,
    Button,
    Divider,
    Heading,
    Row,
    Screen,
    SmallPrint,
    Text,
    lines,
)

SOLO_DICE_SHOWN = 22
MOST_TALLIES = 4  # The most people whose wins a result lists.

# Translators: The name of a move in dice, as in "Advice: roll".
ALONE: dict[str, GameAction] = {later("roll"): Action.ROLL, later("stand"): Action.STAND, "stay": Action.STAND}
IN_COMPETITIONS = ALONE | {"pass": Action.STAND}

ROLL = Button(later("Roll"), Action.ROLL, "🎲", "primary")
# Translators: A button in dice. It means "not this round": the player may roll again in the next.
STAND = Button(later("Stand"), Action.STAND, "✋")
MY_TOTAL = Button(later("My dice"), TableAction.DETAILS)


HABITS = {
    "chaser": later("{name} rolls whenever it is behind."),
    "cautious": later("{name} stops within three of the goal."),
    "perfect": later("{name} makes the best move that I know."),
}


def in_play(view: DiceView, say: Translator, typing: bool) -> Screen:
    """Returns the board of a competition that is under way. `typing` says whether the bot can read typed words."""
    game, last = view.state, _last_to_choose(view)
    stand_wins = last is not None and not game.nobody_has_rolled and game.leaders == [last]
    moves = [replace(ROLL, style="secondary"), replace(STAND, style="primary")] if stand_wins else [ROLL, STAND]
    hint = [buttons.HINT] if view.options.hints else []
    is_early = view.number == 1 and (game.round < 3 or (game.quick and view.is_fresh))
    tip = (
        say("Tap, or type `roll` or `stand`. Auto plays for you.")
        if typing and is_early
        else say("The game ends when nobody rolls.")
    )
    happened: list[Block] = [lines(*told), Divider()] if (told := news.in_play(view, say)) else []
    return Screen(
        [
            Heading(say("Closest to {goal} wins", goal=game.goal), large=True),
            *happened,
            lines(*standings(view, say)),
            Divider(),
            Text(_ask_awaited(view, say) if last is None else _ask_last_to_choose(view, last, say)),
            SmallPrint(_clock(view, say) + "\n" + tip),
            Row(buttons.on(view, say, *moves, *hint)),
            Row([buttons.auto(view, say), *buttons.on(view, say, buttons.RULES, buttons.WALK_OUT)]),
            Row(buttons.on(view, say, *_details_button(view))),
        ]
    )


def _details_button(view: DiceView) -> list[Button]:
    """Returns the button that shows players their own place, or no button where the board has room for that."""
    return [MY_TOTAL] if crowded(view) else buttons.my_place_in_a_match(view)


def _last_to_choose(view: DiceView) -> int | None:
    """Returns the seat of the one person who is yet to choose, if their stand would end the game, and else None."""
    game, awaited = view.state, view.awaited
    if game.order is Order.SEATS:  # People whose turn has not come have yet to choose too.
        awaited = [
            seat
            for seat in game.yet_to_move
            if not (view.players[seat].computer or view.players[seat].auto or view.players[seat].away)
        ]
    if len(awaited) == 1 and (game.is_last_in(awaited[0]) or advice.stand_ends_game(game, view.players)):
        return awaited[0]
    return None


def _ask_last_to_choose(view: DiceView, seat: int, say: Translator) -> str:
    """Returns the line that tells the last person to choose what standing would mean for them."""
    game, name = view.state, text.name(view.players[seat], say)
    if game.nobody_has_rolled:
        return say("⏳ **{name}**: roll, or there's no game.", name=name)
    if game.leaders == [seat]:
        return say("⏳ **{name}**: Stand to win.", name=name)
    if seat in game.leaders:
        return say("⏳ **{name}**: roll, or stand and share the win.", name=name)
    if game.for_points:
        return say("⏳ **{name}**: roll, or stand to end this game.", name=name)
    return say("⏳ **{name}**: roll, or stand and lose.", name=name)


def _ask_awaited(view: DiceView, say: Translator) -> str:
    """Returns the line that names who is awaited, and asks them to roll or stand."""
    awaited = [view.players[seat] for seat in view.awaited]
    is_everyone = len(awaited) > 2 and len(awaited) == sum(not player.computer for player in view.players)
    names = say("Everyone") if is_everyone else text.names(awaited, say, 2 * text.LINE if crowded(view) else text.LINE)
    if view.state.quick:
        return say("⏳ **{names}**: roll one more die, or stand on your total?", names=names)
    return say("⏳ **{names}**: roll a die, or stand? After a stand you may still roll later.", names=names)


def _clock(view: DiceView, say: Translator) -> str:
    """Returns the small print that says how long a move may take, and when the time runs out."""
    allowed, when = text.duration(view.seconds, say), text.moment(view.deadline)
    return say("You get {allowed} a move. If you make none, you stand {when}.", allowed=allowed, when=when)


def result(view: DiceView, say: Translator) -> Screen:
    """Returns the board of a finished competition: who won and how, and the final standings."""
    game, winners = view.state, [view.players[seat] for seat in view.state.winners]
    if game.void:
        why = Text(say("Nobody rolled, so this game counts for no one."))
        choices = Row(buttons.on(view, say, buttons.RULES)), Row(buttons.on(view, say, buttons.NEW_GAME))
        return Screen([Heading(say("🎲 No game")), why, *choices], GREY)
    if len(winners) == 1:
        headline, how = say("🏆 {name} wins!", name=text.name(winners[0], say)), _how_it_ended(view, say)
    elif winners:
        names, total = text.names(winners, say, room=text.LINE), game.totals[game.winners[0]]
        headline, how = say("🏆 A shared win!"), say("{names} each win, with **{total}**.", names=names, total=total)
    else:
        headline, how = say("Nobody wins"), _how_it_ended(view, say)
    return Screen(
        [
            Heading(headline, large=True),
            lines(*news.interruptions(view, say), *news.deciding_rolls(game, view.players, view.latest, say), how),
            Divider(),
            lines(*standings(view, say)),
            *_small_print(view, say),
            *buttons.after_a_game(view, say, *_details_button(view)),
        ],
        GOLD if winners else RED,
    )


def _how_it_ended(view: DiceView, say: Translator) -> str:
    """Returns a sentence on the winning total or, if nobody won, on how everyone went out."""
    game = view.state
    if not game.winners:
        left = [seat.left for seat in game.seats]
        if any(left):
            return say("Everyone left.") if all(left) else say("Everyone bust or left.")
        return say("Everyone bust.")
    if (total := game.totals[game.winners[0]]) == game.goal:
        return say("Right on the goal of **{goal}**!", goal=game.goal)
    return say("**{total}** was closest to {goal}.", total=total, goal=game.goal)


def _small_print(view: DiceView, say: Translator) -> list[SmallPrint]:
    """Returns a result's small print: whom Auto played for, and how many games each person has won.

    With more than `MOST_TALLIES` people the wins are left out, and each player finds theirs behind a button.
    """
    people = [player for seat in ranked(view.state) if (player := view.players[seat]).user_id]
    wins = " · ".join(f"{text.name(each, say)}\u00a0{say.number(each.wins)}" for each in people)
    told = [say("Dice games won so far: {wins}", wins=wins)] if 0 < len(people) <= MOST_TALLIES else []
    if on_auto := [player for player in people if player.auto]:
        told.insert(0, say("I played for {names} (Auto).", names=text.names(on_auto, say, room=120)))
    return [SmallPrint("\n".join(told))] if told else []


def solo(view: View[Dice, SoloRules], say: Translator) -> Screen:
    """Returns the board of a solo game, whether it is under way or over."""
    game, seat, gap = view.state, view.state.seats[0], view.state.gap(0)
    if not game.over:
        colour, verdict = BLUE, say("**Roll or stand?** Don't go over {goal}.", goal=game.goal)
    elif gap > 0:
        colour, verdict = GREY, say("✋ **Short of goal** by {gap}.", gap=gap)
    elif gap == 0:
        colour, verdict = GREEN, say("🎯 **At goal**. Perfect!")
    else:
        colour, verdict = RED, say("💥 **Exceeded goal** by {excess}.", excess=-gap)
    dice = [
        art.dice(seat.dice)
        if len(seat.dice) <= SOLO_DICE_SHOWN
        else say("You rolled {die}", die=art.dice(seat.dice[-1:]))
    ]
    choices = [Row(buttons.on(view, say, ROLL, STAND, buttons.HINT)), Row(buttons.on(view, say, buttons.RULES))]
    return Screen(
        [
            Heading(say("🎲 {total}, aiming for {goal}", total=seat.total, goal=game.goal), large=True),
            lines(*(dice if seat.dice else []), verdict),
            *(buttons.after_a_game(view, say) if game.over else choices),
        ],
        colour,
    )
