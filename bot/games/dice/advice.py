"""Chooses moves in dice for computers, Auto and hints. Each adviser says whether a seat should roll."""

from collections.abc import Callable, Sequence

from bot.games import chance
from bot.games.dice import odds, rules
from bot.games.dice.rules import Action, Dice
from bot.games.moves import By
from bot.games.view import Player

Adviser = Callable[[Dice, int], bool]


def cautious(game: Dice, seat: int) -> bool:
    """Says whether to roll, for a player who stops within three of the goal whatever the others have."""
    return game.gap(seat) >= 4


def chaser(game: Dice, seat: int) -> bool:
    """Says whether to roll, for a player who rolls when `cautious` would, and also whenever they are behind."""
    return cautious(game, seat) or seat not in game.leaders


def auto(game: Dice, seat: int) -> bool:
    """Says whether Auto rolls outside a match: it does if the roll cannot bust, or if the seat is behind.

    In a match, Auto plays as `perfect` does, and so as hints advise.
    """
    return game.cannot_bust(seat) or seat not in game.leaders


def for_points(game: Dice, seat: int) -> bool:
    """Says whether to roll in a match's game: yes if that cannot bust, or expects more points than standing.

    Standing skips only a round, so there is no need to guess how far the others will get.
    """
    points = odds.points(game, seat)
    return game.cannot_bust(seat) or points[Action.ROLL] > points[Action.STAND] + 1e-9


def perfect(game: Dice, seat: int) -> bool:
    """Says whether rolling is the best move known: by exact odds where there are any, and else by rule of thumb."""
    if len(game.seats) == 1:
        return cautious(game, seat)
    if game.nobody_has_rolled:  # A game in which nobody rolls is void, and worth nothing.
        return True
    if game.for_points:
        return for_points(game, seat)
    if shares := odds.chances(game, seat):
        # Between equal moves, a seat that has dice stands, which gives a weaker player room to go wrong.
        margin = shares[Action.ROLL] - shares[Action.STAND]
        is_better, is_no_worse = margin > 1e-12, margin > -1e-12
        return is_better or (is_no_worse and not game.seats[seat].dice)
    return chaser(game, seat)  # At a fuller table, waiting out rounds or breaking ties does no better.


ADVISERS: dict[str, Adviser] = {"chaser": chaser, "cautious": cautious, "perfect": perfect}


def move(adviser: Adviser, game: Dice, seat: int) -> Action:
    """Returns the move, roll or stand, that the adviser picks for the seat."""
    return Action.ROLL if adviser(game, seat) else Action.STAND


def unasked_move(game: Dice, seat: int, player: Player) -> tuple[Action, By] | None:
    """Returns the move that is made for a seat and who makes it, or None if its player must choose.

    Moves are made for computers, for players on Auto, for the last seat left in, and at quick pace while rolls are
    safe.
    """
    if game.dealing:
        return move(Dice.cannot_bust, game, seat), By.AUTO
    if game.quick and game.is_last_in(seat):
        return Action.STAND, By.AUTO
    if player.computer:
        return move(ADVISERS[player.computer], game, seat), By.COMPUTER
    if player.auto:
        return move(auto if player.match_seat is None else perfect, game, seat), By.AUTO
    if game.seats[seat].stood and game.is_last_in(seat):  # The player has won, and wants no more dice.
        return Action.STAND, By.AUTO
    return None


def stand_ends_game(game: Dice, players: Sequence[Player]) -> bool:
    """Says whether the game ends if every person who has yet to choose in this round stands."""
    if not any(players[seat].computer or players[seat].auto for seat in game.yet_to_move):
        return not game.rolled_this_round
    while not game.over and not game.rolled_this_round:
        people = [seat for seat in game.to_move if not players[seat].computer]
        seat = people[0] if people and game.quick else game.to_move[0]  # At quick pace, computers move last.
        action, _ = unasked_move(game, seat, players[seat]) or (Action.STAND, By.PLAYER)
        if action is Action.ROLL:
            return False
        game = rules.play(game, seat, Action.STAND, chance.listed([]))
    return game.over
