"""A host who sets up nothing has a backup."""

import shutil
import signal
import time

from bot.db import backups, last_seen
from bot.db.connection import engine_of
from tests.process.stage import finish
from tests.standin.models import text_of


async def test_the_bot_makes_a_backup_which_brings_back_a_database_that_is_corrupt(offstage):
    stage, fake, folder = offstage, offstage.fake, offstage.folder / "bot.db.backups"
    await stage.bot.start()
    await fake.until(lambda: "Backed up" in stage.log)
    board = await stage.game(stage.ann, stage.bob)
    assert await stage.bot.kill(signal.SIGTERM) == 0
    assert abs(last_seen.stored_in(engine_of(stage.folder / "bot.db")) - time.time()) < 600
    [first] = folder.iterdir()
    for day in (1, 2):
        shutil.copy(first, folder / f"dicejack-2020010{day}-000000-000000.db")
    first.unlink()
    await stage.bot.start()
    await fake.until(lambda: "Removed" in stage.log)
    older, newest = sorted(folder.iterdir())
    backups.check(newest)
    assert "20200102" in older.name and newest.stat().st_mode & 0o077 == 0
    question = (await fake.slash(stage.cy, stage.room, "mydata delete")).message
    assert "two daily backups" in text_of(question)
    await stage.bot.kill(signal.SIGTERM)

    (stage.folder / "bot.db").write_text("junk" * 500)
    status, output = await finish(stage, "run")
    assert status == 1 and f"dicejack restore {newest}" in output
    assert str(newest) in (await finish(stage, "doctor"))[1]
    assert (await finish(stage, "restore", str(newest)))[0] == 0
    await stage.bot.start()
    await fake.click(stage.ann, board, "Roll")
    assert stage.table().state.seats[0].dice
    assert str(folder) in (await finish(stage, "forget", str(stage.ann.id)))[1]
