"""A weekly time in a named zone: reading one as people type it, and finding when it next comes."""

import datetime
import re
import zoneinfo
from enum import Enum
from functools import cache

from msgspec import Struct

from bot.errors import Refused
from bot.i18n import later

_TIME = re.compile(r"([0-9]{1,2})(?:[:.h]([0-9]{2})?)?(am|pm)?")
SUGGESTED = 25


class NoTime(Enum):
    UNREADABLE = later("I can't read that time. Write it like 20:00, 8pm or 20h30.")
    AMBIGUOUS = later("Is that morning or evening? Write it like 20:00, 8pm or 20h30.")
    UNKNOWN_ZONE = later("I don't know that time zone. Type a big city near you, and pick from the list.")


class Weekly(Struct, frozen=True):
    weekday: int  # From Monday.
    time: datetime.time
    zone: str

    def after(self, now: float) -> float:
        """Python takes a time that a change of clocks skips for an hour later, and a repeated one for its first."""
        zone = zoneinfo.ZoneInfo(self.zone)
        today = datetime.datetime.fromtimestamp(now, zone).date()
        days = (today + datetime.timedelta(days=ahead) for ahead in range(-1, 9))
        starts = (datetime.datetime.combine(day, self.time, zone) for day in days if day.weekday() == self.weekday)
        return next(start.timestamp() for start in starts if start.timestamp() > now)


def read_time(typed: str) -> datetime.time:
    typed = "".join(typed.lower().replace(".m.", "m").split())
    if not (parts := _TIME.fullmatch(typed)):
        raise Refused(NoTime.UNREADABLE)
    hour, minute, half = int(parts[1]), int(parts[2] or 0), parts[3]
    if typed.isdigit() and 1 <= hour <= 12:
        raise Refused(NoTime.AMBIGUOUS)
    if hour not in (range(1, 13) if half else range(24)) or minute > 59:
        raise Refused(NoTime.UNREADABLE)
    return datetime.time(hour % 12 + 12 * (half == "pm") if half else hour, minute)


def read_zone(typed: str) -> str:
    """A city alone will do, if only one zone has it."""
    wanted = _folded(typed)
    exact = [zone for zone in zones() if _folded(zone) == wanted]
    if len(found := exact or [zone for zone in zones() if _folded(zone).endswith(f"/{wanted}")]) != 1:
        raise Refused(NoTime.UNKNOWN_ZONE)
    return found[0]


def suggestions(typed: str) -> list[str]:
    return [zone for zone in zones() if _folded(typed) in _folded(zone)][:SUGGESTED]


@cache
def zones() -> list[str]:
    """Not those like EST or Etc/GMT+5, which ignore summer time or have their sign the wrong way round."""
    named = (zone for zone in zoneinfo.available_timezones() if "/" in zone and not zone.startswith("Etc/"))
    return ["UTC", *sorted(named)]


def _folded(name: str) -> str:
    return "_".join(name.lower().split())
