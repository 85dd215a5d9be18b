"""What the dice games count about a person, beside wins and losses."""

from collections import Counter
from datetime import date

from bot.core.capabilities import Figures
from bot.games.coach import Counts
from bot.games.dice.rules import SIDES, Dice, GoalStatus
from bot.games.game import Json
from bot.i18n import Translator

ENDINGS = {GoalStatus.SHORT: "short", GoalStatus.AT_GOAL: "at_goal", GoalStatus.EXCEEDED: "exceeded"}


class Faces(Figures[Dice]):
    def add(self, so_far: Counts, state: Dice, seat: int) -> Counts:
        return Counter(so_far) + Counter(f"face_{face}" for face in state.seats[seat].dice)

    def exported(self, counts: Counts, today: date) -> Json:
        return {"die_faces": faces(counts)}


class FacesAndEndings(Faces):
    def add(self, so_far: Counts, state: Dice, seat: int) -> Counts:
        return Counter(super().add(so_far, state, seat)) + Counter([ENDINGS[state.goal_status(seat)]])

    def exported(self, counts: Counts, today: date) -> Json:
        return _endings(counts) | super().exported(counts, today)

    def described(self, counts: Counts, today: date, say: Translator) -> str:
        return say("{at_goal} at goal, {short} short, {exceeded} exceeded", **_endings(counts))


def faces(counts: Counts) -> list[int]:
    """How often each face came up."""
    return [counts.get(f"face_{face}", 0) for face in range(1, SIDES + 1)]


def _endings(counts: Counts) -> Json:
    return {name: counts.get(name, 0) for name in ENDINGS.values()}
