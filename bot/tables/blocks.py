"""Stores the people whom a server keeps out of its competitions and leaderboards."""

from sqlalchemy import bindparam, delete, select

from bot.db.schema import blocks
from bot.db.transaction import Transaction, upsert

_here, _them = blocks.c.guild_id == bindparam("guild_id"), blocks.c.user_id == bindparam("user_id")
_HAS = select(blocks.c.user_id).where(_here, _them)
_REMOVE = delete(blocks).where(_here, _them)
_SERVERS = select(blocks.c.guild_id).where(_them).order_by(blocks.c.guild_id)
_IN_SERVER = select(blocks.c.user_id).where(_here).order_by(blocks.c.user_id)
_ADD = upsert(blocks)


def add(tx: Transaction, guild_id: int, user_id: int) -> None:
    """Stores that a server has blocked a person. Doing so twice changes nothing."""
    tx.run(_ADD, guild_id=guild_id, user_id=user_id)


def remove(tx: Transaction, guild_id: int, user_id: int) -> bool:
    """Deletes a server's block on a person, and returns whether there was one."""
    return bool(tx.run(_REMOVE, guild_id=guild_id, user_id=user_id))


def has(tx: Transaction, guild_id: int | None, user_id: int) -> bool:
    """Says whether a server has blocked a person. Outside a server, nobody is blocked."""
    return bool(guild_id and tx.row(_HAS, guild_id=guild_id, user_id=user_id))


def servers_of(tx: Transaction, user_id: int) -> list[int]:
    """Returns the ids of the servers that have blocked a person."""
    return [guild_id for (guild_id,) in tx.rows(_SERVERS, user_id=user_id)]


def in_server(tx: Transaction, guild_id: int) -> list[int]:
    """Returns the ids of the people whom a server has blocked."""
    return [user_id for (user_id,) in tx.rows(_IN_SERVER, guild_id=guild_id)]
