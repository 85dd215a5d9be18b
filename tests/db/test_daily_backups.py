import logging
import shutil
import threading
import time
from pathlib import Path
from types import SimpleNamespace

import pytest

from bot.db import backups, daily_backups
from bot.db.connection import StorageError
from bot.db.migrate import migrate
from tests.croupier import ANN

pytestmark = pytest.mark.parametrize("url", ["sqlite"], indirect=True)

DAY, NOON = 86_400, 1_800_014_400
FOLDER = Path("test.db.backups")


def on_day(engine, day, is_stopping=None):
    daily_backups.make(engine, NOON + day * DAY, is_stopping or threading.Event())
    return [time.gmtime(at).tm_mday for at in backups.named_in(FOLDER).values()]


def test_there_is_one_a_day_and_two_are_kept(engine):
    assert [on_day(engine, day) for day in (0, 0.4, 1, 1.1, 5)] == [[15], [15], [15, 16], [15, 16], [16, 20]]


def test_those_of_a_database_that_was_lost_stay_and_are_named(engine, caplog):
    on_day(engine, 0)
    on_day(engine, 1)
    lost = list(FOLDER.iterdir())
    Path("test.db").unlink()
    migrate(engine)
    with caplog.at_level(logging.WARNING):
        assert [on_day(engine, day) for day in (1, 2, 3)][::2] == [[15, 16, 16], [15, 16, 17, 18]]
    assert all(file.name in caplog.text for file in lost)


def test_with_no_room_none_is_begun_and_the_last_two_stay(engine, monkeypatch):
    on_day(engine, 0)
    on_day(engine, 1)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=Path("test.db").stat().st_size + 1))
    with pytest.raises(StorageError, match="no room"):
        on_day(engine, 2)
    assert len(list(FOLDER.iterdir())) == 2


def test_a_corrupt_database_pushes_out_no_sound_backup(club):
    club.private(ANN, "solo")
    on_day(club.engine, 0)
    club.tx.close()
    sound, data = list(FOLDER.iterdir()), Path("test.db").read_bytes()
    page = data.index(b"Annabel") // 4096 * 4096
    Path("test.db").write_bytes(data[:page] + bytes(4096) + data[page + 4096 :])
    for day in (1, 2):
        with pytest.raises(StorageError, match="corrupt"):
            on_day(club.engine, day)
    assert list(FOLDER.iterdir()) == sound


def test_a_move_is_stored_while_a_backup_is_being_made(club):
    class Meanwhile(threading.Event):
        def is_set(self):
            club.move(ANN, "roll")
            return False

    table = club.private(ANN, "solo", goal=100)
    on_day(club.engine, 0, Meanwhile())
    assert club.draw(table.id).moves


def test_a_stop_cuts_the_copy_short_and_leaves_no_draft(engine):
    (is_stopping := threading.Event()).set()
    assert on_day(engine, 0, is_stopping) == [] and not list(FOLDER.iterdir())
