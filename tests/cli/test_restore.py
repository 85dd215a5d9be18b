"""What a restore refuses, what it carries over, and what it says."""

import os
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from bot.cli.main import main
from bot.db import carry_over
from bot.db.connection import engine_of, make_engine
from bot.db.formats import revision_of
from bot.db.migrate import migrate
from bot.schedule import jobs
from bot.tables import blocks, moderation
from tests.cli.test_backups import ON_SQLITE, back_up, play_a_hand, restore
from tests.croupier import ANN, BOB, CY, DEE, EVE, GUILD, Croupier
from tests.db.test_releases import FIXTURES, contents

DAY = 86_400
THEIR_VERSION = ["CREATE TABLE alembic_version (version_num text)", "INSERT INTO alembic_version VALUES ('0001')"]
OTHER_PROGRAMS = {
    "a name that we use": ["CREATE TABLE events (id integer, title text)", "INSERT INTO events VALUES (1, 'Party')"],
    "an empty table of that name": ["CREATE TABLE events (id integer, title text)"],
    "a name that we do not": ["CREATE TABLE recipes (id integer)"],
    "migrations numbered as ours": [*THEIR_VERSION, "CREATE TABLE events (id integer, user_id integer)"],
    "only migrations and an identity": [*THEIR_VERSION, "CREATE TABLE identity (id text)"],
}


@pytest.fixture(autouse=True)
def settings(url, monkeypatch, no_real_settings):
    monkeypatch.setenv("DATABASE_URL", url)


def run_sql(engine, *statements):
    with engine.begin() as connection:
        for statement in statements:
            connection.exec_driver_sql(statement)


def lose(club):
    club.tx.close()
    if club.engine.name == "sqlite":
        Path(club.engine.url.database).unlink()
    else:
        run_sql(club.engine, "DROP SCHEMA public CASCADE", "CREATE SCHEMA public")


def backup_of(release, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("DATABASE_URL", f"sqlite:///{shutil.copy(FIXTURES / f'{release}.sqlite', 'old.db')}")
        return back_up()


@pytest.mark.parametrize("theirs", OTHER_PROGRAMS.values(), ids=OTHER_PROGRAMS)
def test_another_programs_database_is_refused_by_every_command(url, theirs, monkeypatch, capsys):
    run_sql(engine := make_engine(url), *theirs)
    before, file = contents(engine), backup_of("2.0.0", monkeypatch)
    for command in (["restore", str(file)], ["forget", "1"], ["export", "1"]):
        assert main(command) == 1 and "another program" in capsys.readouterr().err
    monkeypatch.setenv("DATABASE_URL", "sqlite:///old.db")
    assert main(["copy-db", url]) == 1 and "not empty" in capsys.readouterr().err
    assert contents(engine) == before and not list(Path().rglob("*before-restore*"))


def test_a_table_that_another_program_keeps_beside_ours_is_never_lost(club, capsys):
    file = back_up()
    run_sql(club.engine, "CREATE TABLE recipes (id integer)", "INSERT INTO recipes VALUES (7)")
    club.tx.close()
    on_sqlite = club.engine.name == "sqlite"  # There, a restore replaces the whole file.
    assert main(["restore", str(file)]) == on_sqlite and ("recipes" in capsys.readouterr().err) == on_sqlite
    assert contents(club.engine)["recipes"] == [(7,)]


def test_a_database_that_has_lost_a_table_is_restored_over(club):
    play_a_hand(club, ANN)
    then, file = club.dump(), back_up()
    club.tx.close()
    run_sql(club.engine, "DROP TABLE games")
    restore(club, file)
    assert club.dump() == then


@pytest.mark.parametrize("made_anew", [False, True])
def test_a_later_backup_knows_the_deletions_of_a_database_that_is_lost(club, made_anew, capsys):
    for person in (ANN, BOB):
        play_a_hand(club, person)
    first, bobs = back_up(), club.export(BOB)
    club.forget(ANN)
    back_up().rename(first.with_name("monday.db"))
    lose(club)
    if made_anew:
        migrate(club.engine)
    restore(club, first)
    assert str(ANN) not in repr(club.dump()) and club.export(BOB) == bobs and "deletions 1," in capsys.readouterr().out


@ON_SQLITE
def test_so_does_one_in_the_bots_own_folder(club):
    play_a_hand(club, ANN)
    first = back_up()
    club.forget(ANN)
    assert main(["backup", "test.db.backups"]) == 0
    lose(club)
    restore(club, first)
    assert str(ANN) not in repr(club.dump())


@ON_SQLITE
def test_another_databases_backup_deletes_nobody_and_a_damaged_one_is_named(club, monkeypatch, capsys):
    play_a_hand(club, ANN)
    first, then = back_up(), club.dump()
    club.forget(ANN)
    damaged = back_up()
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"!")
    with monkeypatch.context() as patch:
        patch.setenv("DATABASE_URL", "sqlite:///other.db")
        migrate(make_engine("sqlite:///other.db"))
        assert main(["forget", str(ANN)]) == 0 and back_up()
    lose(club)
    capsys.readouterr()
    restore(club, first)
    assert club.dump() == then and damaged.name in capsys.readouterr().out


