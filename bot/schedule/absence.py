"""Keeps the data of a server that the bot cannot see for `KEPT_DAYS`, and then removes it.

Nothing goes at once, since a bot that was started with the wrong token looks just like one that was kicked.
"""

from sqlalchemy import bindparam, delete, select, union

from bot.db.schema import absences, activity, blocks, champions, nights, schedules, servers, tables
from bot.db.transaction import Transaction, upsert
from bot.periods import DAY
from bot.schedule import daily_post
from bot.tables import queries, timeouts

KEPT_DAYS = 30

_its_own = (blocks, schedules, champions, activity, nights, absences)
_ALL = union(
    select(servers.c.id),
    select(tables.c.guild_id).where(tables.c.open_channel.is_not(None)),
    *(select(each.c.guild_id) for each in _its_own),
)
_REMOVE = [
    delete(servers).where(servers.c.id == bindparam("id")),
    *(delete(each).where(each.c.guild_id == bindparam("id")) for each in _its_own),
]
_absent = absences.c.guild_id == bindparam("id")
_ABSENT_SINCE = select(absences.c.since).where(_absent)
_ADD_ABSENCE, _END_ABSENCE = upsert(absences), delete(absences).where(_absent)


def known_servers(tx: Transaction) -> list[int]:
    """Returns the id of every server that has data of its own in the database, or a game open in a channel."""
    return [guild_id for (guild_id,) in tx.rows(_ALL)]


def remove(tx: Transaction, guild_id: int) -> None:
    """Deletes a server's settings, blocks, schedules, activity and absence. Its people keep their results."""
    for statement in _REMOVE:
        tx.run(statement, id=guild_id)


def since(tx: Transaction, guild_id: int) -> float | None:
    """Returns when a server was first found absent, or None if it is not absent."""
    row = tx.row(_ABSENT_SINCE, id=guild_id)
    return row[0] if row else None


def begin(tx: Transaction, guild_id: int, now: float) -> bool:
    """Saves that a server is absent from now on. Returns False, and changes nothing, if it was absent already."""
    return bool(tx.run(_ADD_ABSENCE, guild_id=guild_id, since=now))


def end(tx: Transaction, guild_id: int, now: float) -> bool:
    """Saves that a server is back, and restarts its daily post. Says whether it had been absent."""
    if (began := since(tx, guild_id)) is None:
        return False
    tx.run(_END_ABSENCE, id=guild_id)
    daily_post.resume_after_absence(tx, guild_id, began, now)
    return True


def expire(tx: Transaction, guild_id: int, now: float) -> bool:
    """Deletes a server's own data and closes its games, if it has been absent for `KEPT_DAYS`. Says whether it did."""
    began = since(tx, guild_id)
    if began is None or now < began + KEPT_DAYS * DAY:
        return False
    remove(tx, guild_id)
    for channel_id in queries.busy_channels(tx, guild_id):
        timeouts.lose_channel(tx, channel_id, now)
    return True
