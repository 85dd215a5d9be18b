"""A file is removed only if it has the very name that we gave it, reads as ours, and is due."""

import shutil
import time
from pathlib import Path

import pytest

from bot import env_file
from bot.cli.main import main
from bot.db.connection import make_engine
from bot.db.migrate import migrate
from tests.cli.test_backups import FOLDER, ON_SQLITE, back_up, play_a_hand, restore
from tests.cli.test_restore import DAY, backup_of, settings  # noqa: F401
from tests.croupier import ANN

LONG_AGO = "20200101-000000-000000"


def kept_copy(club):
    club.now = time.time()
    play_a_hand(club, ANN)
    restore(club, back_up())
    [kept] = Path().rglob("*before-restore*")
    return kept, kept.with_name(f"{kept.name[: -len(LONG_AGO) - 3]}{LONG_AGO}.db")


def test_only_a_kept_copy_with_the_name_that_it_was_given_goes(club, capsys):
    kept, old = kept_copy(club)
    names = [f"{old.name}.keep", f"my {old.name}", old.name.replace(".db", " (1).db"), old.name.replace("0101", "1301")]
    copies = [shutil.copy(kept, old.with_name(name)) for name in (old.name, *names)]
    assert back_up() and f"Removed {old.resolve()}" in capsys.readouterr().out
    assert [file.exists() for file in (*copies, kept)] == [False, *[True] * 5]


@ON_SQLITE
@pytest.mark.parametrize("why", ["damaged", "played on"])
def test_a_kept_copy_that_is_not_as_it_was_kept_is_left_and_named(club, capsys, why):
    kept, old = kept_copy(club)
    old.write_bytes(kept.read_bytes()[: 5000 if why == "damaged" else None])
    if why == "played on":
        Path(f"{old}.lock").touch()
    assert back_up() and old.exists() and f"Left {old.resolve()}" in capsys.readouterr().out


def test_a_fast_clock_removes_no_kept_copy_early(club, monkeypatch):
    kept, _ = kept_copy(club)
    in_35_days = time.time() + 35 * DAY
    monkeypatch.setattr(time, "time", lambda: in_35_days)
    assert back_up() and kept.exists()


def test_another_bots_kept_copy_in_the_same_folder_is_left_and_named(club, monkeypatch, capsys):
    play_a_hand(club, ANN)
    theirs = backup_of("2.0.0", monkeypatch).rename(FOLDER / f"before-restore-{LONG_AGO}.db")
    assert back_up() and theirs.exists() and f"Left {theirs.resolve()}" in capsys.readouterr().out


def test_keep_prunes_only_what_it_can_prove_to_be_this_databases(club, monkeypatch, capsys):
    older_release, damaged, old = backup_of("1.2.0", monkeypatch), back_up(), back_up()
    damaged.write_bytes(damaged.read_bytes()[:-1] + b"!")
    misnamed = shutil.copy(old, FOLDER / "dicejack-20201301-000000-000000.db")
    newest = [back_up("--keep", "2") for _ in range(2)]
    assert set(FOLDER.iterdir()) == {older_release, damaged, misnamed, *newest}
    said = capsys.readouterr().out
    assert all(f"Left {file.resolve()}" in said for file in (older_release, damaged))


@ON_SQLITE
def test_a_database_with_no_identity_prunes_nothing(monkeypatch, url):
    first = backup_of("1.2.0", monkeypatch)
    monkeypatch.setenv("DATABASE_URL", "sqlite:///old.db")
    assert back_up("--keep", "1") != first and first.exists()


@ON_SQLITE
def test_only_our_own_drafts_are_tidied(url):
    migrate(make_engine(url))
    FOLDER.mkdir()
    draft = f".dicejack-{'0' * 16}"
    theirs = [FOLDER / name for name in (".dicejack-notes.part", ".dicejack-cron.lock", f"{draft}.saved")]
    for file in (*theirs, FOLDER / f"{draft}.part", FOLDER / f"{draft}.part-wal"):
        file.touch()
    assert {back_up(), *theirs} == set(FOLDER.iterdir())


def test_saving_the_token_touches_no_other_file():
    Path(".env.new").write_text("mine")
    Path("real.env").write_text("ROUND_SECONDS=30\n")
    Path(".env").symlink_to("real.env")
    env_file.save_token(Path(".env").absolute(), "a.b.c")
    assert Path(".env.new").read_text() == "mine" and Path(".env").is_symlink()
    assert Path("real.env").read_text() == "DISCORD_TOKEN=a.b.c\nROUND_SECONDS=30\n"


@ON_SQLITE
def test_forget_names_a_daily_backup_that_will_never_be_replaced(club, monkeypatch, capsys):
    Path("test.db.backups").mkdir()
    lost = Path(shutil.move(backup_of("2.0.0", monkeypatch), "test.db.backups"))
    assert main(["forget", str(ANN)]) == 0 and f"Not reached: {lost.resolve()}" in capsys.readouterr().out
