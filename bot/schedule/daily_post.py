"""Decides when the daily post comes or rests. Its figures are gathered in daily_figures.py, and worded in posts.py."""

from bot.db.transaction import Transaction
from bot.periods import Period, midnight, name_of, today
from bot.results import activity
from bot.schedule import crown, jobs
from bot.schedule.daily_figures import DailyPost
from bot.schedule.jobs import Daily, LastPost

QUIET_DAYS = 7  # Days without play after which the post rests.


def turn_on(tx: Transaction, new: Daily, now: float) -> None:
    """Saves an admin's choice of daily post. A channel that is new to it gets one at once, and none gets two a day."""
    old = jobs.load(tx, new.guild_id, Daily)
    new.last_post = old.last_post if old else None  # A post may have been made since the admin's copy was loaded.
    if new.is_posted_today(now):
        new.wait_for(new.next_run_time(now))
    elif old and _is_up_to_date_in(tx, old, new.channel_id, now):
        new.wait_for(new.when.first_from(today(now)))  # If that time has passed, it is due at once.
    else:
        new.wait_for(midnight(today(now)))
    new.tried = old is not None  # An earlier choice may have put today's post there, so the channel is searched first.
    new.since = now
    new.trouble = None
    jobs.save(tx, new)


def _is_up_to_date_in(tx: Transaction, daily: Daily, channel_id: int, now: float) -> bool:
    """Says whether the daily post is running well in that channel, with no post owed, refused or skipped."""
    if not daily.is_on or daily.channel_id != channel_id:
        return False
    is_a_post_owed = daily.run_time <= now
    if is_a_post_owed or daily.trouble:
        return False
    return not is_resting(tx, daily, now)


def stop(tx: Transaction, guild_id: int, now: float) -> tuple[bool, bool]:
    """Turns off a server's daily post, and its crown too. Returns whether each of the two was on."""
    had_a_crown = crown.set_wanted(tx, guild_id, now, is_wanted=False)
    daily = jobs.load(tx, guild_id, Daily)
    return daily is not None and jobs.stop(tx, daily), had_a_crown


def resume_after_absence(tx: Transaction, guild_id: int, absent_since: float, now: float) -> None:
    """Restarts the daily post of a server that is back: a post that fell due meanwhile is dropped.

    The count of quiet days begins again, since nobody could play.
    """
    daily = jobs.load(tx, guild_id, Daily)
    if not daily or not daily.is_on:
        return
    todays_time = daily.when.first_from(today(now))
    is_a_post_owed = daily.run_time <= now
    fell_due_while_absent = absent_since <= max(daily.run_time, todays_time)
    if is_a_post_owed and fell_due_while_absent:
        daily.wait_for(daily.next_run_time(now))
    daily.since = now
    jobs.save(tx, daily)


def undo_wrong_clock(tx: Transaction, guild_id: int, now: float) -> None:
    """Makes today's post due at its time, and saves that, if a wrong clock has put the daily post too far off."""
    daily = jobs.load(tx, guild_id, Daily)
    if daily and jobs.is_too_far_off(daily, daily.next_run_time(now)):
        daily.wait_for(daily.when.first_from(today(now)))
        daily.tried = True  # Today's post may be up already, so the channel is searched first.
        daily.since = now
        jobs.save(tx, daily)


def keep_to_one_a_day(tx: Transaction, daily: Daily, now: float) -> None:
    """Moves a post that is due on to its next time, if today has had one, or to today's time if its own day is over.

    It changes both `daily` and the database.
    """
    if daily.is_posted_today(now):
        daily.wait_for(daily.next_run_time(now))
    elif today(daily.run_time) < today(now):
        daily.wait_for(daily.when.first_from(today(now)))
    else:
        return
    jobs.save(tx, daily)


def is_resting(tx: Transaction, daily: Daily, now: float) -> bool:
    """Says whether the post is paused, because nobody has played or set it for more than `QUIET_DAYS`."""
    last_sign_of_life = max(activity.last_played(tx, daily.guild_id), daily.since)
    return (today(now) - today(last_sign_of_life)).days > QUIET_DAYS


def note_posted(tx: Transaction, copy: Daily, post: DailyPost, message_id: int, *, was_found: bool) -> None:
    """Saves that a day's post is up as that message, clears any trouble, and makes the job wait for the next day."""
    stored = jobs.reload_if_current(tx, copy)
    if not stored:
        return
    may_name_a_champion = was_found or bool(post.champions)  # What an earlier try posted is not known.
    stored.last_post = LastPost(copy.channel_id, message_id, post.made_at, names_a_champion=may_name_a_champion)
    stored.told_week = name_of(Period.LAST_WEEK, post.made_at)
    stored.trouble = None
    stored.wait_for(stored.next_run_time(post.made_at))
    jobs.save(tx, stored)
