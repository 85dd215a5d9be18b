"""Finds time zones as people name them: by a city, a region, a country, an abbreviation or an offset.

The rules are those of the tzdata package, never the system's, which may be years old. Countries and the zones' own
cities are Babel's, in all our languages. Other cities and regions are those of the airportsdata package, in English.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta, tzinfo
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

import airportsdata
from babel import Locale
from babel.core import get_global
from babel.languages import get_official_languages

from bot import i18n
from bot.messaging.words import undressed

MOST_CHOICES = 10
INTERNATIONAL = 25  # How many small airports an international one counts as, in guessing where people live.
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+]) ?(0?[0-9]|1[0-4])(?::?([0-5][0-9]))?")
_NICKNAMES = {"GB": "UK", "US": "US USA", "AE": "UAE"}
_FILLERS = re.compile(r"\b(time ?zone|time|zone|standard|daylight)\b")


@cache
def rules(zone: str) -> tzinfo:
    """Returns the rules of a zone such as Europe/Berlin, from the tzdata package, or of an offset such as UTC+08:00."""
    if zone.startswith("UTC"):
        return datetime.strptime(zone.removeprefix("UTC") or "Z", "%z").tzinfo or UTC
    with files("tzdata").joinpath("zoneinfo", *zone.split("/")).open("rb") as file:
        return ZoneInfo.from_file(file, zone)


def meanings(typed: str, now: float) -> list[str]:
    """Returns each zone that a place or an offset could mean, the most lived in first, or none if it is unknown."""
    if offset := _OFFSET.fullmatch(undressed(typed).partition("·")[0].strip().replace("−", "-")):
        return [f"UTC{offset[1]}{offset[2]:0>2}:{offset[3] or '00'}"]
    words = _folded(typed).split()
    found = names().get(" ".join(words), Counter())
    for split in range(1, len(words)):  # A place can be narrowed by a wider one, as in "Portland, Oregon".
        place, wider = (names().get(" ".join(part), Counter()) for part in (words[:split], words[split:]))
        found = found or place & wider
    return _distinct(found, now)


def likely(typed: str, locale: str, now: float) -> list[str]:
    """Returns up to `MOST_CHOICES` zones to offer for what has been typed, or else those of a Discord locale."""
    found = meanings(typed, now) if typed else []
    if not found and (start := _folded(typed)):
        alike = (zones for name, zones in names().items() if f" {start}" in f" {name}" or f" {name} " in f" {start} ")
        found = _distinct(sum(alike, Counter[str]()), now)
    return (found or [*_distinct(_where_it_is_spoken(locale), now)[: MOST_CHOICES - 1], "UTC"])[:MOST_CHOICES]


def label(zone: str, now: float, say: i18n.Translator) -> str:
    """Returns a zone's city with what sets it apart, as in "New York · 19:00 · clocks change"."""
    clocks = say("clocks change") if len(set(_offsets(zone, now))) > 1 else say("clocks never change")
    return f"{zone.rpartition('/')[2].replace('_', ' ')} · {datetime.fromtimestamp(now, rules(zone)):%H:%M} · {clocks}"


@cache
def names() -> dict[str, Counter[str]]:
    """Maps each name that people may type, folded, to the zones that it can mean, each with its weight in airports.

    The map takes about a second and some megabytes, so it is made only once an admin sets a schedule.
    """
    own_cities, others = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    for zone in _countries():
        for found, its_names in zip((own_cities, others), _names_in_babel(zone), strict=True):
            for name in filter(None, its_names):
                found[_folded(name)][zone] = _weights()[zone]
    for airport, weight in _airports():
        others[_folded(airport["subd"])][airport["tz"]] += weight
        if weight == INTERNATIONAL or airport["country"] != "US":  # The US has a small Naples, Athens and Paris.
            others[_folded(airport["city"])][airport["tz"]] += weight
    for code, city in airportsdata.load_iata_macs().items():  # These have several airports, and a code such as NYC.
        for name in (code, city["name"]):
            others[_folded(name)].update(each["tz"] for each in city["airports"].values())
    every_zone = files("tzdata").joinpath("zones").read_text().split()
    exact = {_folded(zone): Counter([zone]) for zone in every_zone if "/" in zone and not zone.startswith("Etc/")}
    return {**others, **own_cities, **exact, "utc": Counter(["UTC"]), "": Counter()}  # So London is not Ontario's.


def _names_in_babel(zone: str) -> tuple[list[str], list[str]]:
    """Returns the names of a zone's city, and then its abbreviations, long names and country, in all our languages."""
    in_babel, country = get_global("zone_aliases").get(zone, zone), _countries()[zone]  # Babel has some old names.
    cities, others = [name.rpartition("/")[2] for name in (zone, in_babel)], _NICKNAMES.get(country, "").split()
    others += [datetime(2026, month, 1, tzinfo=rules(zone)).strftime("%Z").strip("+-0123456789") for month in (1, 7)]
    for locale in (Locale.parse(language, sep="-") for language in (*i18n.ALL, "en-GB")):
        long_names = locale.meta_zones.get(get_global("meta_zones").get(in_babel), {})
        cities.append(locale.time_zones.get(in_babel, {}).get("city"))
        others += [locale.territories[country], *(name for form in long_names.values() for name in form.values())]
    return [city for city in cities if city not in others], others  # In French, Mexico City is Mexico.


def _airports() -> Iterator[tuple[airportsdata.Airport, int]]:
    """Yields each airport that has a code for tickets, with its weight."""
    for airport in airportsdata.load("IATA").values():
        yield airport, INTERNATIONAL if "International" in airport["name"] else 1


@cache
def _weights() -> Counter[str]:
    """Maps each zone to the weight of its airports, which stands in for how many people live there."""
    weights = Counter(_countries().keys())
    for airport, weight in _airports():
        weights[airport["tz"]] += weight
    return weights


@cache
def _countries() -> dict[str, str]:
    """Maps each time zone to its country's code."""
    lines = files("tzdata").joinpath("zoneinfo", "zone.tab").read_text("utf-8").splitlines()
    return {zone: country for country, _, zone, *_ in (line.split("\t") for line in lines if line[0] != "#")}


def _where_it_is_spoken(locale: str) -> Counter[str]:
    """Returns the zones of a locale's country, or for a region such as es-419, of all countries with its language."""
    language, _, country = locale.partition("-")
    countries = {country or get_global("likely_subtags").get(language, "").rpartition("_")[2]}
    if country.isdigit():
        countries = {each for each in _countries().values() if language in get_official_languages(each, de_facto=True)}
    return Counter({zone: _weights()[zone] for zone, its_country in _countries().items() if its_country in countries})


def _distinct(zones: Counter[str], now: float) -> list[str]:
    """Returns the heaviest zone of each group whose clocks agree, with the heaviest group first."""
    groups = defaultdict[tuple[timedelta | None, ...], list[str]](list)
    for zone, _ in zones.most_common():
        groups[_offsets(zone, now)].append(zone)
    return [group[0] for group in sorted(groups.values(), key=lambda group: -sum(zones[each] for each in group))]


def _offsets(zone: str, now: float) -> tuple[timedelta | None, ...]:
    """Returns a zone's offset from UTC in each of the coming 53 weeks."""
    return tuple((datetime.fromtimestamp(now, rules(zone)) + timedelta(weeks=week)).utcoffset() for week in range(53))


def _folded(name: str) -> str:
    """Returns a name's telling words, in lower case. A picked `label` can arrive as text, so its end is cut."""
    return " ".join(re.findall(r"[^\W_]+", _FILLERS.sub("", undressed(name.partition("·")[0]))))
