"""Stores who still has the champion's role that an admin chose in release 1.2.0, until the bot has taken it back."""

from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from bot.db.schema import champions
from bot.db.transaction import Transaction
from bot.results.champions import NOBODY
from bot.schedule import jobs
from bot.schedule.jobs import Crown

_HOLDERS = select(champions).where(champions.c.guild_id == bindparam("guild_id"))
_FORGET = delete(champions).where(*(column == bindparam(column.name) for column in champions.c))


class Holder(NamedTuple):
    guild_id: int
    user_id: int
    role_id: int

    @property
    def is_known(self) -> bool:
        """Says whether we know who the holder is, which we do not once they have deleted their data."""
        return self.user_id != NOBODY


def holders(tx: Transaction, guild_id: int) -> list[Holder]:
    """Returns those in a server from whom the old role has yet to be taken."""
    return [Holder(*row) for row in tx.rows(_HOLDERS, guild_id=guild_id)]


def forget(tx: Transaction, holder: Holder, *, is_stuck: bool) -> None:
    """Deletes the record that someone has the old role. If they still do, saves the role for the admins to see."""
    tx.run(_FORGET, **holder._asdict())
    if is_stuck and (crown := jobs.load(tx, holder.guild_id, Crown)):
        crown.old_role_id = holder.role_id
        jobs.save(tx, crown)
