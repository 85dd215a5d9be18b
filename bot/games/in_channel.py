"""Provides what the boards of a channel's games share: the signs beside names, the clock, and who left or was late."""

from bot import text
from bot.games.view import AnyView, departure
from bot.i18n import Translator
from bot.screen import SmallPrint

AWAITED, ROLLED, STOOD, AWAY, LEFT = "⏳", "🎲", "✋", "💤", "🏳️"
TO_COME = "▫️"  # The seat has yet to move, but is not waited for now.
ROOM_FOR_NAMES = 200  # Pixels for the names in a line of news.


def interruptions(view: AnyView, leave: str, say: Translator) -> list[str]:
    """Returns lines that say who has just left, by the game's move `leave`, and whose time has just run out."""
    told = [departure(view, view.players[move.seat], say) for move in view.latest if move.action == leave]
    if late := [view.players[seat] for seat in view.just_timed_out]:
        told.append(say("💤 Time ran out for {names}.", names=text.names(late, say, ROOM_FOR_NAMES)))
    return told


def clock(view: AnyView, say: Translator) -> SmallPrint:
    """Returns the small print that says how long a move may take, and when the time runs out."""
    allowed, when = text.duration(view.seconds, say), text.moment(view.deadline)
    return SmallPrint(say("{allowed} a move, ending {when}", allowed=allowed, when=when))
