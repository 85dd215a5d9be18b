import asyncio
import sqlite3
import time
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from bot.db import heartbeats
from bot.db.connection import StorageError, Unreachable, explain, make_engine
from bot.db.copy import copy
from bot.db.database import Database
from bot.db.formats import upgrade
from bot.db.migrate import migrate
from bot.db.schema import metadata
from bot.db.slow import NotReady
from bot.errors import Reason, Refused
from bot.schedule import absence
from bot.tables import moves, settings
from tests.croupier import ANN, BOB, Croupier


@pytest.fixture
async def db(engine):
    yield (db := Database(engine))
    await db.close()


def test_the_migrations_make_todays_tables(url):
    with make_engine(url).begin() as connection:
        upgrade(connection)
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


async def test_a_failing_write_is_undone_and_spares_those_that_share_its_commit(db):
    def put(tx, guild_id, error=None):
        if error is not Refused:
            settings._store(tx, guild_id, {})
        if error:
            raise error(Reason.GONE)

    errors = [None, None, KeyError, Refused, None]
    outcomes = await asyncio.gather(
        *(db.write(put, n, error) for n, error in enumerate(errors)), return_exceptions=True
    )
    assert [outcome and type(outcome) for outcome in outcomes] == errors
    assert sorted(await db.read(absence.known_servers)) == [0, 1, 4]


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
@pytest.mark.parametrize(("fault", "message"), [("max_page_count=1", "full disk"), ("query_only=1", "read-only")])
async def test_a_full_or_read_only_database_keeps_no_half_write(db, fault, message):
    def write(tx):
        settings._store(tx, 1, {})
        tx.run(text(f"PRAGMA {fault}"))
        settings._store(tx, 2, {"big": "x" * 100_000})

    with pytest.raises(StorageError, match=message):
        await db.write(write)
    await db.write(settings._store, 3, {})
    assert await db.read(absence.known_servers) == [3]


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
async def test_a_row_held_by_another_process_fails_only_its_own_move(db, club):
    club.private(ANN, "solo")
    club.private(BOB, "solo")
    with club.engine.begin() as other:
        other.execute(text(f"SELECT * FROM tables WHERE open_user = {ANN} FOR UPDATE"))
        writes = [
            db.write(absence.known_servers),
            *(db.write(moves.play, club.request(user), "roll") for user in (ANN, BOB)),
        ]
        _, anns, bobs = await asyncio.wait_for(asyncio.gather(*writes, return_exceptions=True), 30)
    assert isinstance(anns, StorageError) and "locked by another program" in str(anns) and bobs.view.state.totals[0]


def test_a_corrupt_or_newer_file_is_refused_and_left_alone(tmp_path):
    (tmp_path / "corrupt.db").write_bytes(b"not a database" * 500)
    with closing(sqlite3.connect(tmp_path / "newer.db")) as newer, newer:
        newer.executescript("CREATE TABLE alembic_version (version_num); INSERT INTO alembic_version VALUES ('9999')")
    for name in ("corrupt", "newer"):
        before = (file := tmp_path / f"{name}.db").read_bytes()
        with pytest.raises(StorageError, match=f"{name}.db .*{name}"):
            migrate(make_engine(f"sqlite:///{file}"))
        assert file.read_bytes() == before


@pytest.mark.parametrize(
    "address", ["", "bot.db", "mysql://a:hunter2@b/c", "sqlite://", "postgresql://a:hunter2@x@b/c"]
)
def test_a_bad_address_is_explained_without_its_password(address):
    with pytest.raises(StorageError, match="sqlite:///path") as refusal:
        make_engine(address)
    assert "hunter2" not in str(refusal.value)


def test_a_copy_is_one_moment_and_plays_on_in_either_direction(club, cluster, tmp_path):
    club.private(ANN, rounds=100)
    club.move(ANN, "stay")
    club.game(ANN, BOB)
    before = club.dump()
    target = make_engine(cluster.new_database() if club.engine.name == "sqlite" else f"sqlite:///{tmp_path}/copy.db")
    rows = copy(club.engine, target, lambda done, total: club.move(ANN, "stay", room=0))
    with Croupier(target) as there:
        assert there.dump() == before != club.dump() and rows == sum(map(len, before.values()))
        assert there.run(moves.play, club.request(BOB), "roll").view.state.totals[1]
        before = there.dump()
        with pytest.raises(StorageError, match="not empty"):
            copy(club.engine, target, print)
        assert there.dump() == before


def test_no_column_needs_converting(engine):
    """Statements go straight to the driver, which skips whatever SQLAlchemy would do to a value."""
    for column in (column for table in metadata.sorted_tables for column in table.columns):
        assert column.type.python_type in (int, float, str), column
        assert column.default is None and column.onupdate is None, column
        if column.type.python_type is not float:  # SQLAlchemy would only call float() on one.
            assert column.type.dialect_impl(engine.dialect).bind_processor(engine.dialect) is None, column


async def test_a_write_that_is_in_no_hurry_can_ask_for_a_preparation_too(engine):
    db, prepared = Database(engine), []

    def work(tx):
        if not prepared:
            raise NotReady(lambda: prepared.append(True))
        return "done"

    assert await db.write_soon(work) == "done"
    await db.close()


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_bot_whose_heartbeat_was_taken_for_stale_shows_itself_again(engine):
    with heartbeats.beating(engine, None):
        with engine.begin() as connection:
            connection.exec_driver_sql("DELETE FROM heartbeats")
        assert any(time.sleep(0.05) or heartbeats.is_a_bot_running(engine) for _ in range(300))


@pytest.mark.parametrize(
    ("cause", "may_pass"),
    [
        ("connection failed: connection to server at 127.0.0.1 failed: Connection refused", True),
        ("failed to resolve host 'db': Temporary failure in name resolution", True),
        ("connection failed: FATAL:  the database system is starting up", True),
        ("connection failed: FATAL:  role is not permitted to log in", False),
        ("connection failed: server does not support SSL, but SSL was required", False),
    ],
)
def test_a_start_waits_only_for_what_may_pass(cause, may_pass):
    assert isinstance(explain("games", OSError(cause)), Unreachable) == may_pass
