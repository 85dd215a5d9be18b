"""The host's commands either finish or change nothing, wherever they are killed and whenever the disk fills."""

import itertools
import os
import resource
import signal
import sys
from pathlib import Path

import pytest
from sqlalchemy import Engine, event

from bot.cli.main import main
from bot.db import backups, locks
from bot.db.connection import engine_of, make_engine
from bot.db.transaction import Transaction
from tests.croupier import ANN, BOB, CY, GUILD, Croupier
from tests.processes import only_looks_at_the_schema, status_of

COMMANDS = ["backup", "restore", "copy-db", "forget"]
FILE_EVENTS = ("os.rename", "os.remove", "shutil.copyfile", "sqlite3.connect")


def run(arguments, folder, url, kill_at=None, stop=signal.SIGKILL, most_bytes=None):
    """An instant is any statement, commit or change of a file."""
    os.chdir(folder)
    os.environ["DATABASE_URL"] = url
    sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    instants = itertools.count()

    def instant(*_):
        if next(instants) == kill_at:
            os.kill(os.getpid(), stop)

    def and_then_an_instant(method):
        return lambda *args: (method(*args), instant())[0]

    event.listen(Engine, "after_cursor_execute", lambda _, __, sql, *___: only_looks_at_the_schema(sql) or instant())
    event.listen(Engine, "commit", instant)
    sys.addaudithook(lambda name, _: name in FILE_EVENTS and instant())
    Transaction._execute, Transaction.commit = map(and_then_an_instant, (Transaction._execute, Transaction.commit))
    if most_bytes:
        resource.setrlimit(resource.RLIMIT_FSIZE, (most_bytes, most_bytes))
    os._exit(main(arguments))


@pytest.fixture
def attempt(club, url, tmp_path, monkeypatch):
    """Runs a command, checks that all is as it was or as it is to be, and returns whether it finished."""
    monkeypatch.setenv("DATABASE_URL", url)
    club.match(ANN, BOB, pace="classic")
    for person in (ANN, CY):
        table = club.private(person, guild=GUILD, rounds=3)
        while table.open:
            table = club.move(person, "stay", room=0)
    assert main(["backup", "old"]) == 0
    [backup] = Path("old").iterdir()
    club.forget(CY)
    club.seat(BOB, "leave")
    club.tx.close()
    before = club.dump()
    arguments = {"backup": "out", "restore": str(backup), "copy-db": "sqlite:///out/copy.db", "forget": str(ANN)}

    def attempt(command, **how):
        status, stored = status_of(run, [command, arguments[command]], tmp_path, url, **how), club.dump()
        made = [file for file in tmp_path.rglob("*") if file.is_file() and not file.name.endswith(".lock")]
        assert all(file.stat().st_mode & 0o077 == 0 for file in made)
        copies = [*tmp_path.glob("out/[!.]*"), *tmp_path.rglob("*before-restore*")]
        for file in copies:
            backups.check(file)
            with Croupier(engine_of(file)) as there:
                assert there.dump() == before
        if command == "forget":
            is_finished = stored != before
            assert not is_finished or (str(ANN) not in repr(stored) and len(stored["forgotten"]) == 2)
        elif command == "restore":
            is_finished = stored != before
            assert not is_finished or (str(CY) not in repr(stored) and not stored["matches"] and copies)
        else:
            is_finished = bool(copies)
            assert stored == before
        assert is_finished or status != 0
        assert status < 0 or not list(tmp_path.rglob(".dicejack-*")), "no draft is left, nor one from an earlier kill"
        return is_finished

    return attempt


@pytest.mark.parametrize("command", COMMANDS)
def test_a_kill_at_any_instant(attempt, command):
    """CUT_EVERY=1 tries every instant."""
    every = int(os.environ.get("CUT_EVERY", 0))
    instants = itertools.count(0, every) if every else (n**3 // 4 + n for n in itertools.count())
    assert next(tries for tries, instant in enumerate(instants) if attempt(command, kill_at=instant)) > 2


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("command", COMMANDS[:3])
def test_a_stop_leaves_no_draft(attempt, command, stop):
    assert next(tries for tries in itertools.count() if attempt(command, kill_at=3 + tries**3, stop=stop))


@pytest.mark.parametrize("command", COMMANDS)
def test_a_disk_that_fills(attempt, command, url):
    tries = next(tries for tries in itertools.count() if attempt(command, most_bytes=1 + tries * 24_000))
    assert tries or (command == "forget" and url.startswith("postgresql"))  # Only that writes no file here.


def test_forget_beside_a_bot_goes_in_pieces_and_what_is_left_is_marked_for_the_bot(club, url, tmp_path):
    club.private(ANN, guild=GUILD, rounds=3)
    club.lobby(ANN)
    club.seat(ANN, "cancel")
    before, is_marked = club.dump(), False
    with locks.for_the_bot(make_engine(url), None):
        for instant in itertools.count(0, 2):
            status_of(run, ["forget", str(ANN)], tmp_path, url, kill_at=instant)
            if is_marked := bool((stored := club.dump())["deletions"]):
                break
            assert stored == before
    assert is_marked and stored["forgotten"] and not stored["tallies"]
