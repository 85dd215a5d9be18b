"""The champion's role. Whenever the champions change, it is deleted and made afresh.

So the bot need not know who has it, it cannot stick to anyone, and whatever it was allowed meanwhile goes with it.
"""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial
from typing import TypeVar

import discord
from sqlalchemy import bindparam, delete, select

from bot.db import schema
from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.discord_time import now
from bot.errors import Refused
from bot.messaging.rate_limiter import Priority
from bot.messaging.reply import UNKNOWN_MEMBER, UNKNOWN_ROLE, RequestFailed
from bot.messaging.sender import Sender
from bot.periods import WEEK, midnight, monday, today
from bot.results import champions
from bot.schedule import jobs
from bot.schedule.jobs import Job, Schedule
from bot.schedule.permissions import Objection
from bot.screen import GOLD
from bot.tables import limits

T = TypeVar("T")
NAME = "👑 Dicejack champion"
_old = schema.champions
_OLD_HOLDERS = select(_old.c.user_id, _old.c.role_id).where(_old.c.guild_id == bindparam("guild_id"))
_CROSS_OUT = delete(_old).where(*(column == bindparam(column.name) for column in _old.c))


def choose(tx: Transaction, guild_id: int, now: float, *, is_wanted: bool) -> None:
    """Once it is off, it runs until the role is gone."""
    if (schedule := jobs.load(tx, guild_id, Job.CROWN)) or is_wanted:
        schedule = schedule or Schedule(guild_id, Job.CROWN)
        schedule.is_wanted, schedule.since, schedule.trouble = is_wanted, now, ""
        schedule.wait_for(now)
        jobs.save(tx, schedule)


class Crown:
    """One server's, for one pass."""

    def __init__(self, db: Database, sender: Sender, guild: discord.Guild, claimed: Schedule) -> None:
        self._db, self._sender, self._guild, self._claimed = db, sender, guild, claimed

    async def put_right(self) -> None:
        guild, claimed = self._guild, self._claimed
        await self._take_back_the_old_role()
        wanted = await self._db.read(_wanted, claimed, now())
        there = {role.id for role in self._ours(guild.roles)}
        role_id = claimed.role_id
        if claimed.worn_by != limits.hashed(*wanted) or there != {role_id} - {None}:
            if (wanted or there) and not guild.me.guild_permissions.manage_roles:
                raise Refused(Objection.I_CANNOT_CROWN)
            await self._db.write(_note, guild.id, role_id, None)
            for role in self._ours(await self._call(guild.fetch_roles) or []):
                await self._call(role.delete)
            role_id = await self._make(wanted) if wanted else None
        await self._db.write(_finish, guild.id, role_id, limits.hashed(*wanted), now())

    def _ours(self, roles: Iterable[discord.Role]) -> list[discord.Role]:
        """A restore, or a lost reply, can leave one whose id we do not know."""
        return [role for role in roles if role.id == self._claimed.role_id or role.name == NAME]

    async def _make(self, wanted: list[int]) -> int:
        guild = self._guild
        role = await self._call(
            partial(guild.create_role, name=NAME, permissions=discord.Permissions.none(), colour=GOLD)
        )
        assert role
        await self._db.write(_note, guild.id, role.id, None)
        for user_id in wanted:
            if member := await self._call(partial(guild.fetch_member, user_id)):
                await self._call(partial(member.add_roles, role))
        return role.id

    async def _take_back_the_old_role(self) -> None:
        """The one that an admin chose in release 1.2.0. If Discord refuses, that is left to them."""
        guild_id = self._guild.id
        for user_id, role_id in await self._db.read(lambda tx: tx.rows(_OLD_HOLDERS, guild_id=guild_id)):
            is_stuck = user_id == champions.NOBODY
            try:
                if not is_stuck and (member := await self._call(partial(self._guild.fetch_member, user_id))):
                    await self._call(partial(member.remove_roles, discord.Object(role_id)))
            except RequestFailed as failure:
                if failure.reply.is_a_fault or failure.reply.status == 429:
                    raise
                is_stuck = True
            await self._db.write(_cross_out, guild_id, user_id, role_id, is_stuck)

    async def _call(self, method: Callable[[], Awaitable[T]]) -> T | None:
        """None if its member has left, or its role has gone."""

        async def unless_gone() -> T | None:
            try:
                return await method()
            except discord.NotFound as refusal:
                if refusal.code in (UNKNOWN_MEMBER, UNKNOWN_ROLE):
                    return None
                raise

        return await self._sender.call(f"move the crown in server {self._guild.id}", unless_gone, Priority.CROWN)


def _wanted(tx: Transaction, schedule: Schedule, now: float) -> list[int]:
    return sorted(champions.of_last_week(tx, schedule.guild_id, now)) if schedule.is_wanted else []


def _note(tx: Transaction, guild_id: int, role_id: int | None, worn_by: int | None) -> Schedule | None:
    if schedule := jobs.load(tx, guild_id, Job.CROWN):
        schedule.role_id, schedule.worn_by = role_id, worn_by
        jobs.save(tx, schedule)
    return schedule


def _finish(tx: Transaction, guild_id: int, role_id: int | None, worn_by: int, now: float) -> None:
    """If the champions have changed meanwhile, it is due again."""
    if schedule := _note(tx, guild_id, role_id, worn_by):
        is_right = worn_by == limits.hashed(*_wanted(tx, schedule, now))
        schedule.wait_for(midnight(monday(today(now))) + WEEK if is_right else now)
        schedule.trouble = ""
        if is_right and not schedule.is_wanted:
            schedule.due_at = None
        jobs.save(tx, schedule)


def _cross_out(tx: Transaction, guild_id: int, user_id: int, role_id: int, is_stuck: bool) -> None:
    tx.run(_CROSS_OUT, guild_id=guild_id, user_id=user_id, role_id=role_id)
    if is_stuck and (schedule := jobs.load(tx, guild_id, Job.CROWN)):
        schedule.old_role_id = role_id
        jobs.save(tx, schedule)
