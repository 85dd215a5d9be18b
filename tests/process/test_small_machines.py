"""The bot stays up with no network, a console that is held, or a second copy of itself."""

import asyncio
import fcntl
import os
import signal

from tests import postgres
from tests.standin.models import text_of


async def test_a_start_with_no_network_waits_for_it(offstage):
    stage, fake = offstage, offstage.fake
    await fake.go_offline()
    starting = asyncio.create_task(stage.bot.start())
    await fake.until(lambda: starting.done() or (stage.bot.log.exists() and "waits" in stage.log))
    await fake.come_online()
    fake.fail_next("GET /gateway", 503, times=2)  # It may fail again at any step.
    await starting
    assert "How to play" in text_of((await fake.slash(stage.ann, stage.room, "help")).message)
    assert "Discord cannot be reached" in stage.log and "Traceback" not in stage.log and "Unclosed" not in stage.log


async def test_a_start_waits_for_postgresql_too(offstage, need):
    stage = offstage
    need(postgres.binaries(), "PostgreSQL")
    with postgres.Cluster() as cluster:
        stage.url = cluster.new_database()
        cluster.stop()
        starting = asyncio.create_task((await stage.another()).start())
        await stage.fake.until(lambda: starting.done() or (stage.bot.log.exists() and "waits" in stage.log))
        await asyncio.to_thread(cluster.start)
        await starting
    assert "cannot be reached" in stage.log and "Traceback" not in stage.log


async def test_an_outage_is_one_plain_warning_and_play_goes_on_after_it(stage):
    fake, board = stage.fake, await stage.game(stage.ann, stage.bob)
    await fake.go_offline()
    await fake.until(lambda: "cannot reach Discord" in stage.log or "Traceback" in stage.log)
    await fake.come_online()
    await fake.until(lambda: any(each.outbox for each in fake.connections.values()))
    await fake.quiet(0.5)
    await fake.click(stage.ann, board, "Roll")
    assert stage.table().state.seats[0].dice and stage.log.count("cannot reach Discord") == 1


async def test_a_console_that_is_held_stops_neither_a_game_nor_a_stop(offstage):
    stage, fake = offstage, offstage.fake
    stage.forked = False  # A fork's streams would still take themselves for files.
    stage.bot = await stage.another()
    os.mkfifo(stage.bot.log)
    with open(os.open(stage.bot.log, os.O_RDWR | os.O_NONBLOCK), "r+b", buffering=0) as console:
        console.write(b" " * fcntl.fcntl(console, fcntl.F_SETPIPE_SZ, 4096))  # It is full, and nobody reads it.
        await stage.bot.start(timeout=30)
        await fake.click(stage.ann, await stage.game(stage.ann, stage.bob), "Roll")
        assert await asyncio.wait_for(stage.bot.kill(signal.SIGTERM), 30) == 0


async def test_a_second_copy_with_the_same_token_is_named(stage):
    fake = stage.fake
    laptop = await stage.another(name="laptop", DATABASE_URL=f"sqlite:///{stage.folder}/laptop.db")
    await laptop.start()
    await fake.say(stage.ann, stage.dm, "piles")  # A word is answered by both, and nobody is refused.
    await fake.until(lambda: "same token" in stage.log and "same token" in laptop.log.read_text())
    await laptop.restart()
    laptop.log.write_text("")
    stage.bot.log.write_text("")
    while "same token" not in laptop.log.read_text():
        assert len(fake.interactions) < 30
        await fake.slash(stage.bob, stage.room, "help")
        await asyncio.sleep(0.3)
    fake.violations.clear()
    assert "WARNING" in next(line for line in laptop.log.read_text().splitlines() if "same token" in line)


async def test_neither_a_lost_reply_nor_a_rehearsal_is_taken_for_a_second_copy(stage):
    stage.fake.fail_next("POST /interactions", 503, applied=True)
    await stage.fake.slash(stage.ann, stage.dm, "piles")
    await stage.fake.until(lambda: "code 40060" in stage.log)
    doctor = await stage.another("-m", "bot", "doctor", "--channel", str(stage.room.id), name="doctor")
    stage.fake.limits, stage.fake.rest_delay, stage.fake.reply_delay = None, lambda: 0, lambda: 0
    starting = asyncio.create_task(doctor.start())
    await asyncio.wait([starting])
    assert "exited with 0" in str(starting.exception()) and "same token" not in stage.log
