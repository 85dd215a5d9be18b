"""What the command line sees is what the bot sees. tests/soak/test_soak.py does the same to what a soak leaves."""

import shutil
import sqlite3
import threading
from contextlib import closing

import pytest

from bot.cli.main import main
from bot.db.connection import make_engine
from bot.db.copy import copy
from tests.cli.commands import ROOT, dicejack, dump, forked, try_every_command
from tests.croupier import ANN, BOB, CY

FIXTURES = sorted(ROOT.glob("tests/fixtures/*.sqlite"))


@pytest.mark.parametrize("fixture", FIXTURES, ids=lambda file: file.stem)
def test_no_command_changes_anyone_elses_data(fixture, url, tmp_path, request):
    copy(make_engine(f"sqlite:///{shutil.copy(fixture, tmp_path)}"), make_engine(url), lambda *_: None)
    on_sqlite = url.startswith("sqlite")
    empty = f"sqlite:///{tmp_path}/copy.db" if on_sqlite else request.getfixturevalue("cluster").new_database()
    try_every_command(url, empty, tmp_path, dicejack if on_sqlite and fixture == FIXTURES[-1] else forked)


def test_a_match_goes_on_without_someone_who_is_forgotten(club, url):
    table = club.match(ANN, BOB, CY, pace="classic")
    dicejack(url, "forget", ANN)
    assert club.draw(table.id).open and club.move(BOB, "roll").state.totals[1]
    assert [player.user_id for player in club.draw(table.id).roster] == [None, BOB, CY]


def test_the_seats_of_a_match_that_release_2_deleted_are_tidied(tmp_path):
    file = shutil.copy(ROOT / "tests/fixtures/2.0.0.sqlite", tmp_path)
    with closing(sqlite3.connect(file)) as raw, raw:
        assert raw.execute("DELETE FROM tables WHERE state LIKE '%\"score\"%'").rowcount
        whole = raw.execute("SELECT user_id, table_id FROM seats JOIN tables ON id = table_id").fetchall()
    (tmp_path / "export.json").write_text(dicejack(url := f"sqlite:///{file}", "export", ANN))
    assert [tuple(seat.values()) for seat in dump(url)["seats"]] == sorted(whole)
    assert "Verified" in dicejack(url, "verify", tmp_path / "export.json")


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("command", ["export", "forget"])
def test_a_command_waits_for_a_bot_that_is_in_a_rush_of_moves(club, url, command, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", url)
    club.match(ANN, BOB, pace="classic")
    with closing(sqlite3.connect(club.engine.url.database, check_same_thread=False)) as bot:
        bot.execute("BEGIN IMMEDIATE")
        (rush := threading.Timer(2.5, bot.commit)).start()
        status = main([command, str(ANN)])  # In this process, so that it has begun before the rush is over.
        rush.join()
    assert status == 0
