"""The boards of the dice games."""

from bot.core import buttons, text
from bot.core.language import Translator
from bot.core.screen import BLUE, GOLD, GREEN, GREY, RED, Heading, Row, Screen, SmallPrint, Text, lines
from bot.core.view import Deed, View
from bot.games.dice import advice
from bot.games.dice.rules import Action, Dice, Order, Rules
from bot.games.dice.words import ROLL, STAND

DiceView = View[Dice, Rules]

BAR = 10
DICE_SHOWN = 8


def in_play(view: DiceView, say: Translator, typing: bool) -> Screen:
    game, when = view.state, text.countdown(view)
    status = [_news(view, view.latest, say)] if view.latest else []
    status.append(say("Waiting for **{names}**", names=text.names([view.players[n] for n in view.awaited], say)))
    status.append(
        say("Turn ends {when}", when=when) if game.order is Order.SEATS else say("Round ends {when}", when=when)
    )
    if typing:
        status.append(say("Type `roll` or `stand`."))
    hint = buttons.on(view, say, buttons.HINT) if view.house.hints else []
    return Screen(
        [
            Heading(say("🎲 Round {round} · goal {goal}", round=game.round, goal=game.goal)),
            lines(*_rows(view, say)),
            lines(*status, _about_standing(view, say)),
            SmallPrint(text.proof(view, say)),
            Row(buttons.on(view, say, ROLL, STAND)),
            Row([buttons.auto(view, say), *hint]),
        ]
    )


def _news(view: DiceView, deed: Deed, say: Translator) -> str:
    name = text.name(view.players[deed.seat], say)
    if deed.action == Action.ROLL:
        return say("{name} rolled a {face}.", name=name, face=view.state.seats[deed.seat].dice[-1])
    return say("{name} stood.", name=name) if deed.action == Action.STAND else say("{name} left.", name=name)


def _about_standing(view: DiceView, say: Translator) -> str:
    if not advice.stand_ends_game(view.state, view.players):
        return say("*Standing is for this round only.*")
    yet_to_move = (view.players[seat] for seat in view.state.yet_to_move)
    if sum(not (player.computer or player.auto or player.away) for player in yet_to_move) == 1:
        return say("⚠️ **A stand now ends the game.**")
    return say("*Standing is for this round only. If all stand, the game ends.*")


def result(view: DiceView, say: Translator) -> Screen:
    game, winners, proof = view.state, view.state.winners, SmallPrint(text.proof(view, say))
    if game.void:
        why = Text(say("Nobody rolled, so this game is void and counts for no one."))
        return Screen([Heading(say("🎲 No game")), why, proof, Row(buttons.on(view, say, buttons.AGAIN))], GREY)
    who = text.names([view.players[seat] for seat in winners], say)
    if not winners:
        headline = say("Everyone bust, so nobody wins.")
    elif len(winners) == 1:
        headline = say("**{name}** wins with {total}!", name=who, total=game.totals[winners[0]])
    else:
        headline = say("**{names}** share the win with {total}!", names=who, total=game.totals[winners[0]])
    return Screen(
        [
            Heading(say("🏁 Game over · goal {goal}", goal=game.goal)),
            Text(headline),
            lines(*_rows(view, say)),
            proof,
            Row(buttons.on(view, say, buttons.AGAIN, buttons.REVIEW)),
        ],
        GOLD if winners else RED,
    )


def _rows(view: DiceView, say: Translator) -> list[str]:
    game = view.state
    leaders, still_in = [] if game.untouched else game.leaders, game.still_in
    seats = list(range(len(view.players)))
    if game.over:
        seats.sort(key=lambda n: (n not in still_in, abs(game.gap(n))))
    rows = []
    for n in seats:
        player = view.players[n]
        icon = "🤖" if player.computer else "💤" if player.away else "🙂"
        if n in leaders:
            icon = "🏆" if game.over else "👑"
        if n not in still_in:
            icon, status = ("🚪", [say("left")]) if game.seats[n].left else ("💥", [say("bust")])
        elif game.over:
            status = [text.tally(player.wins, player.losses, say)] if n in leaders and player.user_id else []
        else:
            status = _status(view, n, say)
        rows += [" · ".join([f"{icon} **{text.name(player, say)}**", *status]), _progress(game, n)]
    return rows


def _status(view: DiceView, n: int, say: Translator) -> list[str]:
    player, seat = view.players[n], view.state.seats[n]
    if view.state.gap(n) == 0:
        return [say("at goal")]
    if n in view.awaited:
        return ["⏳"]
    if player.away:
        return [say("away")]
    status = []
    if seat.move:
        status.append(say("rolled {face}", face=seat.dice[-1]) if seat.move is Action.ROLL else say("stood"))
    if player.auto:
        status.append(say("auto"))
    return status


def _progress(game: Dice, seat: int) -> str:
    dice, total = game.seats[seat].dice, game.seats[seat].total
    filled = min(BAR, total * BAR // game.goal)
    faces = ("…" if len(dice) > DICE_SHOWN else "") + "+".join(map(str, dice[-DICE_SHOWN:]))
    return f"{'▰' * filled}{'▱' * (BAR - filled)} **{total}**" + (f" `{faces}`" if len(dice) > 1 else "")


def solo(view: DiceView, say: Translator) -> Screen:
    game, seat, gap = view.state, view.state.seats[0], view.state.gap(0)
    news = [say("You rolled a **{face}**.", face=seat.dice[-1])] if seat.dice and seat.move is not Action.STAND else []
    if not game.over:
        colour, verdict = BLUE, say("{gap} to go. **Roll or stand?**", gap=gap)
    elif gap > 0:
        colour, verdict = GREY, say("✋ **Short of goal** by {gap}.", gap=gap)
    elif gap == 0:
        colour, verdict = GREEN, say("🎯 **At goal**!")
    else:
        colour, verdict = RED, say("💥 **Exceeded goal** by {excess}.", excess=-gap)
    choices = (buttons.AGAIN, buttons.REVIEW) if game.over else (ROLL, STAND, buttons.HINT)
    return Screen(
        [
            Heading(say("🎲 Solo · goal {goal}", goal=game.goal)),
            lines(*news, _progress(game, 0)),
            Text(verdict),
            SmallPrint(text.proof(view, say)),
            Row(buttons.on(view, say, *choices)),
        ],
        colour,
    )
