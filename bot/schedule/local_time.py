"""Reads a time of day as people type it, and finds when it next comes in a named zone."""

import datetime
import re
from functools import cache

from babel import Locale
from msgspec import Struct

from bot import i18n
from bot.messaging.words import undressed
from bot.periods import midnight
from bot.schedule import zones

# Hours, and perhaps minutes, with any words on either side.
_TIME = re.compile(r"(\D*?)([0-9]{1,2}?)(?:\s?[:.,h ]?\s?([0-9]{2}))?(?::00)?(\D*)")
# Words that say nothing of which hour is meant.
_FILLERS = r"\b(at|um|a|as|las?|в|o'?clock|uhr|h|hs|hrs?|hours?|horas?|heures?|ч|час|часа|часов)\b"
HOUR = 3600


class When(Struct, frozen=True):
    """Holds a local time that comes round every day, or on one day of each week."""

    time: datetime.time = datetime.time()
    zone: str = "UTC"
    weekday: int | None = None  # Monday is 0, and None means every day.
    ends_the_day: bool = False  # The time is the weekday's midnight or just after, and so is on the next date.

    def after(self, now: float) -> float:
        """Returns the first timestamp after `now` at which this time comes round.

        A time that a change of clocks skips comes an hour later, and one that it repeats counts only the first time.
        """
        zone = zones.rules(self.zone)
        today = datetime.datetime.fromtimestamp(now, zone).date()
        days = (today + datetime.timedelta(days=ahead) for ahead in range(-1, 9))
        its_days = (day for day in days if self.weekday in (None, (day.weekday() - self.ends_the_day) % 7))
        times = (datetime.datetime.combine(day, self.time, zone).timestamp() for day in its_days)
        return min(each for each in times if each > now)

    def first_from(self, day: datetime.date) -> float:
        """Returns the first timestamp at which this time comes round once a day has begun in UTC."""
        return self.after(midnight(day) - 1)


def split_off_zone(typed: str, now: float) -> tuple[str, str | None]:
    """Returns the time and the zone in a text such as "8pm EST", or else the whole text and None, as for "8 - 10"."""
    words = typed.split()
    splits = [(" ".join(words[:at]), " ".join(words[at:])) for at in range(1, len(words))]
    splits = [(time, zone) for time, zone in splits if meanings(time) and any(map(str.isalpha, zone))]
    known = [(time, zone) for time, zone in splits if zones.meanings(zone, now)]
    unknown = [] if meanings(typed) else splits[-1:]  # The admin is told that this is no place.
    return (*known, *unknown, (typed, None))[0]


def meanings(typed: str) -> list[When]:
    """Returns each time of day that a text could mean: one for `8pm`, two for `7:30`, and none for nonsense."""
    typed = undressed(typed)
    parts = _TIME.fullmatch(typed)
    if not parts:  # Without a number, only a word for one moment will do, such as "noon".
        start, end = _parts_of_the_day().get(_bare(typed), (0, 24))
        return [When(datetime.time(start), ends_the_day=start == 0)] if end - start <= 1 else []
    hour, minute, words = int(parts[2]), int(parts[3] or 0), _bare(parts[1] + " " + parts[4], beside_a_number=True)
    if minute > 59 or hour > 24:
        return []
    if words and words not in _parts_of_the_day():
        return []
    is_only_on_a_24_hour_clock = hour == 0 or hour > 12
    is_written_as_24_hour = parts[2].startswith("0") and not words  # Such as 07:30.
    hours = [hour % 24] if is_only_on_a_24_hour_clock or is_written_as_24_hour else [hour % 12, hour % 12 + 12]
    if words:  # A word such as "evening" picks the hour that is nearer to the middle of that part of the day.
        start, end = _parts_of_the_day()[words]
        nearest = min((hour % 12, hour % 12 + 12), key=lambda each: _hours_apart(each + 0.5, (start + end) / 2))
        hours = [each for each in hours if each == nearest]
    counts_on_from_the_evening = hour in (12, 24) and words != "am"  # As "12 at night" does, and "0:00" does not.
    return [When(datetime.time(each, minute), ends_the_day=counts_on_from_the_evening and not each) for each in hours]


def _bare(words: str, *, beside_a_number: bool = False) -> str:
    """Returns words without fillers, spaces or punctuation. Beside a number, "a" and "p" become "am" and "pm"."""
    words = words.replace(".", "").strip()
    if beside_a_number and words.replace(" ", "") in ("a", "p", "am", "pm"):
        return words[0] + "m"
    return re.sub(r"\W", "", re.sub(_FILLERS, "", words))


def _hours_apart(one: float, other: float) -> float:
    """Returns the hours between two times of day, by the shorter way round the clock."""
    return abs((one - other + 12) % 24 - 12)


@cache
def _parts_of_the_day() -> dict[str, tuple[int, int]]:
    """Maps each name of a part of the day, in all our languages, to the hours at which it begins and ends.

    A part that runs past midnight ends at an hour above 24.
    """
    found = {"am": (0, 12), "pm": (12, 24)}
    for locale in (Locale.parse(language, sep="-") for language in i18n.ALL):
        for part, (rule, *_) in locale.day_period_rules[None].items():
            start = rule.get("at", rule.get("from", 0)) // HOUR
            end = rule.get("at", rule.get("before", 0)) // HOUR
            if end < start:  # This part runs past midnight.
                end += 24
            if start == 24:
                start, end = 0, end - 24
            for context in locale.day_periods.values():
                for name in filter(None, (width.get(part) for width in context.values())):
                    found.setdefault(_bare(undressed(name)), (start, end))
    found.pop("", None)
    return found
