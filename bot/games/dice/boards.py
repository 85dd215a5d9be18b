"""The boards of the dice games."""

from msgspec.structs import replace

from bot.core import art, buttons, text
from bot.core.language import Translator
from bot.core.screen import BLUE, GOLD, GREEN, GREY, RED, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines
from bot.core.view import Deed, View
from bot.games.dice import advice
from bot.games.dice.rules import Action, Dice, Order, SoloRules
from bot.games.dice.standings import DiceView, crowded, ranked, standings
from bot.games.dice.words import MY_TOTAL, ROLL, STAND

SOLO_DICE_SHOWN = 22


def in_play(view: DiceView, say: Translator, typing: bool) -> Screen:
    news = [_news(view, view.latest, say)] if view.latest else []
    hint = [buttons.HINT] if view.house.hints else []
    game, last = view.state, _has_the_last_word(view)
    stand_wins = last is not None and not game.untouched and game.leaders == [last]
    moves = [replace(ROLL, style="secondary"), replace(STAND, style="primary")] if stand_wins else [ROLL, STAND]
    return Screen(
        [
            Heading(_heading(view, say), large=True),
            lines(*standings(view, say)),
            Divider(),
            lines(*news, _awaited(view, say) if last is None else _last_word(view, last, say)),
            SmallPrint("\n".join([_clock(view, say), *_tips(view, say, typing), text.proof(view)])),
            Row(buttons.on(view, say, *moves, *hint)),
            Row([buttons.auto(view, say), *buttons.on(view, say, _details(view), buttons.WALK_OUT)]),
        ]
    )


def _heading(view: DiceView, say: Translator) -> str:
    if view.match:  # There it is the game that players count, and the match adds a line for that.
        return say("Closest to {goal}", goal=view.state.goal)
    return say("Round {round} · goal {goal}", round=view.state.round, goal=view.state.goal)


def _details(view: DiceView) -> Button:
    if crowded(view):
        return MY_TOTAL
    return buttons.MY_PLACE if view.match and len(view.match.points) > 2 else buttons.PROOF


def _news(view: DiceView, deed: Deed, say: Translator) -> str:
    name, seat = text.name(view.players[deed.seat], say), view.state.seats[deed.seat]
    if deed.action == Action.STAND:
        return say("{name} stood on {total}.", name=name, total=seat.total)
    if deed.action == Action.LEAVE:
        return text.departure(view, view.players[deed.seat], say)
    if seat.total > view.state.goal:
        return say("{name} rolled {die} and bust!", name=name, die=art.dice(seat.dice[-1:]))
    return say("{name} rolled {die} for {total}.", name=name, die=art.dice(seat.dice[-1:]), total=seat.total)


def _has_the_last_word(view: DiceView) -> int | None:
    """The one seat that is yet to choose, if its stand would end the game."""
    choosing = [(seat, view.players[seat]) for seat in view.state.yet_to_move]
    people = [seat for seat, player in choosing if not (player.computer or player.auto or player.away)]
    return people[0] if len(people) == 1 and advice.stand_ends_game(view.state, view.players) else None


def _last_word(view: DiceView, seat: int, say: Translator) -> str:
    game, name = view.state, text.name(view.players[seat], say, room=80)
    if game.untouched:
        return say("⏳ **{name}**: roll, or there's no game.", name=name)
    if game.leaders == [seat]:
        return say("⏳ **{name}**: Stand to win.", name=name)
    if seat in game.leaders:
        return say("⏳ **{name}**: roll, or stand and tie.", name=name)
    if game.for_points:
        return say("⏳ **{name}**: roll, or stand to end it.", name=name)
    return say("⏳ **{name}**: roll, or stand and lose.", name=name)


def _awaited(view: DiceView, say: Translator) -> str:
    awaited = [view.players[seat] for seat in view.awaited]
    if len(awaited) > 2 and len(awaited) == sum(not player.computer for player in view.players):
        return say("⏳ **Everyone:** roll or stand?")
    room = 140 + text.LINE * crowded(view)  # There, the rows do not show who is awaited.
    return say("⏳ Waiting for **{names}**", names=text.names(awaited, say, room))


def _clock(view: DiceView, say: Translator) -> str:
    allowed, when = text.duration(view.seconds, say), text.moment(view.deadline)
    if view.state.order is Order.SEATS:
        return say("{allowed} a turn · ends {when}", allowed=allowed, when=when)
    return say("{allowed} a round · ends {when}", allowed=allowed, when=when)


