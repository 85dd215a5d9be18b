"""A database that hangs or is behind a pooler, and jobs that are too long for one transaction."""

import asyncio
import json
import shutil
import signal
import threading

import psycopg
import pytest

from benchmarks import fill
from bot.db.connection import StorageError, make_engine
from bot.db.copy import copy
from bot.db.migrate import migrate
from bot.games import GAMES
from bot.privacy import deletion
from bot.results import history, records
from tests import postgres
from tests.process.stage import ROOT, finish
from tests.standin.models import text_of


async def test_a_hung_database_is_reported_and_does_not_outlast_sigterm(offstage, need):
    stage, fake = offstage, offstage.fake
    need(postgres.binaries(), "PostgreSQL")
    with postgres.Cluster() as cluster:
        stage.url = cluster.new_database()
        await (bot := await stage.another()).start()
        board = await stage.game(stage.ann, stage.bob)
        with cluster.frozen():
            click = await fake.click(stage.ann, board, "Roll")
            await fake.until(lambda: click.followups)
            assert "can't reach my records" in text_of(click.followups[0]) and "has hung" in stage.log
        await fake.until(lambda: "Play resumes" in stage.log)
        await fake.click(stage.bob, board, "Roll")
        await fake.until(lambda: "bob rolled" in text_of(board))
        with cluster.frozen():
            await asyncio.sleep(1.5)
            assert await asyncio.wait_for(bot.kill(signal.SIGTERM), 10) == 0


async def test_a_transaction_pooler(offstage, cluster, need):
    stage, fake = offstage, offstage.fake
    with postgres.pooler(need(postgres.pgbouncer(), "PgBouncer"), cluster.new_database()) as stage.url:
        errors = cluster.errors()
        await (await stage.another()).start()
        people = [fake.add_user(f"p{n}") for n in range(12)]
        for command in ("blackjack", "stats", "help", "stay", "review"):
            await asyncio.gather(*(fake.slash(person, fake.dm(person), command) for person in people))
            await fake.quiet()
        assert all("All time: " in str([*map(text_of, fake.dm(person).messages)]) for person in people)
        assert "ERROR" not in stage.log and cluster.errors() == errors


@pytest.fixture
def veteran(offstage):
    migrate(engine := make_engine(offstage.url))
    fill.one_persons_history(engine, offstage.ann.id, games=3000)
    return offstage


async def test_a_long_deletion_lets_others_play_and_outlives_a_crash(veteran):
    stage, fake = veteran, veteran.fake
    fake.rest_delay = fake.reply_delay = lambda: 0
    await stage.bot.start()
    question = (await fake.slash(stage.ann, stage.dm, "mydata delete")).message
    await fake.click(stage.ann, question, "Confirm", wait=False)
    await fake.slash(stage.bob, stage.room, "dice solo")
    await stage.bot.kill()
    assert stage.query(deletion.unfinished) == [stage.ann.id] and stage.query(history.newest, stage.ann.id, 1)
    await stage.bot.start()
    await fake.until(lambda: not stage.query(deletion.unfinished))
    assert str(stage.ann.id) not in repr(stage.dump()) and not stage.dump()["games"]


async def test_many_long_exports_arrive_whole_and_help_does_not_wait(veteran):
    stage, fake = veteran, veteran.fake
    fake.upload_limit = 1 << 20
    await stage.bot.start()
    exports = [await fake.slash(stage.ann, stage.dm, "mydata export", _wait=False) for _ in range(3)]
    assert "How to play" in text_of((await fake.slash(stage.bob, stage.room, "help")).message)
    assert not all(export.followups for export in exports)
    await fake.until(lambda: all(export.followups for export in exports))
    await fake.quiet(0.5)
    for export in exports:
        parts = [json.loads(data) for each in [export.message, *export.followups] for data in each.files.values()]
        assert len(parts) > 1 and sum(len(part["games"]) for part in parts) == 3000
        assert records.verify(parts[-1]["games"][-1], GAMES)


async def test_no_command_and_no_second_bot_takes_over_from_a_bot_behind_a_pooler(offstage, cluster, need):
    stage, fake, direct = offstage, offstage.fake, cluster.new_database()
    with postgres.pooler(need(postgres.pgbouncer(), "PgBouncer"), direct) as stage.url:
        await (first := await stage.another()).start()
        assert (await finish(stage, "backup", "out"))[0] == 0
        [file] = (stage.folder / "out").iterdir()
        board = await stage.game(stage.ann, stage.bob)
        for command, url in (["restore", str(file)], stage.url), (["copy-db", "sqlite:///copy.db"], direct):
            status, output = await finish(stage, *command, DATABASE_URL=url)
            assert status == 1 and "already running" in output
        starting = asyncio.create_task((second := await stage.another()).start())
        await fake.until(lambda: "waits until it stops" in stage.log)
        assert len(fake.connections) == 1
        await first.kill()
        await starting
        await fake.click(stage.ann, board, "Roll")
        await second.kill()
        assert (await finish(stage, "restore", str(file)))[0] == 0 and not stage.dump()["tables"]


def test_no_upgrade_is_made_under_an_older_bot_behind_a_pooler(cluster, need, tmp_path):
    def look_for_deadlines():
        with psycopg.connect(url, application_name="Supavisor", prepare_threshold=None, autocommit=True) as bot:
            while not has_stopped.wait(1):
                bot.execute("SELECT id FROM tables WHERE deadline <= 0")

    old, has_stopped = shutil.copy(ROOT / "tests/fixtures/2.0.0.sqlite", tmp_path), threading.Event()
    copy(make_engine(f"sqlite:///{old}"), make_engine(direct := cluster.new_database()), lambda *_: None)
    with postgres.pooler(need(postgres.pgbouncer(), "PgBouncer"), direct) as url:
        (older_bot := threading.Thread(target=look_for_deadlines)).start()
        try:
            with pytest.raises(StorageError, match="already running"):
                migrate(make_engine(url))
        finally:
            has_stopped.set()
            older_bot.join()
        assert not migrate(make_engine(url))
