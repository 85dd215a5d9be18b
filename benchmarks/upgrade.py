"""Upgrading a large database from release 1.0.0, and killing that halfway. Linux only.

.venv/bin/python -m benchmarks.upgrade [--postgres]
"""

import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import nullcontext
from pathlib import Path

from benchmarks import fill
from bot.storage.address import make_engine
from bot.storage.copy import copy
from bot.storage.engine import revision_of
from tests.postgres import Cluster

COPIES = 166_667  # Of a database with six finished games at seven tables.
UPGRADE = """
import sys
from benchmarks.meter import rss_mb
from bot.storage.address import make_engine
from bot.storage.engine import migrate

migrate(make_engine(sys.argv[1]))
print(f"Memory: {rss_mb(field='VmHWM'):.0f} MB at most.")
"""


def summary(engine):
    with engine.connect() as connection:
        query = "SELECT (SELECT count(*) FROM games), count(*), sum(length(state)) FROM tables"
        return revision_of(connection), *connection.exec_driver_sql(query).one()


with tempfile.TemporaryDirectory() as folder, Cluster() if "--postgres" in sys.argv else nullcontext() as cluster:
    url = f"sqlite:///{shutil.copy(Path(__file__).parents[1] / 'tests/fixtures/1.0.0.sqlite', folder)}"
    fill.more_of_the_same(make_engine(url), COPIES)
    if cluster:
        copy(make_engine(url), make_engine(url := cluster.new_database()), lambda *_: None)
    before = summary(make_engine(url))
    with subprocess.Popen([sys.executable, "-c", UPGRADE, url]) as doomed:
        time.sleep(10)
        assert doomed.poll() is None, "it finished before the kill"
        doomed.kill()
    assert summary(make_engine(url)) == before
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", UPGRADE, url], check=True)
    seconds, after = time.perf_counter() - began, summary(make_engine(url))
    print(f"{after[1]:,} games at {after[2]:,} tables: {seconds:.0f} s, after a kill that changed nothing.")
    print(f"A table's JSON grew from {before[3] / before[2]:.0f} to {after[3] / after[2]:.0f} bytes.")
