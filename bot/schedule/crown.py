"""Keeps the champion's role on last week's champions. Whenever they change, the role is deleted and made afresh.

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
from bot.schedule.jobs import Crown
from bot.schedule.permissions import Objection
from bot.screen import GOLD
from bot.tables import limits

T = TypeVar("T")
NAME = "👑 Dicejack champion"
_old = schema.champions
_OLD_HOLDERS = select(_old.c.user_id, _old.c.role_id).where(_old.c.guild_id == bindparam("guild_id"))
_CROSS_OUT = delete(_old).where(*(column == bindparam(column.name) for column in _old.c))


def set_wanted(tx: Transaction, guild_id: int, now: float, *, is_wanted: bool) -> None:
    """Turns a server's crown on or off, and makes its job due at once, to give the role or to delete it."""
    crown = jobs.load(tx, guild_id, Crown)
    if crown is None and not is_wanted:
        return
    crown = crown or Crown(guild_id)
    crown.is_wanted = is_wanted
    crown.since = now
    crown.trouble = None
    crown.wait_for(now)
    jobs.save(tx, crown)


def make_due(tx: Transaction, guild_id: int, now: float) -> None:
    """Saves that a server's crown is to be checked at once, unless its job has stopped or it has none."""
    crown = jobs.load(tx, guild_id, Crown)
    if crown and crown.due_at is not None:
        crown.due_at = now
        jobs.save(tx, crown)


class Crowning:
    """Makes one try at putting one server's crown right."""

    def __init__(self, db: Database, sender: Sender, guild: discord.Guild, crown: Crown) -> None:
        self._db, self._sender, self._guild, self._crown = db, sender, guild, crown

    async def put_right(self) -> None:
        """Replaces the role in Discord unless exactly the champions have it, and saves when to check it again."""
        await self._take_back_the_old_role()
        wearers = await self._db.read(_rightful_wearers, self._crown, now())
        role_id = self._crown.role_id
        if not self._is_right(wearers):
            role_id = await self._replace_role(wearers)
        await self._db.write(_note_checked, self._guild.id, role_id, limits.hashed(*wearers), now())

    def _is_right(self, wearers: list[int]) -> bool:
        """Says whether the crown was last given to these people, and the server has that role and no other crown."""
        if self._crown.worn_by != limits.hashed(*wearers):
            return False
        expected = set() if self._crown.role_id is None else {self._crown.role_id}
        return {role.id for role in self._crowns_among(self._guild.roles)} == expected

    async def _replace_role(self, wearers: list[int]) -> int | None:
        """Deletes every crown in the server, and makes one for these people. Returns its id, or None if there are none.

        Raises `Refused` if there is a role to make or delete, and the bot lacks Manage Roles.
        """
        guild = self._guild
        has_work_to_do = bool(wearers or self._crowns_among(guild.roles))
        if has_work_to_do and not guild.me.guild_permissions.manage_roles:
            raise Refused(Objection.I_CANNOT_CROWN)
        await self._db.write(_note_unfinished, guild.id, self._crown.role_id)
        for role in self._crowns_among(await self._call(guild.fetch_roles) or []):
            await self._call(role.delete)
        if not wearers:
            return None
        return await self._make_role(wearers)

    def _crowns_among(self, roles: Iterable[discord.Role]) -> list[discord.Role]:
        """Returns the roles with the crown's id or name. A restore or a lost reply can leave one of unknown id."""
        return [role for role in roles if role.id == self._crown.role_id or role.name == NAME]

    async def _make_role(self, wearers: list[int]) -> int:
        """Makes the role in Discord, saves its id, and gives it to each wearer who is in the server. Returns the id."""
        guild = self._guild
        role = await self._call(
            partial(guild.create_role, name=NAME, permissions=discord.Permissions.none(), colour=GOLD)
        )
        assert role
        await self._db.write(_note_unfinished, guild.id, role.id)
        for user_id in wearers:
            if member := await self._call(partial(guild.fetch_member, user_id)):
                await self._call(partial(member.add_roles, role))
        return role.id

    async def _take_back_the_old_role(self) -> None:
        """Takes the role that an admin chose in release 1.2.0 from whoever still has it, and forgets each holder.

        If Discord refuses, or the holder has deleted their data, the role is saved for the admins to be told of.
        """
        guild_id = self._guild.id
        for user_id, role_id in await self._db.read(lambda tx: tx.rows(_OLD_HOLDERS, guild_id=guild_id)):
            is_stuck = user_id == champions.NOBODY
            if not is_stuck:
                was_taken = await self._take_role(user_id, role_id)
                is_stuck = not was_taken
            await self._db.write(_forget_old_holder, guild_id, user_id, role_id, is_stuck)

    async def _take_role(self, user_id: int, role_id: int) -> bool:
        """Takes a role from someone in Discord, and says whether they are rid of it. A passing failure is raised."""
        try:
            if member := await self._call(partial(self._guild.fetch_member, user_id)):
                await self._call(partial(member.remove_roles, discord.Object(role_id)))
        except RequestFailed as failure:
            if failure.reply.will_pass:
                raise
            return False
        return True

    async def _call(self, method: Callable[[], Awaitable[T]]) -> T | None:
        """Calls a discord.py method in its turn. Returns its result, or None if the member or the role has gone."""

        async def unless_gone() -> T | None:
            try:
                return await method()
            except discord.NotFound as refusal:
                if refusal.code in (UNKNOWN_MEMBER, UNKNOWN_ROLE):
                    return None
                raise

        return await self._sender.call(f"move the crown in server {self._guild.id}", unless_gone, Priority.CROWN)


def _rightful_wearers(tx: Transaction, schedule: Crown, now: float) -> list[int]:
    """Returns the ids of last week's champions, in order, or an empty list if the crown is off."""
    return sorted(champions.of_last_week(tx, schedule.guild_id, now)) if schedule.is_wanted else []


def _note_unfinished(tx: Transaction, guild_id: int, role_id: int | None) -> None:
    """Saves the crown's role with its wearers in doubt, so that if this try is cut short, the next replaces it."""
    if crown := jobs.load(tx, guild_id, Crown):
        crown.role_id = role_id
        crown.worn_by = None
        jobs.save(tx, crown)


def _note_checked(tx: Transaction, guild_id: int, role_id: int | None, worn_by: int, now: float) -> None:
    """Saves the crown's role and its wearers' hash, and when to check again: next Monday, or never if it is off.

    If the champions changed during the try, or an admin turned the crown on or off, it is due again at once.
    """
    crown = jobs.load(tx, guild_id, Crown)
    if not crown:
        return
    crown.role_id = role_id
    crown.worn_by = worn_by
    crown.trouble = None
    is_still_right = worn_by == limits.hashed(*_rightful_wearers(tx, crown, now))
    if not is_still_right:
        crown.wait_for(now)
    elif crown.is_wanted:
        crown.wait_for(midnight(monday(today(now))) + WEEK)
    else:
        crown.due_at = None
    jobs.save(tx, crown)


def _forget_old_holder(tx: Transaction, guild_id: int, user_id: int, role_id: int, is_stuck: bool) -> None:
    """Deletes the record that someone has release 1.2.0's role. If they still do, saves it for the admins to see."""
    tx.run(_CROSS_OUT, guild_id=guild_id, user_id=user_id, role_id=role_id)
    if is_stuck and (crown := jobs.load(tx, guild_id, Crown)):
        crown.old_role_id = role_id
        jobs.save(tx, crown)