def _tips(view: DiceView, say: Translator, typing: bool) -> list[str]:
    """Two lines at most."""
    tips = _auto(view, say)
    if typing and not tips:
        tips.append(say("Tap, or type `roll` or `stand`."))
    return [*tips, say("The game ends when nobody rolls.")]


def _auto(view: DiceView, say: Translator) -> list[str]:
    if not (on_auto := [player for player in view.players if player.auto]):
        return []
    names = text.names(on_auto, say, room=120)
    if view.open:
        return [say("Auto is playing for {names}.", names=names)]
    return [say("Auto played for {names}, rolling while safe or behind.", names=names)]


def result(view: DiceView, say: Translator) -> Screen:
    game, winners = view.state, [view.players[seat] for seat in view.state.winners]
    if game.void:
        why = Text(say("Nobody rolled, so this game is void and counts for no one."))
        choices = Row(buttons.on(view, say, buttons.AGAIN, buttons.PROOF))
        return Screen([Heading(say("🎲 No game")), why, SmallPrint(text.proof(view)), choices], GREY)
    if len(winners) == 1:
        headline = say("🏆 {name} wins!", name=text.name(winners[0], say, room=130))
    elif len(winners) == 2 and text.width(both := text.names(winners, say)) < 130:
        headline = say("🏆 {names} win!", names=both)
    elif winners:
        headline = say.plural("🏆 {number} shares the win!", "🏆 {number} share the win!", len(winners))
    else:
        headline = say("Nobody wins")
    return Screen(
        [
            Heading(headline, large=True),
            Text(_how_it_ended(view, say)),
            Divider(),
            lines(*standings(view, say)),
            Divider(),
            SmallPrint("\n".join([*_auto(view, say), *_tallies(view, say), text.proof(view)])),
            Row(buttons.on(view, say, buttons.AGAIN, buttons.REVIEW)),
            Row(buttons.on(view, say, _details(view))),
        ],
        GOLD if winners else RED,
    )


def _how_it_ended(view: DiceView, say: Translator) -> str:
    game = view.state
    if not game.winners:
        left = [seat.left for seat in game.seats]
        if any(left):
            return say("Everyone left.") if all(left) else say("Everyone bust or left.")
        return say("Everyone bust.")
    if (total := game.totals[game.winners[0]]) == game.goal:
        return say("Right on the goal of **{goal}**!", goal=game.goal)
    return say("**{total}** was closest to {goal}.", total=total, goal=game.goal)


def _tallies(view: DiceView, say: Translator) -> list[str]:
    """On a crowded board, each player finds theirs under My total."""
    people = [player for seat in ranked(view.state) if (player := view.players[seat]).user_id]
    if crowded(view) or not people:
        return []
    records = (f"{text.name(each, say, room=70)} {text.short_tally(each.wins, each.losses, say)}" for each in people)
    return [say("All time: {tally}", tally=" · ".join(record.replace(" ", "\u00a0") for record in records))]


def solo(view: View[Dice, SoloRules], say: Translator) -> Screen:
    game, seat, gap = view.state, view.state.seats[0], view.state.gap(0)
    if not game.over:
        colour, verdict = BLUE, say("{gap} to go. **Roll or stand?**", gap=gap)
    elif gap > 0:
        colour, verdict = GREY, say("✋ **Short of goal** by {gap}.", gap=gap)
    elif gap == 0:
        colour, verdict = GREEN, say("🎯 **At goal**. Perfect!")
    else:
        colour, verdict = RED, say("💥 **Exceeded goal** by {excess}.", excess=-gap)
    dice = [("…" if len(seat.dice) > SOLO_DICE_SHOWN else "") + art.dice(seat.dice[-SOLO_DICE_SHOWN:])]
    choices = (buttons.AGAIN, buttons.REVIEW) if game.over else (ROLL, STAND, buttons.HINT)
    return Screen(
        [
            Heading(say("{total} of {goal}", total=seat.total, goal=game.goal), large=True),
            lines(*(dice if seat.dice else []), verdict),
            SmallPrint(text.proof(view)),
            Row(buttons.on(view, say, *choices)),
            Row(buttons.on(view, say, buttons.PROOF)),
        ],
        colour,
    )
