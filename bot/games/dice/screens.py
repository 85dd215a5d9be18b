"""Defines what players see, type and tap in the dice games."""

from msgspec.structs import replace

from bot import text
from bot.clicks import TableAction
from bot.games import art, buttons, in_channel
from bot.games.dice import advice, news
from bot.games.dice.rules import Action, Dice, Order, SoloRules
from bot.games.dice.standings import DiceView, crowded, ranked, standings
from bot.games.moves import GameAction
from bot.games.view import View
from bot.i18n import Translator, later
from bot.screen import (
    BLUE,
    GOLD,
    GREY,
    RED,
    Banner,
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
    told = [*news.in_play(view, say), *(_how_to_play(view, say, typing) if view.should_teach else [])]
    happened: list[Block] = [lines(*told), Divider()] if told else []
    return Screen(
        [
            *happened,
            lines("**" + say("Closest to {goal} wins", goal=game.goal) + "**", *standings(view, say)),
            Divider(),
            Heading(say("Roll or stand?"), large=True),
            *(_ask_the_awaited(view, say) if last is None else [Text(_ask_last_to_choose(view, last, say))]),
            in_channel.clock(view, say),
            Row(buttons.on(view, say, *moves, *hint)),
            Row([buttons.auto(view, say), *buttons.on(view, say, buttons.RULES, buttons.WALK_OUT)]),
            Row(buttons.on(view, say, *_details_button(view))),
        ]
    )


def _how_to_play(view: DiceView, say: Translator, typing: bool) -> list[str]:
    """Returns the lines that teach the game, for those who have yet to make a move of their own."""
    told = [
        say("**Roll** adds a die, and over {goal} is bust. **Stand** skips a round.", goal=view.state.goal),
        say("The game ends when nobody rolls."),
    ]
    return [*told, say("Tap, or type `roll` or `stand`.")] if typing else told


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
        return say("⏳ **{name}**: stand to win.", name=name)
    if seat in game.leaders:
        return say("⏳ **{name}**: standing shares the win.", name=name)
    if game.for_points:
        return say("⏳ **{name}**: standing ends this game.", name=name)
    return say("⏳ **{name}**: standing loses.", name=name)


def _ask_the_awaited(view: DiceView, say: Translator) -> list[Block]:
    """Returns who is awaited, if the table is too crowded for signs, and why anyone who has stood is asked again."""
    told, awaited = [], [view.players[seat] for seat in view.awaited]
    if crowded(view):
        is_everyone = len(awaited) > 2 and len(awaited) == sum(not player.computer for player in view.players)
        names = say("Everyone") if is_everyone else text.names(awaited, say, 2 * text.LINE)
        told.append(f"{in_channel.AWAITED} {names}")
    # At quick pace they are asked again only when a rival has caught up, which the totals show.
    if not view.state.quick and any(view.state.seats[seat].stood for seat in view.awaited):
        told.append(say("Someone rolled, so choose again."))
    return [lines(*told)] if told else []


def result(view: DiceView, say: Translator) -> Screen:
    """Returns the board of a finished competition: who won and how, and the final standings."""
    game, winners = view.state, [view.players[seat] for seat in view.state.winners]
    if game.void:
        why = Text(say("Nobody rolled, so this game counts for no one."))
        choices = Row(buttons.on(view, say, buttons.RULES)), Row(buttons.on(view, say, buttons.NEW_GAME))
        return Screen([Heading(say("🎲 No game")), why, *choices], GREY)
    if len(winners) == 1:
        headline, how = say("🏆 {name} wins!", name=text.name(winners[0], say)), []
    elif winners:
        names, total = text.names(winners, say, room=2 * text.LINE), game.totals[game.winners[0]]
        headline, how = say("🏆 A shared win!"), [say("{names} each win, with **{total}**.", names=names, total=total)]
    else:
        headline, how = say("Nobody wins"), [_why_nobody_won(game, say)]
    interruptions = in_channel.interruptions(view, Action.LEAVE, say)
    return Screen(
        [
            Heading(headline, large=True),
            lines(*how, *interruptions, *news.deciding_rolls(game, view.players, view.latest, say)),
            Divider(),
            lines("**" + say("Closest to {goal} wins", goal=game.goal) + "**", *standings(view, say)),
            *_small_print(view, say),
            *buttons.after_a_game(view, say, *_details_button(view)),
        ],
        GOLD if winners else RED,
    )


def _why_nobody_won(game: Dice, say: Translator) -> str:
    """Returns a sentence on how everyone went out."""
    left = [seat.left for seat in game.seats]
    if any(left):
        return say("Everyone left.") if all(left) else say("Everyone bust or left.")
    return say("Everyone bust.")


def _small_print(view: DiceView, say: Translator) -> list[SmallPrint]:
    """Returns a result's small print: whom Auto played for, and how many games each person has won.

    With more than `MOST_TALLIES` people the wins are left out, and each player finds theirs behind a button.
    """
    people = [player for seat in ranked(view.state) if (player := view.players[seat]).user_id]
    wins = " · ".join(f"{text.name(each, say)}\u00a0{say.number(each.wins)}" for each in people)
    told = [say("All-time wins at dice: {wins}", wins=wins)] if 0 < len(people) <= MOST_TALLIES else []
    if on_auto := [player for player in people if player.auto]:
        told.insert(0, say("I played for {names} (Auto).", names=text.names(on_auto, say, room=120)))
    return [SmallPrint("\n".join(told))] if told else []


def solo(view: View[Dice, SoloRules], say: Translator) -> Screen:
    """Returns the board of a solo game, whether it is under way or over."""
    game, seat, gap = view.state, view.state.seats[0], view.state.gap(0)
    heading = Heading(say("🎲 {total}, aiming for {goal}", total=seat.total, goal=game.goal), large=True)
    if not game.over:
        colour, verdict = BLUE, "**" + say("Roll or stand?") + "**"
    elif gap > 0:
        colour, verdict = GREY, say("✋ **Short of goal** by {gap}.", gap=gap)
    elif gap == 0:
        colour, verdict = GOLD, say("🎯 **At goal**. Perfect!")
        heading = Banner(f"🎯 {seat.total}!")
    else:
        colour, verdict = RED, say("💥 **Exceeded goal** by {excess}.", excess=-gap)
    if not seat.dice:
        shown = say("**Roll** adds a die. Try to land exactly on {goal}.", goal=game.goal)
    elif len(seat.dice) <= SOLO_DICE_SHOWN:
        shown = art.dice(seat.dice)
    else:
        shown = say("You rolled {die}", die=art.dice(seat.dice[-1:]))
    if game.over:
        return Screen(
            [heading, lines(*([shown] if seat.dice else []), verdict), *buttons.after_a_game(view, say)], colour
        )
    choices = Row(buttons.on(view, say, ROLL, STAND, buttons.HINT)), Row(buttons.on(view, say, buttons.RULES))
    return Screen([heading, lines(shown, verdict), *choices], colour)
