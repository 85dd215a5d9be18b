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
LARGE = 25  # The weight of an international airport, where any other has 1. Weights stand in for people.
_OFFSET = re.compile(r"(?:utc|gmt)? ?([-+]) ?(0?[0-9]|1[0-4])(?::?([0-5][0-9]))?")
_NICKNAMES = {"GB": "UK", "US": "US,USA", "AE": "UAE", "TR": "Turkey", "NL": "Holland"}  # By country or by zone.
_NICKNAMES |= {"America/Los_Angeles": "LA,L.A.,SF,Bay Area,West Coast", "America/New_York": "East Coast"}
_FILLERS = re.compile(r"\b(time ?zone|time|zone|standard|daylight|in)\b")


@cache
def rules(zone: str) -> tzinfo:
    """Returns the rules of a zone such as Europe/Berlin, from the tzdata package, or of an offset such as UTC+08:00."""
    if zone.startswith("UTC"):
        return datetime.strptime(zone.removeprefix("UTC") or "Z", "%z").tzinfo or UTC
    with files("tzdata").joinpath("zoneinfo", *zone.split("/")).open("rb") as file:
        return ZoneInfo.from_file(file, zone)


def meanings(typed: str, now: float) -> list[str]:
    """Returns each zone that a place or an offset could mean, the most lived in first, or none if it is unknown."""
    return _distinct(_weighed(typed), now)


def sure_meaning(typed: str, now: float) -> str | None:
    """Returns the zone that was meant, or None if it has rivals, or only small airports speak for it."""
    found = meanings(typed, now)
    known, towns = _named(_folded(typed).split())
    return found[0] if len(found) == 1 and (known or not 0 < towns.total() < LARGE) else None


def likely(typed: str, locale: str, now: float) -> list[str]:
    """Returns up to `MOST_CHOICES` zones to offer for what has been typed, or else those of a Discord locale."""
    found = meanings(typed, now) if typed else []
    if not found and (start := _folded(typed)):
        every_name = (each for kind in names() for each in kind.items())
        alike = (zones for name, zones in every_name if f" {start}" in f" {name}" or f" {name} " in f" {start} ")
        found = _distinct(sum(alike, Counter[str]()), now)
    return (found or [*_distinct(_where_it_is_spoken(locale), now)[: MOST_CHOICES - 1], "UTC"])[:MOST_CHOICES]


def label(zone: str, now: float, say: i18n.Translator) -> str:
    """Returns a zone's city with what sets it apart, as in "New York · 19:00 · clocks change"."""
    clocks = say("clocks change") if len(set(_offsets(zone, now))) > 1 else say("clocks never change")
    return f"{zone.rpartition('/')[2].replace('_', ' ')} · {datetime.fromtimestamp(now, rules(zone)):%H:%M} · {clocks}"


def _weighed(typed: str) -> Counter[str]:
    """Returns the zones that a text could mean, by weight. A town counts for nothing beside a far larger namesake."""
    if offset := _OFFSET.fullmatch(undressed(typed).partition("·")[0].strip().replace("−", "-")):
        return Counter([f"UTC{offset[1]}{offset[2]:0>2}:{offset[3] or '00'}"])
    words = _folded(typed).split()
    known, towns = _named(words)
    found = known + Counter({zone: weight for zone, weight in towns.items() if weight * LARGE > known.total()})
    for split in range(1, len(words)):  # A place can be narrowed by a wider one, as in "London, Ontario".
        found = found or sum(_named(words[:split]), Counter[str]()) & sum(_named(words[split:]), Counter[str]())
    return found


def _named(words: list[str]) -> list[Counter[str]]:
    """Returns the zones that these folded words mean as a zone's own name, and then as an airport's place."""
    return [kind.get(" ".join(words), Counter()) for kind in names()]


@cache
def names() -> tuple[dict[str, Counter[str]], dict[str, Counter[str]]]:
    """Maps the zones' own names, and then the airports' places, to weighed zones. It takes about a second, once."""
    of_zones, of_airports = defaultdict[str, Counter[str]](Counter), defaultdict[str, Counter[str]](Counter)
    for zone in _countries():
        for name in _names_in_babel(zone):
            of_zones[_folded(name)][zone] = _weights()[zone]
    for zone in files("tzdata").joinpath("zones").read_text().split():
        if "/" in zone and not zone.startswith("Etc/"):  # Etc/GMT+5 is five hours behind, and EST has no summer time.
            of_zones[_folded(zone)] = Counter([zone])
    for airport, weight in _airports():
        for name in filter(None, (airport["city"], airport["subd"])):
            of_airports[_folded(name)][airport["tz"]] += weight
    for code, city in airportsdata.load_iata_macs().items():  # These have several airports, and a code such as NYC.
        for name in (code, city["name"]):
            of_airports[_folded(name)].update({each["tz"]: LARGE for each in city["airports"].values()})
    return of_zones | {"": Counter(), "utc": Counter(["UTC"]), "gmt": Counter(["Europe/London", "UTC"])}, of_airports


def _names_in_babel(zone: str) -> Iterator[str]:
    """Yields a zone's city, abbreviations, long names and country, in all our languages. Some may be empty."""
    in_babel, country = get_global("zone_aliases").get(zone, zone), _countries()[zone]  # Babel has some old names.
    yield from (name.rpartition("/")[2] for name in (zone, in_babel))
    yield from (name for key in (country, zone) for name in _NICKNAMES.get(key, "").split(","))
    for month in (1, 7):
        yield datetime(2026, month, 1, tzinfo=rules(zone)).strftime("%Z").strip("+-0123456789")
    for locale in (Locale.parse(language, sep="-") for language in (*i18n.ALL, "en-GB")):
        yield from (locale.time_zones.get(in_babel, {}).get("city", ""), locale.territories[country])
        for form in locale.meta_zones.get(get_global("meta_zones").get(in_babel), {}).values():
            yield from form.values()


def _airports() -> list[tuple[airportsdata.Airport, int]]:
    """Returns each airport that has a code for tickets, with its weight."""
    return [(each, LARGE if "International" in each["name"] else 1) for each in airportsdata.load("IATA").values()]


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
