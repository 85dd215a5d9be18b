"""A server's champions: those with the highest total at Piles in a week that is over."""

from datetime import date
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select, update

from bot.db.schema import champions, schedules, standings
from bot.db.transaction import Transaction, upsert
from bot.games.piles import PILES
from bot.periods import Period, name_of, today
from bot.results import leaderboards
from bot.results.leaderboards import PAGE, LeaderboardKey, Page, Standing

NOBODY = 0  # In place of the id of someone who has deleted their data.
_crown = schedules.c.job == "crown", schedules.c.due_at.is_not(None)
_LOOK_AGAIN = update(schedules).where(*_crown, schedules.c.guild_id == bindparam("server")).values(due_at=0)
_theirs = standings.c.user_id == bindparam("user_id"), standings.c.kind == PILES.kind
_SERVERS = select(standings.c.guild_id).where(*_theirs).distinct()
_holds = champions.c.user_id == bindparam("user_id")
_OLD_ROLES, _ERASE = select(champions.c.guild_id, champions.c.role_id).where(_holds), delete(champions).where(_holds)
_KEEP_AS_UNKNOWN = upsert(champions)


class Week(NamedTuple):
    monday: date
    champions: list[Standing]


class PastWeeks(NamedTuple):
    """A page of past weeks, the latest first."""

    asked: Page
    weeks: list[Week]
    more: bool


def of_last_week(tx: Transaction, guild_id: int, now: float) -> dict[int, Standing]:
    return leaderboards.leaders(tx, LeaderboardKey(guild_id, PILES.kind, name_of(Period.LAST_WEEK, now)))


def past(tx: Transaction, guild_id: int, asked: Page, now: float) -> PastWeeks:
    """A month has the weeks that ended in it, or on its eve."""
    first = today(now).replace(day=1) if asked.period is Period.MONTH else None
    key: LeaderboardKey | None = LeaderboardKey(guild_id, PILES.kind, name_of(Period.WEEK, now))
    weeks: list[Week] = []
    while key and len(weeks) <= (asked.number + 1) * PAGE and (key := leaderboards.earlier(tx, key)):
        monday = date.fromisoformat(f"{key.period}-1")
        if first and (first - monday).days > 7:
            break
        if best := leaderboards.leaders(tx, key):
            weeks.append(Week(monday, list(best.values())))
    weeks = weeks[asked.number * PAGE :]
    return PastWeeks(asked, weeks[:PAGE], len(weeks) > PAGE)


def may_have_changed(tx: Transaction, guild_id: int) -> None:
    """Has the server's crown looked at, at the scheduler's next pass."""
    tx.run(_LOOK_AGAIN, server=guild_id)


def erase(tx: Transaction, user_id: int) -> None:
    """Before their standings go."""
    for (guild_id,) in tx.rows(_SERVERS, user_id=user_id):
        may_have_changed(tx, guild_id)
    for guild_id, role_id in tx.rows(_OLD_ROLES, user_id=user_id):
        tx.run(_KEEP_AS_UNKNOWN, guild_id=guild_id, user_id=NOBODY, role_id=role_id)
    tx.run(_ERASE, user_id=user_id)
