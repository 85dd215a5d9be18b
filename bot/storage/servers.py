"""Queries for the settings that a server has changed."""

import json

from sqlalchemy import bindparam, delete, select, union

from bot.core.game import Settings
from bot.storage.schema import activity, blocks, champions, schedules, servers
from bot.storage.transaction import Transaction, upsert

_this = servers.c.id == bindparam("id")
_GET = select(servers.c.settings).where(_this)
_ALL = union(
    select(servers.c.id), select(blocks.c.guild_id), select(schedules.c.guild_id).where(schedules.c.guild_id > 0)
)
_REMOVE = [delete(servers).where(_this)]
_REMOVE += [delete(each).where(each.c.guild_id == bindparam("id")) for each in (blocks, schedules, champions, activity)]
_PUT = upsert(servers, replacing=["settings"])


def get(tx: Transaction, guild_id: int) -> Settings:
    row = tx.row(_GET, id=guild_id)
    return dict(json.loads(row[0])) if row else {}


def put(tx: Transaction, guild_id: int, settings: Settings) -> None:
    tx.run(_PUT, id=guild_id, settings=json.dumps(settings))


def ids(tx: Transaction) -> list[int]:
    return [guild_id for (guild_id,) in tx.rows(_ALL)]


def remove(tx: Transaction, guild_id: int) -> None:
    """All that is its own. Its people keep their results."""
    for statement in _REMOVE:
        tx.run(statement, id=guild_id)
