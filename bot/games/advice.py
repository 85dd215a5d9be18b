"""Ways to play dice. Each says whether a seat should roll."""

from collections.abc import Callable

from bot.games import dice_odds
from bot.games.dice import SIDES, Dice

Adviser = Callable[[Dice, int], bool]


def cautious(game: Dice, seat: int) -> bool:
    return game.gap(seat) >= 4


def chaser(game: Dice, seat: int) -> bool:
    return cautious(game, seat) or seat not in game.leaders


def auto(game: Dice, seat: int) -> bool:
    return game.gap(seat) >= SIDES or seat not in game.leaders


def perfect(game: Dice, seat: int) -> bool:
    if len(game.seats) == 1:
        return cautious(game, seat)
    if game.untouched:  # A void game is worth nothing.
        return True
    if shares := dice_odds.chances(game, seat):
        return shares["roll"] >= shares["stand"] - 1e-12
    return patient(game, seat)


def patient(game: Dice, seat: int) -> bool:
    """For a crowded table. Whoever is behind must roll, which brings another round, so a leader can wait and see."""
    leaders = game.leaders
    if seat not in leaders or game.gap(seat) >= SIDES:
        return True
    return len(leaders) == len(game.still_in) and game.gap(seat) >= 2


ADVISERS: dict[str, Adviser] = {"chaser": chaser, "cautious": cautious, "perfect": perfect}


def move(adviser: Adviser, game: Dice, seat: int) -> str:
    return "roll" if adviser(game, seat) else "stand"
