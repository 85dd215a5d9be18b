"""The host's commands as real processes, which have imported nothing that they do not import themselves."""

import json
import os
import runpy
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path

from bot.db.connection import make_engine
from bot.db.schema import id_hash
from tests.croupier import Croupier
from tests.processes import status_of

ROOT = Path(__file__).parents[2]


def dicejack(url, *args):
    """Runs a command in a new interpreter, and returns what it printed."""
    env = os.environ | {"DATABASE_URL": url, "PYTHONPATH": str(ROOT)}
    return subprocess.check_output([sys.executable, "-m", "bot", *map(str, args)], env=env, text=True)


def forked(url, *args):
    """Does the same in a third of the time: the process starts with the libraries loaded, and nothing of Dicejack's."""
    with tempfile.NamedTemporaryFile("r") as output:
        assert status_of(_run_afresh, url, list(map(str, args)), output.name) == 0
        return output.read()


def _run_afresh(url, args, output):
    for name in [name for name in sys.modules if name.partition(".")[0] in ("bot", "cogs")]:
        del sys.modules[name]
    os.environ["DATABASE_URL"], sys.argv[1:] = url, args
    sys.stdout = open(output, "w")  # noqa: SIM115
    runpy.run_module("bot", run_name="__main__")


def dump(url):
    with Croupier(make_engine(url)) as club:
        return club.dump()


def exports(url, people):
    """Returns what `/mydata export` would give each of them."""
    with Croupier(make_engine(url)) as club:
        club.now = max(time.time(), *(row["ended"] for row in club.dump()["results"]))
        return {person: club.export(person) for person in people}


def try_every_command(url, empty_url, folder, dicejack=forked):
    """Backs up, exports, copies, forgets and restores, and holds everyone else's export to what it was."""
    dicejack(url, "backup", folder / "backups", "--keep", "1")
    [backup] = (folder / "backups").iterdir()
    dicejack(url, "copy-db", empty_url)
    dicejack(empty_url, "export", 1)  # This upgrades the copy, so that the exports to expect come from there.
    stored = dump(empty_url)
    seated = defaultdict(set)
    for seat in stored["seats"]:
        seated[seat["table_id"]].add(seat["user_id"])
    before = exports(empty_url, set().union(*seated.values()))

    in_matches = [seated[row["id"]] for row in stored["tables"] if '"score"' in row["state"]]
    person = max(before, key=lambda each: (sum(each in people for people in in_matches), -each))
    assert json.loads(dicejack(url, "export", person)) == before[person]
    assert exports(url, before) == before

    open_tables = [seated[row["id"]] for row in stored["tables"] if row["open_channel"]]
    opponents = set().union(*(people for people in open_tables if person in people))
    for command in ("forget", person), ("restore", backup):
        dicejack(url, *command)
        left, after = dump(url), exports(url, before.keys() - {person})
        assert str(person) not in repr({name: rows for name, rows in left.items() if name != "blocks"})
        assert id_hash(person) in repr(left["forgotten"])
        assert {seat["table_id"] for seat in left["seats"]} <= {row["id"] for row in left["tables"]}
        for other, export in after.items():
            _is_as_before(export, before[other], plays_on_without_them=other in opponents)


def _is_as_before(export, before, plays_on_without_them):
    """The privacy page says that a head-to-head record goes, and that an open game goes on without them, or ends."""
    assert all(rival in before["head_to_head"] for rival in export["head_to_head"])
    assert len(export["head_to_head"]) >= len(before["head_to_head"]) - 1
    if plays_on_without_them:
        assert [each["game"] for each in export["tables"]] == [each["game"] for each in before["tables"]]
        assert all(each in export[name] for name in ("games", "matches") for each in before[name])
    else:
        assert export | {"head_to_head": []} == before | {"head_to_head": []}
