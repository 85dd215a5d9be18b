"""Upgrading a large database from an earlier release. Linux only.

.venv/bin/python -m benchmarks.upgrade [1.0.0] [--postgres]
"""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from benchmarks import fill
from bot.db.connection import make_engine
from bot.db.copy import copy
from bot.db.formats import revision_of
from tests.postgres import Cluster

RELEASE, GAMES = ("1.0.0", 6) if "1.0.0" in sys.argv else ("1.1.0", 11)  # And the finished games in its fixture.
UPGRADE = """
import sys
from benchmarks.meter import rss_mb
from bot.db.connection import make_engine
from bot.db.migrate import migrate

migrate(make_engine(sys.argv[1]))
print(f"Memory: {rss_mb(field='VmHWM'):.0f} MB at most.")
"""


def summary(engine):
    with engine.connect() as connection:
        query = "SELECT (SELECT count(*) FROM games), count(*), sum(length(state)) FROM tables"
        return revision_of(connection), *connection.exec_driver_sql(query).one()


with tempfile.TemporaryDirectory() as folder, Cluster() if "--postgres" in sys.argv else nullcontext() as cluster:
    url = f"sqlite:///{shutil.copy(Path(__file__).parents[1] / f'tests/fixtures/{RELEASE}.sqlite', folder)}"
    if cluster:
        copy(make_engine(url), make_engine(url := cluster.new_database()), lambda *_: None)
    fill.more_of_the_same(make_engine(url), 1_000_000 // GAMES + 1)
    before = summary(make_engine(url))
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", UPGRADE, url], check=True)
    seconds, after = time.perf_counter() - began, summary(make_engine(url))
    print(f"{after[1]:,} games at {after[2]:,} tables: {seconds:.0f} s.")
    print(f"A table's JSON grew from {before[3] / before[2]:.0f} to {after[3] / after[2]:.0f} bytes.")
