"""Carries the ids of the crowns that servers have now into a restored backup, which knows only of deleted ones.

The bot deletes no role whose id it does not have, so without this each restore would leave a crown behind.
"""

from contextlib import suppress
from typing import Any

import msgspec
from sqlalchemy import Connection, delete, insert, select

from bot.db import formats
from bot.db.schema import schedules

FIRST_FORMAT = "0004"  # Release 2.0.0 brought the crown. Every format since has these two keys in its job's JSON.
CARRIED = ("role_id", "worn_by")

Crowns = dict[int, dict[str, Any]]
"""Maps a server's id to the stored state of its crown's job."""


def read(connection: Connection) -> Crowns:
    """Returns the state of each crown in a database that can be read. An older format has none."""
    found: Crowns = {}
    if _has_crowns(connection):
        for row in connection.execute(select(schedules).where(schedules.c.job == "crown")):
            with suppress(ValueError):
                found[row.guild_id] = msgspec.json.decode(row.state, type=dict[str, Any])
    return found


def carry_into(connection: Connection, present: Crowns) -> None:
    """Saves each present role's id in a backup that has another, and makes that crown due. The caller commits.

    Where the backup has no crown, it gets one that is off, so that the bot deletes the role.
    """
    if not _has_crowns(connection):
        return
    then = read(connection)
    for guild_id, crown in present.items():
        old = then.get(guild_id, {"guild_id": guild_id, "job": "crown"})
        if crown.get("role_id") in (None, old.get("role_id")):
            continue
        state = msgspec.json.encode(old | {key: crown.get(key) for key in CARRIED}).decode()
        connection.execute(delete(schedules).where(schedules.c.guild_id == guild_id, schedules.c.job == "crown"))
        connection.execute(insert(schedules).values(guild_id=guild_id, job="crown", due_at=0, state=state))


def _has_crowns(connection: Connection) -> bool:
    return FIRST_FORMAT <= (formats.stored_revision(connection) or "") <= formats.revisions()[0]