def test_the_blocks_are_the_present_ones(club, capsys):
    for person in (ANN, BOB):
        club.block(person)
    file = back_up()
    club.run(moderation.unblock, GUILD, ANN)
    club.block(CY)
    restore(club, file)
    assert club.run(blocks.in_server, GUILD) == [BOB, CY] and "blocks 1, unblocks 1." in capsys.readouterr().out


def test_a_database_made_after_a_loss_lifts_no_block(club, monkeypatch):
    club.block(ANN)
    file = back_up()
    lose(club)
    migrate(club.engine)
    play_a_hand(club, DEE)
    club.block(BOB)
    restore(club, file)
    assert club.run(blocks.in_server, GUILD) == [ANN, BOB]
    restore(club, backup_of("1.2.0", monkeypatch))  # It has no identity, and a block of its own.
    assert (GUILD + 1, EVE) in contents(club.engine)["blocks"]


@ON_SQLITE
def test_an_upgrade_can_be_undone_with_the_present_blocks_and_a_deletion_says_that_it_cannot(url, monkeypatch, capsys):
    file, engine = backup_of("1.2.0", monkeypatch), make_engine(url)
    assert main(["restore", str(file)]) == 0
    migrate(engine)
    with Croupier(engine) as club:
        club.run(moderation.unblock, GUILD + 1, EVE)
        club.block(1)
    assert main(["restore", str(file)]) == 0 and "upgraded" not in capsys.readouterr().out
    assert (contents(engine)["alembic_version"], contents(engine)["blocks"]) == ([("0003",)], [(GUILD, 1)])
    assert main(["forget", str(DEE)]) == 0 and main(["restore", str(file)]) == 0
    with engine.connect() as connection:
        assert revision_of(connection) > "0003" and "upgraded" in capsys.readouterr().out


def test_it_says_when_there_was_nothing_to_replace_or_another_database(club, monkeypatch, capsys):
    file, another = back_up(), backup_of("2.0.0", monkeypatch)
    lose(club)
    capsys.readouterr()
    restore(club, file)
    assert "There was no database" in (said := capsys.readouterr().out) and "kept in" not in said
    assert not list(Path().rglob("*before-restore*"))
    restore(club, another)
    assert "another database" in (said := capsys.readouterr().out) and "kept in" in said
    assert "unreadable" not in said and "damaged" not in said


@ON_SQLITE
def test_a_log_whose_database_is_gone_is_kept(club, capsys):
    file = back_up()
    lose(club)
    Path("test.db-wal").write_text("the last second's moves")
    Path("copy.db-wal").write_text("another's")
    restore(club, file)
    [kept] = Path().glob("*before-restore*")
    assert kept.read_text() == "the last second's moves" and kept.name in capsys.readouterr().out
    assert main(["copy-db", "sqlite:///copy.db"]) == 1 and Path("copy.db-wal").read_text() == "another's"


