"""What has just happened at a competition, in words."""

from bot import text
from bot.core import art
from bot.core.moves import By
from bot.core.view import Deed, departure
from bot.games.dice.rules import Action
from bot.games.dice.standings import DiceView
from bot.i18n import Translator

MOST_LINES = 2
ROOM_FOR_NAMES = 130


def news(view: DiceView, say: Translator) -> list[str]:
    chosen = [deed for deed in view.latest if deed.by in (By.PLAYER, By.HINT)]
    timed_out = interruptions(view, say)
    if view.state.quick and view.is_fresh:
        return [say("I made the safe rolls for you.")]
    unasked = [deed for deed in view.latest if deed.by in (By.COMPUTER, By.AUTO)]
    told = [_move(view, deed, say) for deed in chosen if deed.action != Action.LEAVE]
    return [*told, *timed_out, *_computers(view, unasked, say)][:MOST_LINES]


def interruptions(view: DiceView, say: Translator) -> list[str]:
    """Who has just left, or run out of time."""
    left = [departure(view, view.players[deed.seat], say) for deed in view.latest if deed.action == Action.LEAVE]
    late = [view.players[deed.seat] for deed in view.latest if deed.by is By.TIMEOUT]
    if left or not late:
        return left
    return [say("💤 Time ran out for {names}.", names=text.names(late, say, ROOM_FOR_NAMES))]


def _move(view: DiceView, deed: Deed, say: Translator) -> str:
    name, seat = text.name(view.players[deed.seat], say, room=80), view.state.seats[deed.seat]
    if deed.action == Action.STAND:
        return say("{name} stood on {total}.", name=name, total=seat.total)
    if seat.total > view.state.goal:
        return say("{name} rolled {die} and bust!", name=name, die=art.dice(seat.dice[-1:]))
    return say("{name} rolled {die}, making {total}.", name=name, die=art.dice(seat.dice[-1:]), total=seat.total)


def _computers(view: DiceView, deeds: list[Deed], say: Translator) -> list[str]:
    """And those on Auto. Rolls come first, since they change the board."""
    deeds = [deed for deed in deeds if deed.action == Action.ROLL] or deeds
    if len(deeds) < 2:
        return [_move(view, deed, say) for deed in deeds]
    names = text.names([view.players[deed.seat] for deed in deeds], say, ROOM_FOR_NAMES + 60)
    return [
        say("{names} rolled.", names=names) if deeds[0].action == Action.ROLL else say("{names} stood.", names=names)
    ]
