"""Says who a server's champions are, and has its crown looked at when they may have changed.

The role itself is made and moved in bot/schedule/crown.py.
"""

from sqlalchemy import bindparam, delete, select, update

from bot.db.schema import champions, schedules, standings
from bot.db.transaction import Transaction, upsert
from bot.games import CROWN_GAME
from bot.games.ranking import Standing
from bot.periods import Period, name_of
from bot.results import leaderboards
from bot.results.leaderboards import LeaderboardKey
from bot.results.members import Members

NOBODY = 0  # It stands in for the id of someone who has deleted their data.
_crown = schedules.c.job == "crown", schedules.c.due_at.is_not(None)
_LOOK_AGAIN = update(schedules).where(*_crown, schedules.c.guild_id == bindparam("server")).values(due_at=0)
_theirs = standings.c.user_id == bindparam("user_id"), standings.c.kind == CROWN_GAME.kind
_SERVERS = select(standings.c.guild_id).where(*_theirs).distinct()
_holds = champions.c.user_id == bindparam("user_id")
_OLD_ROLES, _ERASE = select(champions.c.guild_id, champions.c.role_id).where(_holds), delete(champions).where(_holds)
_KEEP_AS_UNKNOWN = upsert(champions)


def of_last_week(tx: Transaction, members: Members, guild_id: int, now: float) -> dict[int, Standing]:
    """Returns a server's champions by user id: those of its members who led the crown's game there last week."""
    return leaderboards.leaders(tx, members, LeaderboardKey(guild_id, CROWN_GAME.kind, name_of(Period.LAST_WEEK, now)))


def make_the_crown_due(tx: Transaction, guild_id: int) -> None:
    """Makes a server's crown job due at once, if it is on, since the champions may have changed."""
    tx.run(_LOOK_AGAIN, server=guild_id)


def erase(tx: Transaction, user_id: int) -> None:
    """Has the crown looked at wherever a deleted person may wear it, and forgets that they hold an old champion's role.

    It must be called before their standings are deleted, since it finds their servers by those.
    """
    for (guild_id,) in tx.rows(_SERVERS, user_id=user_id):
        make_the_crown_due(tx, guild_id)
    for guild_id, role_id in tx.rows(_OLD_ROLES, user_id=user_id):
        tx.run(_KEEP_AS_UNKNOWN, guild_id=guild_id, user_id=NOBODY, role_id=role_id)
    tx.run(_ERASE, user_id=user_id)
