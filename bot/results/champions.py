"""Who holds a champion's role."""

from sqlalchemy import bindparam, delete, select

from bot.db.schema import champions
from bot.db.transaction import Transaction, upsert

_CHAMPIONS = select(champions.c.user_id, champions.c.role_id).where(champions.c.guild_id == bindparam("guild_id"))
_theirs = champions.c.user_id == bindparam("user_id")
_ROLES = select(champions.c.guild_id, champions.c.role_id).where(_theirs).order_by(champions.c.guild_id)
_CROWN = upsert(champions)
_UNCROWN = delete(champions).where(*(column == bindparam(column.name) for column in champions.c))
_ERASE = delete(champions).where(_theirs)


def champions_of(tx: Transaction, guild_id: int) -> set[tuple[int, int]]:
    """People, each with a role."""
    return {(user_id, role_id) for user_id, role_id in tx.rows(_CHAMPIONS, guild_id=guild_id)}


def roles_of(tx: Transaction, user_id: int) -> list[tuple[int, int]]:
    """Servers, each with a role."""
    return tx.rows(_ROLES, user_id=user_id)


def crown(tx: Transaction, guild_id: int, user_id: int, role_id: int) -> None:
    tx.run(_CROWN, guild_id=guild_id, user_id=user_id, role_id=role_id)


def uncrown(tx: Transaction, guild_id: int, user_id: int, role_id: int) -> None:
    tx.run(_UNCROWN, guild_id=guild_id, user_id=user_id, role_id=role_id)


def erase_champion(tx: Transaction, user_id: int) -> None:
    tx.run(_ERASE, user_id=user_id)
