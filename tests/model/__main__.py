"""Tries many orderings of moves and faults on the drawing of boards.

.venv/bin/python -m tests.model [FIRST_SEED] [HOW_MANY]
"""

import logging
import sys
from concurrent.futures import ProcessPoolExecutor

from tests.model.run import findings

if __name__ == "__main__":
    first, count = (int(sys.argv[1]) if sys.argv[1:] else 0), (int(sys.argv[2]) if sys.argv[2:] else 5000)
    logging.disable(logging.WARNING)
    with ProcessPoolExecutor() as pool:
        found = [each for many in pool.map(findings, range(first, first + count), chunksize=50) for each in many]
    print(*found[:10], f"{count:,} orderings, {len(found)} findings", sep="\n")
    sys.exit(bool(found))
