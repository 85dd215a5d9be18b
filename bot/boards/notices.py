"""Writes the plain messages that go with a board. An edit notifies nobody, so whoever must know gets one of these."""

from bot import text
from bot.games import GAMES
from bot.games.view import AnyView, Phase
from bot.i18n import ENGLISH, Translator
from bot.screen import Note, Screen, Text, plain
from bot.tables.view import TableView

CHALLENGE, STARTED, GAME_NIGHT = 1, -1, -2  # These stand in for a turn, in the pings that are for no turn of a game.
MOST_IN_PLAIN_TEXT = 80  # More mentions than this would not fit in a message's content.


def turn_to_ping(view: TableView) -> int | None:
    """Returns the turn that someone is to be pinged for, or None if nobody is. Each turn gets one ping."""
    if view.phase is Phase.LOBBY:
        if view.mode.is_challenge:
            return CHALLENGE
        return GAME_NIGHT if view.pinged_role else None
    if view.starts_at and view.number == 1:
        return STARTED
    if not view.awaited:
        return None
    if view.options.pings:
        return view.turn
    is_alone = sum(not player.computer for player in view.players) < 2
    has_turns = GAMES[view.kind].turn_notice(view, ENGLISH) is not None
    return view.turn if has_turns and not is_alone else None


def ping(view: TableView, say: Translator) -> Screen:
    """Returns the message that pings game night's role, a timed match's players, the challenged, or those awaited."""
    turn = turn_to_ping(view)
    if turn == GAME_NIGHT:
        call = say("{mention} 🎲 It's game night! Tap Join to play.", mention=f"<@&{view.pinged_role}>")
        return plain(call)._replace(pinged_role=view.pinged_role)
    if turn == STARTED:
        seated = [player.user_id for player in view.players if player.user_id]
        call = say("{mention} the match has begun!", mention=" ".join(f"<@{user_id}>" for user_id in seated))
        return Screen([Note(call) if len(seated) <= MOST_IN_PLAIN_TEXT else Text(call)], pings=seated)
    if view.phase is Phase.LOBBY:
        people = [view.unseated[0].user_id]
    else:
        people = [view.players[seat].user_id for seat in view.awaited]
    mentions = " ".join(f"<@{user_id}>" for user_id in people)
    if view.phase is Phase.LOBBY:
        notice = say("{mention} {name} challenges you. Accept?", mention=mentions, name=text.name(view.players[0], say))
    elif view.options.pings:
        allowed = text.duration(view.seconds, say)
        notice = say("{mention} your move. You have {allowed}.", mention=mentions, allowed=allowed)
    else:
        notice = GAMES[view.kind].turn_notice(view, say) or ""
    return plain(notice)._replace(pings=[user_id for user_id in people if user_id])


def resumed(view: AnyView, say: Translator) -> Screen:
    """Returns the message that tells a channel that the bot is back, and what its table is waiting for."""
    if view.phase is Phase.LOBBY:
        state = say("The lobby is waiting for a start.")
    elif view.phase is Phase.BETWEEN:
        state = say("The next game begins in a moment.")
    else:
        names = text.names([view.players[seat] for seat in view.awaited], say, room=10 * text.LINE)
        state = say("It is waiting for {names}.", names=names)
    back = say("I was away, and the game has resumed with a fresh clock.")
    return plain(" ".join([back, state, say("If I missed your move, repeat it.")]))
