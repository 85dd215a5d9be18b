"""Decides who is to have a server's crown, and stores how its job stands. crown_role.py does the work in Discord."""

from bot.db.transaction import Transaction
from bot.periods import DAY, Period, name_of
from bot.results import champions
from bot.results.members import Members
from bot.schedule import jobs
from bot.schedule.jobs import Crown
from bot.tables import limits

NAME = "👑 Dicejack champion"


def set_wanted(tx: Transaction, guild_id: int, now: float, *, is_wanted: bool) -> bool:
    """Turns a server's crown on or off, and makes its job due at once. Says whether it was on."""
    crown = jobs.load(tx, guild_id, Crown)
    if crown is None and not is_wanted:
        return False
    crown = crown or Crown(guild_id)
    was_on, crown.is_wanted = crown.is_wanted, is_wanted
    crown.since = now
    crown.trouble = None
    crown.wait_for(now)
    jobs.save(tx, crown)
    return was_on


def undo_wrong_clock(tx: Transaction, guild_id: int, now: float) -> None:
    """Saves that a server's crown is to be checked at once, if its daily check is more than a day off."""
    crown = jobs.load(tx, guild_id, Crown)
    if crown and crown.due_at is not None and crown.due_at > now + DAY:
        crown.due_at = now
        jobs.save(tx, crown)


def rightful_wearers(tx: Transaction, members: Members, crown: Crown, now: float) -> list[int] | None:
    """Returns the ids of last week's champions, in order, or None if the crown is off."""
    return sorted(champions.of_last_week(tx, members, crown.guild_id, now)) if crown.is_wanted else None


def hash_of(wearers: list[int] | None, now: float) -> int | None:
    """Returns a number that changes with the champions and with the week, or None if there is to be no role."""
    return None if wearers is None else limits.hashed(name_of(Period.WEEK, now), *wearers)


def note_role(tx: Transaction, copy: Crown) -> None:
    """Saves what a try knows of the crown's role. An admin's choices meanwhile are left as they are."""
    if stored := _load_with_the_role_of(tx, copy):
        jobs.save(tx, stored)


def _load_with_the_role_of(tx: Transaction, copy: Crown) -> Crown | None:
    """Returns the stored job with what a try's copy knows of the role, or None if the server no longer has one."""
    if stored := jobs.load(tx, copy.guild_id, Crown):
        stored.role_id, stored.worn_by, stored.look = copy.role_id, copy.worn_by, copy.look
        stored.made_on, stored.made = copy.made_on, copy.made
    return stored


def note_checked(tx: Transaction, members: Members, copy: Crown, now: float) -> None:
    """Saves that a try has put the role right, and when to check again: at midnight UTC, or never if it is off.

    If the champions changed during the try, or an admin turned the crown on or off, it is due again at once.
    """
    crown = _load_with_the_role_of(tx, copy)
    if not crown:
        return
    crown.trouble = None
    is_still_right = crown.worn_by == hash_of(rightful_wearers(tx, members, crown, now), now)
    if not is_still_right:
        crown.wait_for(now)
    elif crown.is_wanted:
        crown.wait_for(crown.next_run_time(now))
    else:
        crown.due_at = None
    jobs.save(tx, crown)
