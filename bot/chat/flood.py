"""Slowing one person down without delaying anyone else."""

from dataclasses import dataclass
from typing import Literal

BURST = 30
PER_SECOND = 5


@dataclass(slots=True)
class _Debt:
    paid_at: float  # Each action adds a fifth of a second, and time pays it off.
    told: bool = False


class Flood:
    def __init__(self) -> None:
        self._debts: dict[int, _Debt] = {}

    def admit(self, user_id: int, now: float) -> Literal["yes", "tell", "no"]:
        debt = self._debts.get(user_id)
        if debt is None or debt.paid_at <= now:
            debt = self._debts[user_id] = _Debt(now)
        if (debt.paid_at - now) * PER_SECOND < BURST - 0.5:
            debt.paid_at += 1 / PER_SECOND
            return "yes"
        told, debt.told = debt.told, True
        return "no" if told else "tell"

    def tidy(self, now: float) -> None:
        self._debts = {user_id: debt for user_id, debt in self._debts.items() if debt.paid_at > now}
