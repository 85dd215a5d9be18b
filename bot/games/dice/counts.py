"""What the dice games count about a person, beside wins and losses."""

from collections import Counter

from bot.core.tally import Counts
from bot.games.dice.rules import SIDES, Dice, Standing

ENDINGS = {Standing.SHORT: "short", Standing.AT_GOAL: "at_goal", Standing.EXCEEDED: "exceeded"}


def add_faces(counts: Counts, game: Dice, seat: int) -> Counts:
    return Counter(counts) + Counter(f"face_{face}" for face in game.seats[seat].dice)


def add_ending(counts: Counts, game: Dice) -> Counts:
    return Counter(counts) + Counter([ENDINGS[game.standing(0)]])


def faces(counts: Counts) -> list[int]:
    """How often each face came up."""
    return [counts.get(f"face_{face}", 0) for face in range(1, SIDES + 1)]


def endings(counts: Counts) -> dict[str, int]:
    return {name: counts.get(name, 0) for name in ENDINGS.values()}
