"""Queries for waits that run out by themselves. Their ids are hashes, which name nobody."""

from sqlalchemy import bindparam, delete, select

from bot.db.schema import cooldowns
from bot.db.transaction import Transaction, upsert

_RUNNING = select(cooldowns.c.id, cooldowns.c.until).where(
    cooldowns.c.id >= bindparam("first"), cooldowns.c.id < bindparam("stop"), cooldowns.c.until > bindparam("now")
)
_PUT = upsert(cooldowns, replacing=["until"])
_PRUNE = delete(cooldowns).where(cooldowns.c.until <= bindparam("now"))


def running(tx: Transaction, ids: range, now: float) -> dict[int, float]:
    """Until when, by id."""
    return dict(tx.rows(_RUNNING, first=ids.start, stop=ids.stop, now=now))


def put(tx: Transaction, cooldown_id: int, until: float) -> None:
    tx.run(_PUT, id=cooldown_id, until=until)


def prune(tx: Transaction, now: float) -> None:
    tx.run(_PRUNE, now=now)
