"""Writes the lines of a dice board that say who stands where."""

import math
from itertools import groupby

from bot import text
from bot.games import art
from bot.games.dice.rules import Action, Dice, Rules
from bot.games.in_channel import AWAITED, AWAY, LEFT, ROLLED, STOOD, TO_COME
from bot.games.view import Player, View
from bot.i18n import Translator, later

DiceView = View[Dice, Rules]

BUST, AT_GOAL, WON = "💥", "🎯", "🏆"
SIGNS = later(
    "⏳ has yet to move · 🎲 rolled · ✋ stood · 🎯 is at the goal · 💥 is bust · 💤 missed a move · 🏳️ has left"
)
MOST_ROWS = 7  # Lines of standings that a phone has room for. A larger table is grouped by total.
MOST_GROUPED_LINES = 7
MOST_DICE_SHOWN = 20
MOST_NAMED = 25  # The most players whom the details list in full, since Discord limits a message's length.
WRAPPED = 220  # Pixels of names that fit in a further line, which is not filled since a name is never split.
ROW_OVERRATED = 20  # Pixels by which `text.width` overrates a row, whose total has marks that take no room.
BEFORE_NAME = 30  # Pixels for a row's total.


def crowded(view: DiceView) -> bool:
    """Says whether a row for each player would take more lines than a phone has room for."""
    return len(view.players) > MOST_ROWS or sum(text.height(f"00 {each.name}") for each in view.players) > MOST_ROWS


def ranked(game: Dice) -> list[int]:
    """Returns the seats from best to worst, with those who are out last."""
    order = [
        (seat.left or total > game.goal, abs(game.goal - total))
        for seat, total in zip(game.seats, game.totals, strict=True)
    ]
    return sorted(range(len(order)), key=order.__getitem__)


def standings(view: DiceView, say: Translator) -> list[str]:
    """Returns a board's lines of totals, best first: one for each player or, at a crowded table, for each total."""
    if crowded(view):
        return _grouped(view, say)
    game, seats = view.state, ranked(view.state)
    totals = text.column([str(game.totals[seat]) for seat in seats])
    rows = [f"{total} {_sign(view, seat)} {_name(view, seat, say)}" for total, seat in zip(totals, seats, strict=True)]
    return [row + _dice_that_fit(game.seats[seat].dice, row) for row, seat in zip(rows, seats, strict=True)]


def _dice_that_fit(dice: tuple[int, ...], row: str) -> str:
    """Returns a seat's dice to end its row with or, if they would not fit on its line, an ellipsis and the last few."""
    room = (text.LINE + ROW_OVERRATED - text.width(row)) // art.WIDTH
    if not dice or room < 2:
        return ""
    return " " + (art.dice(dice) if len(dice) <= room else "…" + art.dice(dice[1 - room :]))


def _name(view: DiceView, seat: int, say: Translator) -> str:
    """Returns the name for a seat's row, which says so while its player is on Auto."""
    player = view.players[seat]
    return text.name(player, say) + (f" ({say('Auto')})" if player.auto and not view.state.over else "")


def _sign(view: DiceView, seat: int) -> str:
    """Returns the emoji that says what a seat has done in this round, or how its game has ended."""
    game, own = view.state, view.state.seats[seat]
    if own.left:
        return LEFT
    if not game.is_in(seat):
        return BUST
    if game.over:
        return WON if seat in game.winners else STOOD
    if game.gap(seat) == 0:
        return AT_GOAL
    if view.players[seat].away:
        return AWAY
    if seat in view.awaited:
        return AWAITED
    if own.move is Action.ROLL:
        return ROLLED
    return STOOD if own.move or own.holds else TO_COME


def _by_total(view: DiceView) -> list[tuple[int, list[Player]]]:
    """Returns each total of the players who are still in, best first, with the players who have it."""
    totals, still_in = view.state.totals, set(view.state.still_in)
    groups = groupby((seat for seat in ranked(view.state) if seat in still_in), key=totals.__getitem__)
    return [(total, [view.players[seat] for seat in seats]) for total, seats in groups]


def _out(view: DiceView, say: Translator, room: int) -> list[str]:
    """Returns a line that names whoever has gone bust or left, in about `room` pixels, or no line if nobody has."""
    still_in = set(view.state.still_in)
    out = [player for seat, player in enumerate(view.players) if seat not in still_in]
    return [say("💥 Bust or gone: {names}", names=text.names(out, say, room))] if out else []


def _grouped(view: DiceView, say: Translator) -> list[str]:
    """Returns a crowded table's standings: a line for each top total, one for the rest, and one for who is out."""
    game, groups, room = view.state, _by_total(view), text.LINE - BEFORE_NAME
    most = MOST_GROUPED_LINES // max(text.height(f"00 {each.name} +99 more") for each in view.players)
    named = groups if len(groups) < most else groups[: max(1, most - 2)]
    lines_for_lower_totals = 1 if len(named) < len(groups) else 0
    lines_for_those_out = 1 if len(game.still_in) < len(game.seats) else 0
    spare = most - len(named) - lines_for_lower_totals - lines_for_those_out
    rows = []
    totals = text.column([str(total) for total, _ in named])
    for total, (_, players), extra in zip(totals, named, _extra_lines(named, spare, say), strict=True):
        rows.append(f"{total} {text.names(players, say, room + extra * WRAPPED)}")
    if rest := [player for _, players in groups[len(named) :] for player in players]:
        rows.append(say("Lower totals: {names}", names=text.names(rest, say, room)))
    return rows + _out(view, say, room - 12)


def _extra_lines(groups: list[tuple[int, list[Player]]], spare: int, say: Translator) -> list[int]:
    """Returns how many of the `spare` lines each group's names may run on to, with the best groups served first.

    The more names are shown, the more people find theirs at a glance.
    """
    extra = []
    for _, players in groups:
        too_wide = text.width(text.names(players, say, MOST_ROWS * text.LINE)) - (text.LINE - BEFORE_NAME)
        extra.append(min(spare, max(0, math.ceil(too_wide / WRAPPED))))
        spare -= extra[-1]
    return extra


def own_place(view: DiceView, seat: int, say: Translator) -> list[str]:
    """Returns the lines that tell one player their total, place and dice and, after the game, their tally."""
    game, player = view.state, view.players[seat]
    total, still_in = game.totals[seat], game.still_in
    if seat in still_in:
        place = 1 + sum(game.totals[rival] > total for rival in still_in)
        told = [say("You have **{total}**: place {place} of {all}.", total=total, place=place, all=len(game.seats))]
    elif game.seats[seat].left:
        told = [say("You left with **{total}**.", total=total)]
    else:
        told = [say("You bust with **{total}**.", total=total)]
    if 0 < len(dice := game.seats[seat].dice) <= MOST_DICE_SHOWN:
        told.append(art.dice(dice))
    if game.over and not game.void:
        told.append(say("All time: {tally}", tally=text.tally(player.wins, player.losses, say)))
    return told


def everyone(view: DiceView, say: Translator) -> list[str]:
    """Returns lines that name every player by total. At a very large table, they name only some with each total."""
    each = text.LINE if len(view.players) <= MOST_NAMED else MOST_NAMED * 60 // len(view.players)
    groups = _by_total(view)
    totals = text.column([str(total) for total, _ in groups])
    rows = [
        f"{total} {text.names(players, say, each * len(players))}"
        for total, (_, players) in zip(totals, groups, strict=True)
    ]
    return rows[:MOST_NAMED] + _out(view, say, each * (len(view.players) - len(view.state.still_in)))
