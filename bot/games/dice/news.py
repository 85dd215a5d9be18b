"""Writes the lines of a dice board that say what has just happened."""

from collections.abc import Mapping, Sequence

from bot import text
from bot.games import art
from bot.games.dice.rules import Action, Dice
from bot.games.dice.standings import MOST_ROWS, DiceView, crowded
from bot.games.in_channel import ROOM_FOR_NAMES, interruptions
from bot.games.moves import By
from bot.games.view import LastMove, Player
from bot.i18n import Translator

MOST_LINES = 2  # The most lines of news on a board, beside those on risky rolls at quick pace.


def in_play(view: DiceView, say: Translator) -> list[str]:
    """Returns the few lines at the top of a board that say what just happened, with people's own moves first."""
    unasked = [move for move in view.latest if move.by in (By.COMPUTER, By.AUTO)]
    risks = _describe_rolls(view.state, _risky_rolls(view.state, unasked), view.players, say)
    if view.state.quick and view.is_fresh:
        game = view.state
        any_was_safe = any(len(own.dice) > game.risks_taken(seat) for seat, own in enumerate(game.seats))
        return [*([say("I made the safe rolls for you.")] if any_was_safe else []), *risks]
    chosen = [move for move in view.latest if move.by.is_the_player and move.action != Action.LEAVE]
    told = [*(_describe_move(view, move, say) for move in chosen), *interruptions(view, Action.LEAVE, say)]
    if not risks:
        unasked = [move for move in unasked if move.action == Action.ROLL or not view.players[move.seat].chose]
        told += _describe_unasked_moves(view, unasked, say)
    return [*told[: 1 if crowded(view) else MOST_LINES], *risks]


def deciding_rolls(game: Dice, players: Sequence[Player], latest: Sequence[LastMove], say: Translator) -> list[str]:
    """Returns lines on the rolls that decided a finished game: the one that made the winning total, and the last.

    At quick pace they also have each risky roll among the `latest` moves, which no board has shown yet.
    """
    last = [] if game.last_to_roll is None else [game.last_to_roll]
    # Of several winners, the last to roll is preferred.
    winners_who_rolled = [seat for seat in (*last, *game.winners) if seat in game.winners and game.seats[seat].dice]
    seats = [*winners_who_rolled[:1], *last]
    if game.quick:  # Safe rolls were made before anyone saw a board, so one is told only if no roll was a risk.
        seats = [seat for seat in seats if game.risks_taken(seat)] or seats[:1]
    unseen = _risky_rolls(game, latest)
    earlier = [seat for seat in dict.fromkeys(seats) if seat not in unseen and game.is_in(seat)]
    busts = {seat: 1 for seat in seats if not game.is_in(seat)}
    told = [_describe_last_die(game, seat, players[seat], say) for seat in earlier]
    return told + _describe_rolls(game, busts | unseen, players, say)


def _describe_last_die(game: Dice, seat: int, player: Player, say: Translator) -> str:
    """Returns a sentence on the die that made a seat's final total. It may have been rolled many rounds ago."""
    die, total = art.dice(game.seats[seat].dice[-1:]), game.totals[seat]
    return say("{name} reached {total} with {die}.", name=text.name(player, say), total=total, die=die)


def _risky_rolls(game: Dice, moves: Sequence[LastMove]) -> dict[int, int]:
    """Maps each seat that risked a bust in these moves to how often it did. It is empty except at quick pace."""
    rolls = (move for move in moves if game.quick and move.action == Action.ROLL)
    return {move.seat: risks for move in rolls if (risks := min(move.times, game.risks_taken(move.seat)))}


def _describe_rolls(game: Dice, rolls: Mapping[int, int], players: Sequence[Player], say: Translator) -> list[str]:
    """Returns lines on some seats' latest rolls. `rolls` maps each seat to how many of its dice are to be shown.

    More than two seats get only their dice, and more than a board has rows for are counted.
    """
    if len(rolls) <= MOST_LINES:
        return [_describe_roll(game, seat, players[seat], say, times) for seat, times in rolls.items()]
    told = []
    for seat, times in list(rolls.items())[:MOST_ROWS]:
        dice = art.dice(game.seats[seat].dice[-times:])
        rolled = say("{name} rolled {die}.", name=text.name(players[seat], say), die=dice)
        told.append(rolled if game.is_in(seat) else f"{rolled} 💥")
    if more := len(rolls) - len(told):
        told.append(say.plural("…and {number} more", "…and {number} more", more))
    return told


def _describe_roll(game: Dice, seat: int, player: Player, say: Translator, times: int = 1) -> str:
    """Returns a sentence on the seat's latest roll, or on its last so many. The seat must have rolled."""
    dice, total = game.seats[seat].dice[-times:], game.seats[seat].total
    gaps = {"name": text.name(player, say), "die": art.dice(dice), "total": total}
    if total > game.goal:
        return say("{name} rolled {die} and bust with {total}.", **gaps)
    if total == sum(dice):
        return say("{name} rolled {die}.", **gaps)
    return say("{name} rolled {die}, making {total}.", **gaps)


def _describe_move(view: DiceView, move: LastMove, say: Translator) -> str:
    """Returns a sentence on the stand or the roll that a player has just made."""
    if move.action == Action.STAND:
        name, total = text.name(view.players[move.seat], say), view.state.totals[move.seat]
        return say("{name} stood on {total}.", name=name, total=total)
    return _describe_roll(view.state, move.seat, view.players[move.seat], say)


def _describe_unasked_moves(view: DiceView, last_moves: list[LastMove], say: Translator) -> list[str]:
    """Returns at most one line on the moves that were just made for computers and for players on Auto.

    If any of them rolled, the stands are left out, since it is rolls that change the board.
    """
    last_moves = [move for move in last_moves if move.action == Action.ROLL] or last_moves
    if len(last_moves) < 2:
        return [_describe_move(view, move, say) for move in last_moves]
    names = text.names([view.players[move.seat] for move in last_moves], say, ROOM_FOR_NAMES)
    return [
        say("{names} rolled.", names=names)
        if last_moves[0].action == Action.ROLL
        else say("{names} stood.", names=names)
    ]
