"""Any table's board, and the notices beside it. Lobbies and closed tables look alike in every game."""

from bot.core import buttons, text
from bot.core.language import ENGLISH, Translator, later
from bot.core.screen import GREY, Block, Heading, Row, Screen, SmallPrint, Text, lines, plain
from bot.core.view import AnyView, Phase
from bot.games import GAMES

CLOSED = {
    Phase.CANCELLED: later("This game was cancelled, and counts for no one."),
    Phase.IDLE: later("Nobody started this game in 10 minutes, so the lobby closed."),
    Phase.DESERTED: later("Everyone left, so the lobby closed."),
    Phase.RELEASED: later(
        "This game counts for no one: I could no longer post here. I need View Channel, Send Messages and Embed Links."
    ),
}


def board(view: AnyView, say: Translator, typing: bool) -> Screen:
    """`typing` says whether the bot can read what is typed in servers."""
    if view.phase is Phase.LOBBY:
        return _lobby(view, say, typing)
    if view.phase in CLOSED:
        return _closed(view, say)
    return GAMES[view.kind].presenter.board(view, say, typing)


def _lobby(view: AnyView, say: Translator, typing: bool) -> Screen:
    game = GAMES[view.kind]
    heading, invitation = game.presenter.invitation(view.rules, say)
    advice = [say("Type `join` or tap Join.") if typing else say("Tap Join to play.")]
    if len(view.players) in game.seats:
        advice.append(say("Anyone seated can start."))
    elif game.computers:
        advice.append(say("Alone? Add a computer."))
    seats = say.plural(
        "{taken} of {number} seat · closes {when}",
        "{taken} of {number} seats · closes {when}",
        game.seats[-1],
        taken=len(view.players),
        when=text.countdown(view),
    )
    start = buttons.START._replace(emoji=game.presenter.emoji)
    return Screen(
        [
            Heading(heading),
            Text(invitation),
            lines(*(f"{'🤖' if player.computer else '🙂'} **{text.name(player, say)}**" for player in view.players)),
            lines(" ".join(advice), seats),
            SmallPrint(text.proof(view, say)),
            Row(buttons.on(view, say, buttons.JOIN, buttons.LEAVE)),
            Row(buttons.on(view, say, *([buttons.ADD_COMPUTER] if game.computers else []), start)),
        ]
    )


def _closed(view: AnyView, say: Translator) -> Screen:
    heading = Heading(say("{emoji} No game", emoji=GAMES[view.kind].presenter.emoji))
    blocks: list[Block] = [heading, Text(say(CLOSED[view.phase]))]
    if view.state is not None:
        blocks.append(SmallPrint(text.proof(view, say)))
    return Screen([*blocks, Row(buttons.on(view, say, buttons.AGAIN))], GREY)


def turn_to_ping(view: AnyView) -> int | None:
    """A number that tells this turn from others, if someone is to be pinged for it."""
    if not view.awaited or sum(not player.computer for player in view.players) < 2:
        return None
    return view.step * 100 + view.awaited[0] if GAMES[view.kind].presenter.turn_notice(view, ENGLISH) else None


def turn_notice(view: AnyView, say: Translator) -> Screen:
    notice = GAMES[view.kind].presenter.turn_notice(view, say)
    return plain(notice or "")._replace(ping=view.players[view.awaited[0]].user_id)


def resumed_notice(view: AnyView, say: Translator) -> Screen:
    if view.state is None:
        state = say("The lobby is waiting for a start.")
    else:
        names = text.names([view.players[seat] for seat in view.awaited], say, most=25)
        state = say("Round {round} is waiting for {names}.", round=GAMES[view.kind].round(view.state), names=names)
    back = say("I was away, and the game has resumed with a fresh clock.")
    return plain(" ".join([back, state, say("If I missed your move, repeat it.")]))
