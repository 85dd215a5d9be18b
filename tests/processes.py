"""Child processes that start in a moment, for tests that start or kill many."""

import multiprocessing
import os
import re
from pathlib import Path
from unittest.mock import patch

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["tests.preloaded"])


def started(function, *args, **kwargs):
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[1])):  # Or it would not find what to preload.
        (child := PROCESSES.Process(target=function, args=args, kwargs=kwargs)).start()
    return child


def status_of(function, *args, **kwargs):
    (child := started(function, *args, **kwargs)).join()
    return child.exitcode


def only_looks_at_the_schema(statement):
    """Says whether a statement is one of the many by which SQLAlchemy reflects tables. No kill need follow each."""
    return bool(re.search(r"pg_catalog|sqlite_\w*master|PRAGMA \w+\.(table_x?info|index_|foreign_key)", statement))
