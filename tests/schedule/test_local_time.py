"""Times and places, as admins type them."""

import zoneinfo
from datetime import UTC, datetime, time

import pytest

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
    assert [f"{each:%H:%M}" for each in local_time.meanings(typed)] == read.split()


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
    ],
)
def test_a_place_with_one_meaning_is_taken(typed, zone):
    assert zones.meanings(typed, WINTER) == [zone]


@pytest.mark.parametrize(
    ("typed", "among"),
    [
        ("EST", "America/New_York"),
        ("CET", "Europe/Berlin"),
        ("UTC+2", "Africa/Johannesburg"),
        ("USA", "America/Chicago"),
        ("Seattle", "America/Los_Angeles"),
        ("../../etc/passwd", "UTC"),
        ("Etc/GMT+5", "UTC"),
    ],
)
def test_any_other_is_not_guessed_and_gets_a_short_list(typed, among):
    likely = zones.likely(typed, "en-US", WINTER)
    assert len(zones.meanings(typed, WINTER)) != 1 and len(likely) <= 10
    assert any(When(time(20), each).after(WINTER) == When(time(20), among).after(WINTER) for each in likely)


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
