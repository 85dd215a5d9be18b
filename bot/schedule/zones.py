"""Finds time zones as people name them: by a city, a country, an abbreviation or an offset, in any of our languages.

The rules are those of the tzdata package, never the system's, which may be years old. The names are Babel's.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

from babel import Locale
from babel.core import get_global
from babel.languages import get_official_languages

from bot import i18n
from bot.messaging.words import undressed

MOST_CHOICES = 10
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+−]) ?([0-9]{1,2})(?::?([0-9]{2}))?")


@cache
def rules(zone: str) -> ZoneInfo:
    """Returns the `ZoneInfo` for a name such as Europe/Berlin, read from the tzdata package."""
    with files("tzdata").joinpath("zoneinfo", *zone.split("/")).open("rb") as file:
        return ZoneInfo.from_file(file, zone)


def meanings(typed: str, now: float) -> list[str]:
    """Returns each zone that a name or an offset could mean. Of zones whose clocks agree, only one is given."""
    if offset := _OFFSET.fullmatch(undressed(typed)):
        ahead = timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)) * (1 if offset[1] == "+" else -1)
        return _distinct(
            (zone for zone in _countries() if datetime.fromtimestamp(now, rules(zone)).utcoffset() == ahead), now
        )
    return _distinct(names().get(_folded(typed), ()), now)


def likely(typed: str, locale: str, now: float, *, is_ready: bool = True) -> list[str]:
    """Returns up to `MOST_CHOICES` zones to offer for what has been typed so far, and always at least one.

    If nothing is typed or matches, or `names` is not ready, they are the zones where that Discord locale is spoken.
    """
    start = _folded(typed)
    found = meanings(typed, now) if is_ready else []
    if is_ready and start and not found:
        found = [zones[0] for name, zones in names().items() if name.startswith(start)]
        found = _best_known_first(found or [zones[0] for name, zones in names().items() if f" {start}" in name])
    if not found or not start:
        found = [*_distinct(_where_it_is_spoken(locale), now), "UTC"]
    return list(dict.fromkeys(found))[:MOST_CHOICES]


def label(zone: str, now: float) -> str:
    """Returns a zone's name with the time that it is there, such as "America/New York · 19:00"."""
    return f"{zone.replace('_', ' ')} · {datetime.fromtimestamp(now, rules(zone)):%H:%M}"


def are_names_ready() -> bool:
    """Says whether `names` has been made, so that calling it takes no time."""
    return bool(names.cache_info().currsize)


@cache
def names() -> dict[str, list[str]]:
    """Maps each name that people may type, folded, to the zones that it can mean, the best known first.

    The map takes most of a second and some megabytes, so it is made only once an admin sets a schedule.
    """
    found = defaultdict[str, list[str]](list)
    for name, zone in _every_name():
        found[_folded(name)].append(zone)
    for code, (country, *_) in get_global("territory_aliases").items():  # Such as UK and USA.
        if code.isalpha() and (zones := [zone for zone, its in _countries().items() if its == country]):
            found.setdefault(code.lower(), zones)
    exact = {
        _folded(zone): [zone] for zone in files("tzdata").joinpath("zones").read_text().split() if _is_a_place(zone)
    }
    return {name: _best_known_first(zones) for name, zones in found.items()} | exact | {"utc": ["UTC"]}


def _every_name() -> Iterator[tuple[str, str]]:
    """Yields a (name, zone) pair for each zone's city, abbreviations, region and country, in all our languages."""
    locales = [Locale.parse(language, sep="-") for language in (*i18n.ALL, "en-GB")]
    for zone, country in _countries().items():
        in_babel = _in_babel(zone)
        yield from ((name.rpartition("/")[2], zone) for name in (zone, in_babel))
        for abbreviation in {datetime(2026, month, 1, tzinfo=rules(zone)).tzname() or "" for month in (1, 7)}:
            if abbreviation.isalpha():
                yield abbreviation, zone
        for locale in locales:
            region = locale.meta_zones.get(get_global("meta_zones").get(in_babel), {})
            spoken = [name for width in ("long", "short") for name in region.get(width, {}).values()]
            spoken += [locale.time_zones.get(in_babel, {}).get("city"), locale.territories.get(country)]
            yield from ((name, zone) for name in spoken if name and _folded(name))


@cache
def _countries() -> dict[str, str]:
    """Maps each time zone to its country's code."""
    return {zone: country for country, _, zone, *_ in _table("zone.tab")}


@cache
def _largest() -> set[str]:
    """Returns the most populous zone of each group of zones whose clocks agree from now on."""
    return {zone for _, _, zone, *_ in _table("zonenow.tab")}


def _table(name: str) -> list[list[str]]:
    """Returns the rows of one of tzdata's tab-separated files, without its comments."""
    text = files("tzdata").joinpath("zoneinfo", name).read_text("utf-8")
    return [line.split("\t") for line in text.splitlines() if not line.startswith("#")]


def _where_it_is_spoken(locale: str) -> list[str]:
    """Returns the zones of a locale's country, or for a region such as es-419, of all countries with its language."""
    language, _, country = locale.partition("-")
    countries = {country or get_global("likely_subtags").get(language, "").rpartition("_")[2]}
    if country.isdigit():
        countries = {each for each in _countries().values() if language in get_official_languages(each, de_facto=True)}
    return [zone for zone, its_country in _countries().items() if its_country in countries]


def _best_known_first(zones: Iterable[str]) -> list[str]:
    """Returns zones without repeats, sorted so that those that Windows offers come first, and then large countries'.

    The number of a country's languages stands in for its size.
    """
    offered, languages = set(get_global("windows_zone_mapping").values()), get_global("territory_languages")

    def fame(zone: str) -> tuple[bool, int, bool]:
        return _in_babel(zone) in offered, len(languages.get(_countries().get(zone, ""), ())), zone in _largest()

    return sorted(dict.fromkeys(zones), key=fame, reverse=True)


def _distinct(zones: Iterable[str], now: float) -> list[str]:
    """Returns the best known zone of each group whose clocks agree throughout this year and the next."""
    by_clocks: dict[tuple[timedelta | None, ...], str] = {}
    for zone in _best_known_first(zones):
        by_clocks.setdefault(_offsets(zone, datetime.fromtimestamp(now, UTC).year), zone)
    return list(by_clocks.values())


@cache
def _offsets(zone: str, year: int) -> tuple[timedelta | None, ...]:
    """Returns a zone's offset from UTC in each week of that year and the next."""
    first = datetime(year, 1, 1, 12, tzinfo=rules(zone))
    return tuple((first + timedelta(weeks=week)).utcoffset() for week in range(105))


def _in_babel(zone: str) -> str:
    """Returns the name by which Babel knows a zone, which for some is an old one."""
    return str(get_global("zone_aliases").get(zone, zone))


def _is_a_place(zone: str) -> bool:
    """Says whether a zone is named for a place, unlike EST (no summer time) or Etc/GMT+5 (its sign is reversed)."""
    return "/" in zone and not zone.startswith("Etc/")


def _folded(name: str) -> str:
    """Returns a name as `names` keys it: its words alone, in lower case.

    The time in a `label` is dropped, since a suggestion that was picked can arrive as text.
    """
    return " ".join(re.findall(r"[^\W_]+", undressed(name.partition("·")[0])))
