"""When the daily post comes or rests, and the figures for it. Its wording is in posts.py."""

from typing import NamedTuple

from bot.days import entries
from bot.db.transaction import Transaction
from bot.games.daily import DAILY
from bot.games.piles import PILES
from bot.periods import Period, name_of, today
from bot.results import activity, champions, leaderboards
from bot.results.leaderboards import Page, Ranked
from bot.schedule import crown, jobs
from bot.schedule.jobs import Job, LastPost, Schedule

QUIET_DAYS = 7  # After which it rests.
PODIUM = 3


class DailyPost(NamedTuple):
    run_time: float
    leaders: list[Ranked]  # This week's, at Piles.
    solvers: entries.Solvers  # Yesterday's.
    streak: int
    champions: list[str] = []  # Last week's, in the week's first post.
    podium: list[Ranked] = []
    replaces: LastPost | None = None


def choose(tx: Transaction, new: Schedule, now: float) -> None:
    """In a channel that is new to it there is a post at once, unless a search finds that it has today's."""
    old = jobs.load(tx, new.guild_id, Job.DAILY)
    is_up_to_date = old and old.is_on and old.channel_id == new.channel_id and old.run_time > now and not old.trouble
    new.wait_for(
        new.when.after(now) if old and is_up_to_date and not is_resting(tx, old, now) else new.when.latest(now)
    )
    new.since, new.tried, new.trouble = now, old is not None, ""
    jobs.save(tx, new)


def stop(tx: Transaction, guild_id: int, now: float) -> bool:
    """False if it was not on."""
    crown.choose(tx, guild_id, now, is_wanted=False)
    daily = jobs.load(tx, guild_id, Job.DAILY)
    return daily is not None and jobs.update(tx, daily, due_at=None, trouble="")


def is_resting(tx: Transaction, schedule: Schedule, now: float) -> bool:
    return (today(now) - today(max(activity.last_played(tx, schedule.guild_id), schedule.since))).days > QUIET_DAYS


def for_the_day(tx: Transaction, schedule: Schedule, now: float) -> DailyPost | None:
    """None while it rests."""
    if is_resting(tx, schedule, now):
        return None
    guild_id, yesterday, last = schedule.guild_id, today(now).toordinal() - 1, schedule.last_post
    is_stale = last and not last.names_a_champion and activity.last_played(tx, guild_id) < int(last.at)
    post = DailyPost(
        schedule.run_time,
        _best(tx, guild_id, Period.WEEK, now),
        entries.solvers(tx, guild_id, yesterday, DAILY.kind),
        activity.streak(tx, guild_id, yesterday),
        replaces=last if last and is_stale and last.channel_id == schedule.channel_id else None,
    )
    if schedule.told_week == name_of(Period.LAST_WEEK, now):
        return post
    names = [standing.name for standing in champions.of_last_week(tx, guild_id, now).values()]
    return post._replace(champions=names, podium=_best(tx, guild_id, Period.LAST_WEEK, now))


def _best(tx: Transaction, guild_id: int, period: Period, now: float) -> list[Ranked]:
    return leaderboards.leaderboard(tx, 0, guild_id, Page(PILES.kind, period), now).rows[:PODIUM]
