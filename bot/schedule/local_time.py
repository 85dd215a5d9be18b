"""A time of day in a named zone: reading one as people type it, and finding when it next comes."""

import datetime
import re
from collections.abc import Iterator
from functools import cache

from babel import Locale
from msgspec import Struct

from bot import i18n
from bot.messaging.words import undressed
from bot.schedule import zones

# Hours, and perhaps minutes, with any words on either side.
_TIME = re.compile(r"(\D*?)([0-9]{1,2}?)(?:\s?[:.,h ]?\s?([0-9]{2}))?(?::00)?(\D*)")
# Words that say nothing of which hour is meant.
_FILLERS = r"\b(at|um|a|as|las?|в|o'?clock|uhr|h|hs|hrs?|hours?|horas?|heures?|ч|час|часа|часов)\b"
HOUR = 3600


class When(Struct, frozen=True):
    time: datetime.time = datetime.time()
    zone: str = "UTC"
    weekday: int | None = None  # From Monday. With None, it is every day.

    def after(self, now: float) -> float:
        return min(each for each in self._around(now) if each > now)

    def latest(self, now: float) -> float:
        return max(each for each in self._around(now) if each <= now)

    def _around(self, now: float) -> Iterator[float]:
        """Python takes a time that a change of clocks skips for an hour later, and a repeated one for its first."""
        zone = zones.rules(self.zone)
        today = datetime.datetime.fromtimestamp(now, zone).date()
        for day in (today + datetime.timedelta(days=ahead) for ahead in range(-8, 9)):
            if self.weekday in (None, day.weekday()):
                yield datetime.datetime.combine(day, self.time, zone).timestamp()


def meanings(typed: str) -> list[datetime.time]:
    """There are two for `7:30`, and none for what is no time."""
    if not (parts := _TIME.fullmatch(typed := undressed(typed))):
        start, end = _parts_of_the_day().get(_bare(typed), (0, 24))
        return [datetime.time(start)] if end - start <= 1 else []
    hour, minute, words = int(parts[2]), int(parts[3] or 0), _bare(parts[1] + " " + parts[4], beside_a_number=True)
    if minute > 59 or hour > 24 or (words and words not in _parts_of_the_day()):
        return []
    is_plain = not 1 <= hour <= 12 or (parts[2].startswith("0") and not words)
    hours = [hour % 24] if is_plain else [hour % 12, hour % 12 + 12]
    if words:
        start, end = _parts_of_the_day()[words]
        nearest = min((hour % 12, hour % 12 + 12), key=lambda each: _hours_apart(each + 0.5, (start + end) / 2))
        hours = [each for each in hours if each == nearest]
    return [datetime.time(each, minute) for each in hours]


def _bare(words: str, *, beside_a_number: bool = False) -> str:
    words = words.replace(".", "").strip()
    if beside_a_number and words.replace(" ", "") in ("a", "p", "am", "pm"):
        return words[0] + "m"
    return re.sub(r"\W", "", re.sub(_FILLERS, "", words))


def _hours_apart(one: float, other: float) -> float:
    return abs((one - other + 12) % 24 - 12)


@cache
def _parts_of_the_day() -> dict[str, tuple[int, int]]:
    """Their names in all our languages, each with the hours that it begins and ends at."""
    found = {"am": (0, 12), "pm": (12, 24)}
    for locale in (Locale.parse(language, sep="-") for language in i18n.ALL):
        for part, (rule, *_) in locale.day_period_rules[None].items():
            start = rule.get("at", rule.get("from", 0)) // HOUR
            end = rule.get("at", rule.get("before", 0)) // HOUR
            for context in locale.day_periods.values():
                for name in filter(None, (width.get(part) for width in context.values())):
                    found.setdefault(
                        _bare(undressed(name)), (start % 24, end + 24 * (end < start) - 24 * (start == 24))
                    )
    found.pop("", None)
    return found
