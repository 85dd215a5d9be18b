import os
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from bot.cli.main import main
from bot.storage.address import engine_of, make_engine
from bot.storage.copy import draft_of
from bot.storage.engine import only_bot
from tests.croupier import ANN, BOB, Croupier
from tests.process.stage import ROOT

FOLDER = Path("backups?100%")
ON_SQLITE = pytest.mark.parametrize("url", ["sqlite"], indirect=True)


@pytest.fixture(autouse=True)
def playing(club, url, monkeypatch, no_real_settings):
    monkeypatch.setenv("DATABASE_URL", url)
    club.match(ANN, BOB, pace="classic")
    club.private(ANN, "daily")


def back_up(*options):
    assert main(["backup", str(FOLDER), *options]) == 0
    return max(FOLDER.glob("dicejack-2*-*-*.db"))


def contents(file):
    with Croupier(engine_of(file)) as club:
        return club.dump()


def test_a_restore_brings_back_the_backup_and_keeps_what_it_replaces(club, capsys):
    then, file = club.dump(), back_up()
    assert list(FOLDER.iterdir()) == [file] and file.stat().st_mode & 0o077 == 0
    club.seat(BOB, "leave")
    later = club.dump()
    club.tx.close()
    assert main(["restore", str(file)]) == 0 and club.dump() == then != later
    kept = Path(capsys.readouterr().out.splitlines()[-1].partition(" is kept in ")[2])
    assert contents(kept) == later and club.move(BOB, "roll").state.totals[1]
    club.tx.close()
    assert main(["restore", str(kept)]) == 0 and club.dump() == later


def test_a_restore_refuses_a_running_bot(club, url, capsys):
    file = back_up()
    club.seat(BOB, "leave")
    before = club.dump()
    with only_bot(engine := make_engine(url, playing=True)), Croupier(engine) as bot:
        bot.tally(ANN)
        assert main(["restore", str(file)]) == 1 and "running" in capsys.readouterr().err
    assert club.dump() == before


@ON_SQLITE
@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"Annabel", b"Annabex"),
        lambda data: data[:70] + bytes([data[70] ^ 1]) + data[71:].replace(b"Annabel", b"Annabem"),  # And its mark.
        lambda data: data[:18] + b"\x03" + data[19:].replace(b"Annabel", b"Annabem"),
        lambda data: b"",
        lambda data: b"junk" * 500,
        lambda data: data[:16] + b"\x00\x03" + data[18:],
    ],
)
def test_a_restore_refuses_a_damaged_file(club, damage, capsys):
    before = club.dump()
    (renamed := Path("renamed.db")).write_bytes(damage(back_up().read_bytes()))
    assert main(["restore", str(renamed)]) == 1
    assert "renamed.db" in (message := capsys.readouterr().err) and message.endswith("Try another backup.\n")
    assert club.dump() == before and not list(Path().glob("*before-restore*"))


@ON_SQLITE
@pytest.mark.parametrize("loss", ["DROP TABLE blocks", "ALTER TABLE rivals DROP COLUMN name"])
def test_a_restore_refuses_an_unmarked_file_that_is_not_whole(club, loss, capsys):
    assert main(["copy-db", "sqlite:///plain.db"]) == 0
    with closing(sqlite3.connect("plain.db")) as plain:
        plain.execute(loss)
    assert main(["restore", "plain.db"]) == 1 and f"lacks {loss.split()[2]}." in capsys.readouterr().err


@ON_SQLITE
def test_a_corrupt_database_can_be_restored_over_and_is_kept(club, tmp_path):
    then, file = club.dump(), back_up()
    club.tx.close()
    (tmp_path / "test.db").write_bytes(b"junk" * 500)
    assert main(["restore", str(file)]) == 0 and club.dump() == then
    assert [kept.read_bytes() for kept in tmp_path.glob("test-before-restore-*.db")] == [b"junk" * 500]


@ON_SQLITE
def test_keep_removes_only_its_own_and_the_oldest():
    made = [back_up() for _ in range(3)]
    foreign = [FOLDER / name for name in ("notes.txt", "dicejack-20200101-000000-000000.db", "dicejack-copy.db")]
    for file in foreign[:2]:
        file.write_text("mine")
    foreign[2].write_bytes(made[0].read_bytes())
    newest = back_up("--keep", "2")
    assert made == sorted(set(made)) and set(FOLDER.iterdir()) == {made[-1], newest, *foreign}


@ON_SQLITE
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("command", [["backup", "out"], ["copy-db", "sqlite:///out/copy.db"]])
def test_a_copy_that_is_cut_short_is_absent(stop, command):
    program = f"""
import os, sys, tqdm
tqdm.tqdm.update = lambda *_: os.kill(os.getpid(), {int(stop)})
from bot.cli.main import main
sys.exit(main(sys.argv[1:]))
"""
    stopped = subprocess.run([sys.executable, "-c", program, *command], env=os.environ | {"PYTHONPATH": str(ROOT)})
    left = sorted(file.suffix for file in Path("out").iterdir())
    assert stopped.returncode and left == ([".lock", ".part"] if stop is signal.SIGKILL else [])
    assert main(command) == 0 and [file.suffix for file in Path("out").iterdir()] == [".db"]


@ON_SQLITE
def test_a_backup_spares_the_draft_of_another_that_is_under_way():
    with draft_of(FOLDER / "other.db") as draft:
        draft.write_text("half")
        file = back_up()
    assert set(FOLDER.iterdir()) == {file, FOLDER / "other.db"}


@ON_SQLITE
def test_an_older_releases_database_is_backed_up_and_restored_as_it_is(club, tmp_path):
    (old := tmp_path / "old.db").write_bytes((ROOT / "tests/fixtures/1.0.0.sqlite").read_bytes())
    club.tx.close()
    assert main(["restore", str(old)]) == 0
    with closing(sqlite3.connect(back_up())) as backup:
        assert backup.execute("SELECT * FROM alembic_version").fetchall() == [("0001",)]


@ON_SQLITE
def test_a_folder_that_cannot_be_used_is_named(capsys):
    Path("file").touch()
    assert main(["backup", "file/below"]) == 1 and "file/below" in capsys.readouterr().err
