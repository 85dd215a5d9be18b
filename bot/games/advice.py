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
        # Where it is all the same, standing gives a weaker player room to go wrong.
        margin = shares["roll"] - shares["stand"]
        return margin > 1e-12 or (margin > -1e-12 and not game.seats[seat].dice)
    return chaser(game, seat)  # At a fuller table we found no better rule: see docs/figures.md.


ADVISERS: dict[str, Adviser] = {"chaser": chaser, "cautious": cautious, "perfect": perfect}


def move(adviser: Adviser, game: Dice, seat: int) -> str:
    return "roll" if adviser(game, seat) else "stand"
