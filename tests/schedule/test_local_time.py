"""Times and places, as admins type them."""

import zoneinfo
from datetime import UTC, datetime, time

import pytest
from msgspec.structs import replace

from bot.i18n import ENGLISH
from bot.schedule import local_time, zones
from bot.schedule.local_time import When

WINTER = datetime(2027, 1, 15, tzinfo=UTC).timestamp()
TIMES = {
    "20:00": [
        "20:00",
        "8pm",
        "20",
        "20 Uhr",
        "２０：００",
        "8 P.M.",
        "20h",
        "в 8 вечера",
        "8 de la noche",
        "8 da noite",
    ],
    "20:30": ["20h30", "830pm", "8.30 PM", "2030", "20.30 Uhr"],
    "19:30": ["1930"],
    "07:30": ["07:30", "7:30am", "0730"],
    "12:00": ["noon", "midi", "12pm"],
    "00:00": ["12 a.m.", "midnight", "0:00", "24:00"],
    "07:00 19:00": ["7"],
    "07:30 19:30": ["7:30", "730"],
    "": ["25:00", "13am", "7:61", "soon", "evening", ""],
}


@pytest.mark.parametrize(("typed", "read"), [(typed, read) for read, forms in TIMES.items() for typed in forms])
def test_times(typed, read):
    assert [f"{each.time:%H:%M}" for each in local_time.meanings(typed)] == read.split()
    assert local_time.split_off_zone(typed, WINTER) == (typed, None)


@pytest.mark.parametrize(
    ("typed", "starts"),
    [
        *((end, "Sun 00:00") for end in ("midnight", "24:00", "12 at night", "minuit", "12 de la noche", "12 ночи")),
        ("12:30 at night", "Sun 00:30"),
        *((start, "Sat 00:00") for start in ("0:00", "12am")),
    ],
)
def test_saturdays_midnight_is_its_end(typed, starts):
    [when] = local_time.meanings(typed)
    assert f"{datetime.fromtimestamp(replace(when, weekday=5).after(WINTER), UTC):%a %H:%M}" == starts


@pytest.mark.parametrize(
    ("typed", "parts"),
    [
        ("8pm EST", ("8pm", "EST")),
        ("8 pm New York time", ("8 pm", "New York time")),
        ("20:00 UTC+2", ("20:00", "UTC+2")),
        ("8 in the evening", ("8 in the evening", None)),
        ("8pm - 10", ("8pm - 10", None)),
        ("7pm LA", ("7pm", "LA")),
        ("8pm La Paz", ("8pm", "La Paz")),
        ("8pm (Berlin)", ("8pm", "(Berlin)")),
        ("8 pm Narnia", ("8 pm", "Narnia")),
        ("8 de la noche", ("8 de la noche", None)),
    ],
)
def test_a_time_can_bring_its_zone(typed, parts):
    assert local_time.split_off_zone(typed, WINTER) == parts


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        ("new york", "America/New_York"),
        ("europe/berlin", "Europe/Berlin"),
        ("Germany", "Europe/Berlin"),
        ("Deutschland", "Europe/Berlin"),
        ("India", "Asia/Kolkata"),
        ("São Paulo", "America/Sao_Paulo"),
        ("Москва", "Europe/Moscow"),
        ("Istanbul", "Europe/Istanbul"),
        ("utc", "UTC"),
        *((place, "Europe/London") for place in ("UK time", "England", "London")),
        *((place, "Europe/Berlin") for place in ("Berlin, Germany", "Munich", "Berlin · 20:00 · clocks change")),
        *((place, "America/Los_Angeles") for place in ("Seattle", "Portland, Oregon", "California", "L.A.")),
        ("London, Ontario", "America/Toronto"),
        ("Paris, Texas", "America/Chicago"),
        ("San Juan, Puerto Rico", "America/Puerto_Rico"),
        ("Turkey", "Europe/Istanbul"),
        ("Liechtenstein", "Europe/Vaduz"),
        ("Mumbai", "Asia/Kolkata"),
        ("in Chicago", "America/Chicago"),
        ("West Coast", "America/Los_Angeles"),
        ("NYC", "America/New_York"),
        ("Sydney", "Australia/Sydney"),
        *((offset, "UTC+08:00") for offset in ("UTC+8", "gmt +08:00", "+8", "UTC+08:00 · 20:00 · clocks never change")),
        ("UTC−3:30", "UTC-03:30"),
    ],
)
def test_a_place_with_one_meaning_is_taken(typed, zone):
    assert zones.sure_meaning(typed, WINTER) == zone


