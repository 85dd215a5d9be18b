"""A server that the bot cannot see. It may have been kicked, or started with another token, so nothing goes at once."""

from bot.db.transaction import Transaction
from bot.periods import DAY
from bot.play.week import schedule
from bot.storage import servers
from bot.tables import queries, timeouts

KEPT_DAYS = 30


def end(tx: Transaction, guild_id: int, now: float) -> bool:
    """Returns whether it had been absent."""
    if (since := servers.absent_since(tx, guild_id)) is None:
        return False
    servers.end_absence(tx, guild_id)
    schedule.resume(tx, guild_id, since, now)
    return True


def expire(tx: Transaction, guild_id: int, now: float) -> bool:
    """Returns whether its time was up. Its people keep their results."""
    if (since := servers.absent_since(tx, guild_id)) is None or now < since + KEPT_DAYS * DAY:
        return False
    servers.remove(tx, guild_id)
    for channel_id in queries.busy_channels(tx, guild_id):
        timeouts.lose_channel(tx, channel_id, now)
    return True