@ON_SQLITE
def test_a_newer_versions_database_can_be_restored_over(club):
    play_a_hand(club, ANN)
    file = back_up()
    club.forget(ANN)
    club.tx.close()
    run_sql(club.engine, "UPDATE alembic_version SET version_num = '9999'", "CREATE TABLE newer (id integer)")
    restore(club, file)
    assert str(ANN) not in repr(club.dump())


@ON_SQLITE
@pytest.mark.skipif(os.geteuid() != 0, reason="only root can give a file away")
@pytest.mark.parametrize("is_lost", [False, True])
def test_what_root_makes_belongs_to_the_owner_of_the_database(url, is_lost, monkeypatch):
    file = backup_of("2.0.0", monkeypatch)
    (home := Path("home")).mkdir()
    monkeypatch.setenv("DATABASE_URL", "sqlite:///home/dicejack/bot.db")
    if not is_lost:
        migrate(engine_of(home / "dicejack/bot.db"))
    for each in (home, *home.rglob("*")):
        os.chown(each, 10001, 10002)
    for command in (["restore", str(file)], ["forget", "1"], ["copy-db", "sqlite:///home/copy.db"]):
        assert main(command) == 0
    owners = {each.name: (each.stat().st_uid, each.stat().st_gid) for each in home.rglob("*")}
    assert set(owners.values()) == {(10001, 10002)} and {"bot.db", "bot.db.lock", "copy.db"} <= owners.keys()


@ON_SQLITE
def test_a_database_that_a_group_shares_stays_shared(club):
    file = back_up()
    Path("test.db").chmod(0o660)
    restore(club, file)
    assert Path("test.db").stat().st_mode & 0o777 == 0o660


def test_a_slow_clock_dates_nothing_before_what_the_bot_stored(club, monkeypatch):
    club.now = true_time = time.time()
    play_a_hand(club, ANN)
    earlier = back_up()
    monkeypatch.setattr(time, "time", lambda: true_time - 35 * DAY)
    newer = [back_up("--keep", "2") for _ in range(3)]
    restore(club, newer[-1])
    assert main(["forget", str(ANN)]) == 0 and club.private(ANN, "piles").kind == "piles_practice"
    [kept] = Path().rglob("*before-restore*")
    assert time.strftime("%Y%m%d", time.gmtime(true_time)) in kept.name
    assert len(set(newer)) == 3 and all(file.name[:17] == earlier.name[:17] for file in newer)


@ON_SQLITE
def test_a_copy_by_hand_of_a_database_in_play_is_restored_with_its_log(club):
    play_a_hand(club, ANN)
    with closing(sqlite3.connect("test.db")) as held:
        held.execute("BEGIN").execute("SELECT * FROM tables")  # So that the next hand stays in the log.
        play_a_hand(club, BOB)
        for ending in ("", "-wal"):
            shutil.copy(f"test.db{ending}", f"panel.db{ending}")
    then = club.dump()
    restore(club, "panel.db")
    assert club.dump() == then


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
def test_a_deletion_made_during_a_restore_is_not_lost(club, monkeypatch, capsys):
    """Behind a pooler, no lock keeps the two apart."""
    play_a_hand(club, ANN)
    file = back_up()
    club.tx.close()

    def and_meanwhile(*args, apply=carry_over.apply):
        with Croupier(club.engine) as other:
            other.forget(ANN)
        return apply(*args)

    monkeypatch.setattr(carry_over, "apply", and_meanwhile)
    assert main(["restore", str(file)]) == 1 and "during the restore" in capsys.readouterr().err
    assert str(ANN) not in repr(club.dump()) and list(file.parent.iterdir()) == [file]


@ON_SQLITE
def test_a_restore_of_a_file_beside_the_database_keeps_its_locks(club, monkeypatch):
    """To close any descriptor of a file drops the process's lock on it."""
    statuses = []

    def and_meanwhile(*args, apply=carry_over.apply):
        for lock in ("test.db.lock", "test.db.commands.lock"):
            take = f"import sqlite3; sqlite3.connect({lock!r}, timeout=0).execute('BEGIN EXCLUSIVE')"
            statuses.append(subprocess.run([sys.executable, "-c", take], capture_output=True).returncode)
        return apply(*args)

    monkeypatch.setattr(carry_over, "apply", and_meanwhile)
    restore(club, back_up().rename("beside.db"))
    assert statuses == [1, 1]


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
@pytest.mark.parametrize("command", ["restore", "copy-db"])
def test_what_an_extension_brings_is_no_other_program(url, monkeypatch, command):
    run_sql(make_engine(url), "CREATE EXTENSION pg_buffercache")
    file = backup_of("2.0.0", monkeypatch)
    if command == "copy-db":
        monkeypatch.setenv("DATABASE_URL", "sqlite:///old.db")
    assert main([command, str(file) if command == "restore" else url]) == 0


