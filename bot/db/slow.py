"""Work that grows with a table is never done in a transaction, where every other move would wait for it."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from cachetools import FIFOCache

from bot.db.database import NotReady

T = TypeVar("T")

QUICK = 4000  # Moves times seats, which takes a few milliseconds.
KEPT = 16

_results = FIFOCache[Hashable, Any](KEPT)


def result_of(work: Callable[[], T], key: Hashable) -> T:
    """The first time, the use case is undone and the work is done elsewhere. When it is run again, it gets the result.

    `key` must tell apart all that the result depends on.
    """

    def prepare() -> None:
        _results[key] = work()

    try:
        result: T = _results[key]
    except KeyError:
        raise NotReady(prepare) from None
    return result