@pytest.mark.parametrize(
    ("typed", "among"),
    [
        ("EST", "America/New_York"),
        ("CET", "Europe/Berlin"),
        ("USA", "America/Chicago"),
        ("Georgia", "Asia/Tbilisi"),
        ("Washington", "America/New_York"),
        ("Mexico", "America/Tijuana"),
        ("San Juan", "America/Puerto_Rico"),
        ("Santa Barbara", "America/Los_Angeles"),
        ("Norfolk", "America/New_York"),
        ("Naples", "America/New_York"),
        ("León", "Europe/Madrid"),
        ("Seattle, WA", "America/Los_Angeles"),
        ("New England", "Europe/London"),
        ("UTC+15", "UTC"),
        ("../../etc/passwd", "UTC"),
        ("Etc/GMT+5", "UTC"),
    ],
)
def test_any_other_is_not_guessed_and_gets_a_short_list(typed, among):
    likely = zones.likely(typed, "en-US", WINTER)
    assert not zones.sure_meaning(typed, WINTER) and len(likely) <= 10
    assert any(When(time(20), each).after(WINTER) == When(time(20), among).after(WINTER) for each in likely)


@pytest.mark.parametrize(
    ("typed", "locale", "first"),
    [
        ("Pacific", "en-US", ["America/Los_Angeles"]),
        ("Central", "en-US", ["America/Chicago"]),
        ("Mountain Time", "en-US", ["America/Denver"]),
        ("GMT", "en-US", ["Europe/London", "UTC"]),
        ("Australia", "en-US", ["Australia/Sydney"]),
        ("Florida", "en-US", ["America/New_York", "America/Chicago"]),
        ("", "es-419", ["America/Mexico_City", "America/Bogota"]),
        ("", "uk", ["Europe/Kyiv"]),
    ],
)
def test_the_zone_where_most_people_live_comes_first(typed, locale, first):
    assert zones.likely(typed, locale, WINTER)[: len(first)] == first


@pytest.mark.parametrize("typed", ["Narnia", "time", "???"])
def test_what_is_no_place_means_nothing(typed):
    assert zones.meanings(typed, WINTER) == []


def test_a_choice_says_what_sets_it_apart():
    assert [zones.label(zone, WINTER, ENGLISH) for zone in zones.meanings("Mountain", WINTER)[:2]] == [
        "Denver · 17:00 · clocks change",
        "Phoenix · 17:00 · clocks never change",
    ]


def test_an_offset_is_kept_as_it_was_given():
    assert f"{datetime.fromtimestamp(When(time(20), 'UTC-03:30').after(WINTER), UTC):%H:%M}" == "23:30"


def test_the_rules_are_those_that_we_ship_whatever_the_system_has(tmp_path):
    (tmp_path / "America").mkdir()
    (tmp_path / "America/Vancouver").write_bytes(b"an old file")
    zoneinfo.reset_tzpath([str(tmp_path)])
    zones.rules.cache_clear()
    try:
        assert f"{datetime.fromtimestamp(When(time(20), 'America/Vancouver').after(WINTER), UTC):%H:%M}" == "03:00"
    finally:
        zoneinfo.reset_tzpath()


@pytest.mark.parametrize(
    ("since", "starts"), [("03-23", ["03-29 01:30", "04-05 00:30"]), ("10-19", ["10-25 00:30", "11-01 01:30"])]
)
def test_a_skipped_time_comes_an_hour_later_and_a_repeated_one_once(since, starts):
    weekly, at = When(time(2, 30), "Europe/Berlin", 6), datetime.fromisoformat(f"2026-{since}T00:00Z").timestamp()
    for start in starts:
        assert f"{datetime.fromtimestamp(at := weekly.after(at), UTC):%m-%d %H:%M}" == start