def test_after_a_loss_the_newest_backups_blocks_are_added(club):
    club.block(ANN)
    before_the_unblock = back_up()
    club.run(moderation.unblock, GUILD, ANN)
    first = back_up()
    club.block(BOB)
    back_up()
    lose(club)
    restore(club, first)
    assert club.run(blocks.in_server, GUILD) == [BOB] and before_the_unblock.exists()


@ON_SQLITE
def test_a_table_that_a_cog_keeps_in_the_file_is_backed_up_and_restored_with_it(club):
    run_sql(club.engine, "CREATE TABLE quotes (id integer)", "INSERT INTO quotes VALUES (7)")
    restore(club, back_up())
    assert contents(club.engine)["quotes"] == [(7,)]


@pytest.mark.parametrize("ours_played_last", [False, True])
def test_undoing_the_restore_of_another_bots_backup_deletes_nobody(club, monkeypatch, capsys, ours_played_last):
    play_a_hand(club, ANN)
    migrate(engine := make_engine("sqlite:///other.db"))
    with Croupier(engine) as other, monkeypatch.context() as patch:
        play_a_hand(other, BOB)
        other.forget(ANN)
        other.block(CY)
        patch.setenv("DATABASE_URL", "sqlite:///other.db")
        theirs = back_up()
    if ours_played_last:
        play_a_hand(club, DEE)
    ours, then = back_up(), club.dump()
    restore(club, theirs)
    restore(club, ours if ours_played_last else capsys.readouterr().out.split(" is kept in ")[1].strip())
    assert club.dump() == then and "another bot's" in capsys.readouterr().out


def test_a_database_that_got_a_new_identity_from_an_old_backup_still_hands_on_its_deletions(club):
    play_a_hand(club, ANN)
    play_a_hand(club, BOB)
    file = back_up()
    run_sql(club.engine, "UPDATE identity SET id = 'new'")
    club.forget(ANN)
    restore(club, file)
    assert str(ANN) not in repr(club.dump())


def test_the_copy_that_a_restore_kept_knows_deletions_too(club):
    play_a_hand(club, ANN)
    file = back_up()
    club.forget(ANN)
    restore(club, file)
    lose(club)
    restore(club, file)
    assert str(ANN) not in repr(club.dump())


@ON_SQLITE
def test_a_slip_in_an_argument_is_named(club, capsys):
    assert main(["backup", "test.db"]) == 1 and "is a file" in capsys.readouterr().err
    Path("folder").mkdir()
    assert main(["copy-db", "sqlite:///folder"]) == 1 and "is a folder" in capsys.readouterr().err
    assert main(["export", "5"]) == 0 and "Check the id" in capsys.readouterr().err


@pytest.mark.parametrize("backup_has", ["an older crown", "no crown", "the format of 2.0.0"])
def test_the_crown_that_a_server_has_now_stays_ours(club, backup_has, monkeypatch):
    if backup_has == "an older crown":
        club.run(jobs.save, jobs.Crown(GUILD, 10**10, is_wanted=True, role_id=1, worn_by=1))
    file = back_up()
    if backup_has == "the format of 2.0.0":
        restore(club, file := backup_of("2.0.0", monkeypatch))
        migrate(club.engine)
    club.run(jobs.save, jobs.Crown(GUILD, 10**10, is_wanted=True, role_id=2, worn_by=2))
    restore(club, file)
    migrate(club.engine)
    crown = club.run(jobs.load, GUILD, jobs.Crown)
    assert (crown.role_id, crown.due_at, crown.is_wanted) == (2, 0, backup_has != "no crown")
