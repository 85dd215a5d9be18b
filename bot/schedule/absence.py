"""A server that the bot cannot see. It may have been kicked, or started with another token, so nothing goes at once."""

from sqlalchemy import bindparam, delete, select, union

from bot.db.schema import absences, activity, blocks, champions, schedules, servers, tables
from bot.db.transaction import Transaction, upsert
from bot.periods import DAY
from bot.schedule import jobs
from bot.tables import queries, timeouts

KEPT_DAYS = 30

_its_own = (blocks, schedules, champions, activity, absences)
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
    return [guild_id for (guild_id,) in tx.rows(_ALL)]


def remove(tx: Transaction, guild_id: int) -> None:
    """All that is its own. Its people keep their results."""
    for statement in _REMOVE:
        tx.run(statement, id=guild_id)


def since(tx: Transaction, guild_id: int) -> float | None:
    row = tx.row(_ABSENT_SINCE, id=guild_id)
    return row[0] if row else None


def begin(tx: Transaction, guild_id: int, now: float) -> bool:
    """False if it was absent already."""
    return bool(tx.run(_ADD_ABSENCE, guild_id=guild_id, since=now))


def end(tx: Transaction, guild_id: int, now: float) -> bool:
    """Returns whether it had been absent."""
    if (began := since(tx, guild_id)) is None:
        return False
    tx.run(_END_ABSENCE, id=guild_id)
    jobs.resume(tx, guild_id, began, now)
    return True


def expire(tx: Transaction, guild_id: int, now: float) -> bool:
    """Returns whether its time was up. Its people keep their results."""
    if (began := since(tx, guild_id)) is None or now < began + KEPT_DAYS * DAY:
        return False
    remove(tx, guild_id)
    for channel_id in queries.busy_channels(tx, guild_id):
        timeouts.lose_channel(tx, channel_id, now)
    return True


def claim_unless_absent(tx: Transaction, guild_id: int, job: jobs.Job, now: float) -> jobs.Schedule | None:
    """A server that is back is in discord.py's cache a moment before `end` has dropped what it missed."""
    return jobs.claim(tx, guild_id, job, now) if since(tx, guild_id) is None else None
