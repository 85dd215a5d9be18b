"""Decides whether a server is to be welcomed. The welcome's wording is in posts.py."""

from bot.db.transaction import Transaction
from bot.periods import DAY
from bot.schedule import jobs
from bot.schedule.jobs import Welcome

WITHIN = DAY  # Seconds after joining at which a welcome that has not been posted is given up.


def is_too_late(joined_at: float, now: float) -> bool:
    """Says whether the bot has been in a server for too long to say hello."""
    return now >= joined_at + WITHIN


def add_if_first(tx: Transaction, guild_id: int, joined_at: float, language: str, now: float) -> None:
    """Saves a welcome that is due at once, unless the server already has one, whether posted or not."""
    if not jobs.load(tx, guild_id, Welcome):
        jobs.save(tx, Welcome(guild_id, due_at=now, joined_at=joined_at, language=language))
