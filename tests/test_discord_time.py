import time
from collections import deque

import pytest

from bot import discord_time

TRUE_TIME, DAY = 1_800_000_000, 86_400


@pytest.fixture
def error_after(monkeypatch):
    """Returns how wrong our clock is after replies whose dates are this wrong."""

    def error_after(*errors, ours=0, machine=0):
        monkeypatch.setattr(discord_time, "monotonic", lambda: 0)
        monkeypatch.setattr(discord_time, "_offset", TRUE_TIME + ours)
        monkeypatch.setattr(discord_time, "_heard", deque(maxlen=discord_time.REMEMBERED))
        monkeypatch.setattr(time, "time", lambda: TRUE_TIME + machine)
        for error in errors:
            discord_time.note_reply_date(TRUE_TIME + error, asked_at=discord_time.now())
        return int(discord_time.now() - TRUE_TIME)

    return error_after


@pytest.mark.parametrize("wrong", [-3600, 40 * DAY, 60])
def test_one_or_two_replies_move_nothing(error_after, wrong):
    assert error_after(wrong) == error_after(0, 0, wrong, 0, wrong) == error_after(*[wrong, 0, 0] * 9, wrong) == 0


def test_the_three_replies_of_a_login_put_a_wrong_machine_right(error_after):
    slow = {"ours": -35 * DAY, "machine": -35 * DAY}
    assert error_after(0, 0, 0, **slow) == error_after(0, 40 * DAY, 0, 0, **slow) == 0


def test_after_a_sleep_one_reply_that_agrees_with_the_machine_is_enough(error_after):
    assert error_after(0, ours=-8 * 3600) == 0
