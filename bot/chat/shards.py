"""Whether a shard's players can be heard. No deadline passes for someone who could not be."""

from dataclasses import dataclass
from enum import IntEnum

LONG_GAP = 10  # Seconds unheard after which clocks start afresh. A shorter gap only holds deadlines back.


class Restart(IntEnum):
    """What a shard's clocks still need."""

    NONE = 0
    QUIET = 1
    ANNOUNCED = 2  # What was typed meanwhile is lost, so players are told.


@dataclass(slots=True)
class ShardState:
    connected: bool = False
    unheard_since: float | None = None
    held_until: float = 0.0
    restart: Restart = Restart.NONE
    restart_below: int = 0  # Tables from this id on were opened after the gap.

    def goes_unheard(self, since: float) -> None:
        self.unheard_since = min(since, self.unheard_since or since)

    def is_heard(self, now: float, next_table_id: int, *, events_lost: bool = False) -> None:
        gap, self.unheard_since = now - (self.unheard_since or now), None
        if events_lost or gap > LONG_GAP:
            self.restart = max(self.restart, Restart.ANNOUNCED if events_lost else Restart.QUIET)
            self.restart_below = next_table_id
        elif gap:
            # Discord now delivers the words that were typed, and a click that failed has as long to be repeated.
            self.held_until = max(self.held_until, now + gap + 0.5)

    def may_time_out(self, now: float) -> bool:
        return self.connected and self.unheard_since is None and not self.restart and now >= self.held_until
