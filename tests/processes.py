"""Child processes that start in a moment, for tests that kill many."""

import multiprocessing
import os
from pathlib import Path
from unittest.mock import patch

PROCESSES = multiprocessing.get_context("forkserver")
PROCESSES.set_forkserver_preload(["bot.cli.database", "psycopg", "tests.cli.test_cut_short", "tests.db.test_releases"])


def status_of(function, *args, **kwargs):
    with patch.dict(os.environ, PYTHONPATH=str(Path(__file__).parents[1])):  # Or it would not find what to preload.
        (child := PROCESSES.Process(target=function, args=args, kwargs=kwargs)).start()
    child.join()
    return child.exitcode
