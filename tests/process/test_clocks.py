"""A host whose clock is wrong, or steps."""

import time

import pytest

from bot.schedule import jobs
from bot.schedule.jobs import Daily
from tests.process.stage import latest
from tests.standin.models import text_of

WRONG_CLOCK, DAY = ("-m", "tests.process.wrong_clock"), 86_400


async def test_deadlines_pass_whichever_way_the_clock_steps(offstage):
    stage, fake = offstage, offstage.fake
    await (await stage.another(*WRONG_CLOCK, "run", ROUND_SECONDS="3")).start()
    for step in (-600, 8 * 3600):
        board = await stage.game(stage.ann, stage.bob)
        deadline = stage.table().deadline
        (stage.folder / "clock").write_text(str(step))
        await fake.until(lambda board=board: "No game" in text_of(board))
        assert time.time() > deadline - 1
    assert "Traceback" not in stage.log


async def test_a_clock_that_is_a_month_fast_costs_no_post_game_or_deletion_and_is_named(offstage):
    stage, fake = offstage, offstage.fake
    (stage.folder / "clock").write_text(str(30 * DAY))
    await (await stage.another(*WRONG_CLOCK, "run")).start()
    await fake.slash(fake.owner, stage.room, "schedule daily")
    await fake.until(lambda: stage.query(jobs.load, stage.guild.id, Daily).last_post)
    assert stage.query(jobs.load, stage.guild.id, Daily).due_at <= time.time() + DAY
    await fake.click(stage.ann, await stage.game(stage.ann, stage.bob), "Roll")
    question = (await fake.slash(stage.cy, stage.room, "mydata delete")).message
    await fake.click(stage.cy, question, "Confirm")
    await fake.until(lambda: "Done." in text_of(question))
    assert "ann rolled" in latest(stage.room) and "clock is 43,200 min fast" in stage.log
    doctor = await stage.another(*WRONG_CLOCK, "doctor", name="doctor")
    with pytest.raises(RuntimeError, match="clock is 43,200 min fast"):
        await doctor.start()


@pytest.mark.parametrize("error", [-3600, 40 * DAY])
async def test_one_reply_with_a_wrong_date_moves_no_clock(offstage, error):
    stage, fake = offstage, offstage.fake
    fake.wrong_dates = [0, 0, error]  # Even as it logs in.
    await stage.bot.start()
    await fake.slash(stage.ann, stage.dm, "piles", practice=True)
    await fake.quiet()
    fake.wrong_dates = [error]
    await fake.slash(stage.bob, stage.room, "help")
    await fake.quiet()
    await fake.slash(stage.bob, stage.room, "dice solo")
    assert [abs((row["id"] >> 20) / 1000 - time.time()) < 600 for row in stage.dump()["tables"]] == [True, True]
    assert "clock is" not in stage.log
