"""A month in three servers, each across its own change of clocks."""

import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.cli.demo.simulator import text_of
from bot.schedule import jobs
from tests.golden.piles import play_a_run
from tests.golden.theatre import Theatre
from tests.schedule.test_posts import DAILY


@pytest.mark.parametrize(
    ("place", "zone", "first_day"),
    [
        ("Los Angeles", "America/Los_Angeles", "2026-02-23"),
        ("Germany", "Europe/Berlin", "2026-03-16"),
        ("Sydney", "Australia/Sydney", "2026-03-23"),
    ],
)
async def test_each_post_comes_at_its_local_time(simulated, monkeypatch, place, zone, first_day):
    play, real_time = Theatre(simulated), time.time
    await play.skip_to(start := datetime.fromisoformat(first_day).replace(hour=19, tzinfo=ZoneInfo(zone)))
    await play.command(play.ann, "schedule daily", time="6pm", zone=place, crown=True)
    await play.command(play.ann, "schedule night", day="friday", time="20h30", zone=place, games=1)
    while (now := play.env.now()) < start + timedelta(days=28):
        step = {9: -600, 18: 8 * 3600}.get((now - start).days, 0)
        monkeypatch.setattr(time, "time", lambda step=step: real_time() + step)  # The host's own clock.
        schedules = await play.env.bot.db.read(jobs.of_server, play.env.guild.id)
        await play.skip_to(datetime.fromtimestamp(min(each.due_at for each in schedules), UTC))
        if "join" in play.buttons(play.board()):
            await play.skip_to(play.env.now() + timedelta(minutes=10))
            await play.wait(3)
        else:
            await play_a_run(play, play.bob)

    def times(words):
        found = [each for each in play.room.history() if words in text_of(each) and not each.flags.ephemeral]
        return [each.created_at.astimezone(ZoneInfo(zone)) for each in found]

    assert {f"{each:%H:%M}" for each in times(DAILY)} == {"18:00"}
    assert len({each.date() for each in times(DAILY)}) == len(times(DAILY)) >= 28
    assert [f"{each:%a %H:%M}" for each in times("Nobody joined")] == ["Fri 20:20"] * 4
    assert len(times("champion at Piles: Bob")) == 4 and len({each.utcoffset() for each in times(DAILY)}) == 2
