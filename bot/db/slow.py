"""Lets a use case have slow work done outside its transaction, where every other move would have to wait for it.

1. The use case raises `NotReady` with the work, most often by calling `result_of`.
2. `Database` rolls the transaction back, and does the work on another thread.
3. `Database` runs the use case again from the start, with the result in `tx.slow_results`.

The table is not locked meanwhile. If someone has moved, the second run asks for another result, under another key.
"""

from collections.abc import Callable, Hashable
from typing import TypeVar

from bot.db.transaction import Transaction

T = TypeVar("T")

QUICK = 4000  # Up to this many moves times seats take only a few milliseconds, and may be made in a transaction.


class NotReady(Exception):
    """A use case needs slow work done first. Work that keeps its own result, as a cached solver does, needs no key."""

    def __init__(self, work: Callable[[], object], key: Hashable = None) -> None:
        self.work, self.key = work, key


def result_of(tx: Transaction, key: Hashable, work: Callable[[], T]) -> T:
    """Returns the result of `work` if it has been done for this use case, and otherwise raises `NotReady`.

    `key` must tell apart all that the result depends on, and hold no new id or time, which would differ in the next
    run. `work` must change nothing.
    """
    if key not in tx.slow_results:
        raise NotReady(work, key)
    result: T = tx.slow_results[key]
    return result
