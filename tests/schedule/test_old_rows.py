"""The jobs that release 2.0.0 stored, all in one format, open whole in each job's own."""

import json
import shutil
import sqlite3
from contextlib import closing, contextmanager
from datetime import time

import pytest
from msgspec.structs import fields

from bot.db.connection import make_engine
from bot.db.copy import copy
from bot.db.migrate import migrate
from bot.schedule import jobs
from bot.schedule.jobs import Crown, Daily, Job, LastPost, Night, Trouble, Welcome
from bot.schedule.local_time import When
from bot.schedule.overview import SENTENCES
from tests.croupier import Croupier
from tests.db.test_releases import FIXTURES

DUE_AT = 1800000120.0
SINCE_2_0_0 = ("game", "error_code", "look", "made_on", "made")
TROUBLES = {
    Trouble.UNREACHABLE: "Discord couldn't be reached. I keep trying.",
    Trouble.REFUSED: (
        "Discord refused. Check that I'm not timed out, and that AutoMod lets me post. I try again by myself."
    ),
    Trouble.CROWN_IS_TOO_HIGH: (
        "Discord refused. In Server Settings > Roles, drag my own role above the crown. I try again by myself."
    ),
    Trouble.CHANNEL_IS_BUSY: (
        "Another game held the channel at the last one's time. A channel of its own would keep it free."
    ),
    Trouble.CHANNEL_IS_GONE: "Its channel has been deleted. Use its command again, with another `channel`.",
    Trouble.CANNOT_POST: "In that channel I need View Channel, Send Messages and Read Message History.",
    Trouble.CANNOT_CROWN: "For the crown I need Manage Roles. Turn it on in Server Settings > Roles, for my own role.",
}


def as_stored(job, guild_id, **state):
    """Returns a row as 2.0.0 wrote it, which left out the welcome's name since that was the default."""
    name = {} if job == "welcome" else {"job": job}
    return guild_id, job, DUE_AT, json.dumps({"guild_id": guild_id, **name, **state})


@pytest.fixture
def upgraded(url, tmp_path):
    @contextmanager
    def with_rows(*rows):
        file = shutil.copy(FIXTURES / "2.0.0.sqlite", tmp_path)
        with closing(sqlite3.connect(file)) as raw, raw:
            raw.executemany("INSERT INTO schedules (guild_id, job, due_at, state) VALUES (?, ?, ?, ?)", rows)
        engine = make_engine(f"sqlite:///{file}")
        if url.startswith("postgresql"):
            copy(engine, engine := make_engine(url), lambda *_: None)
        migrate(engine)
        with Croupier(engine) as club:
            yield club

    return with_rows


def test_each_job_keeps_every_field_that_it_uses_and_no_other(upgraded):
    shared = {"since": 1799000000.5, "refusals": 2}
    of_a_post = {"channel_id": 7, "language": "de", **shared}
    of_a_night = {"games": 3, "role_id": 8, "may_ping_any_role": True, "opened_for": 9.0, "table_id": 2**62, "empty": 2}
    of_a_crown = {"is_wanted": True, "role_id": 10, "worn_by": 2**55 + 1, "old_role_id": 11, **shared}
    last_post = {"channel_id": 7, "message_id": 2**62 + 1, "at": 12.5, "names_a_champion": True}
    berlin, at = {"time": "20:30:00", "zone": "Europe/Berlin"}, 1800000000.0
    of_a_day = {"run_time": at, "tried": True, "told_week": "2027-W01", **of_a_post}
    rows = [
        as_stored("welcome", 1, run_time=at, tried=True, **of_a_post),
        as_stored("daily", 1, when=berlin | {"weekday": None}, last_post=last_post, **of_a_day),
        as_stored("night", 1, run_time=at, tried=True, when=berlin | {"weekday": 0}, **of_a_night, **of_a_post),
        as_stored("crown", 1, run_time=at, **of_a_crown),
    ]
    expected = [
        Welcome(1, DUE_AT, joined_at=at, tried=True, **of_a_post),
        Daily(1, DUE_AT, when=When(time(20, 30), "Europe/Berlin"), last_post=LastPost(**last_post), **of_a_day),
        Night(1, DUE_AT, run_time=at, when=When(time(20, 30), "Europe/Berlin", 0), **of_a_night, **of_a_post),
        Crown(1, DUE_AT, **of_a_crown),
    ]
    with upgraded(*rows) as club:
        assert [club.run(jobs.load, 1, type(each)) for each in expected] == expected
        stored = {row["job"]: json.loads(row["state"]) for row in club.dump()["schedules"] if row["guild_id"] == 1}
    for each in expected:
        assert set(stored[each.job]) == {field.name for field in fields(each)} - {"due_at", "trouble", *SINCE_2_0_0}


def test_each_trouble_of_each_job_is_shown_as_the_same_sentence(upgraded):
    assert SENTENCES.items() >= TROUBLES.items() and set(SENTENCES) == set(Trouble)
    rows = [as_stored(job, n, trouble=sentence) for job in Job for n, sentence in enumerate(TROUBLES.values(), 1)]
    with upgraded(*rows) as club:
        for kind in jobs.KINDS.values():
            assert [club.run(jobs.load, n, kind).trouble for n in range(1, len(TROUBLES) + 1)] == list(TROUBLES)


def test_a_trouble_that_is_not_known_is_dropped_and_its_job_goes_on(upgraded):
    with upgraded(*(as_stored(job, 1, refusals=1, trouble="Missing Access") for job in Job)) as club:
        for kind in jobs.KINDS.values():
            assert club.run(jobs.load, 1, kind) == kind(1, DUE_AT, refusals=1)


def test_a_welcome_that_was_posted_stays_stopped(upgraded):
    with upgraded((1, "welcome", None, '{"guild_id":1,"run_time":1800000000.0,"tried":true,"channel_id":7}')) as club:
        assert club.run(jobs.load, 1, Welcome) == Welcome(1, joined_at=1800000000.0, tried=True, channel_id=7)


def test_a_damaged_row_is_left_as_it_is_and_stops_no_other(upgraded):
    with upgraded((1, "daily", None, "{"), (2, "daily", None, "[]"), as_stored("daily", 3, channel_id=7)) as club:
        assert sorted(row["state"] for row in club.dump()["schedules"] if row["guild_id"] < 3) == ["[]", "{"]
        assert club.run(jobs.load, 3, Daily) == Daily(3, DUE_AT, channel_id=7)
