"""Keeps the crown's role on last week's champions. Each week, and whenever they change, it is deleted and made afresh.

So the bot need not know who has it, it cannot stick to anyone, and whatever it was allowed meanwhile goes with it.

A name proves nothing, since an admin or a second Dicejack may use the same. A role is ours only if we have stored its
id, or if it is a *draft*: a new role has the bot's own id in its name until its id is stored. So a role is neither
lost nor made twice when Discord's reply never comes.
"""

from collections.abc import Awaitable, Callable, Sequence
from functools import partial

import discord
from msgspec.structs import replace

from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.discord_time import now
from bot.errors import Refused
from bot.messaging.membership import Membership
from bot.messaging.rate_limiter import Priority
from bot.messaging.reply import MISSING_PERMISSIONS, UNKNOWN_MEMBER, UNKNOWN_ROLE, Reply, RequestFailed
from bot.messaging.sender import HttpRequest, Sender
from bot.periods import today
from bot.results.members import Members
from bot.schedule import crown, old_champions_role, permissions
from bot.schedule.jobs import Crown, Look
from bot.schedule.permissions import Objection

MOST_A_DAY = 5  # Discord lets a server make only some 250 roles in two days, and its admins need those too.


class Crowning:
    """Makes one try at putting one server's crown right. A try that was cut short is taken up where it stopped."""

    def __init__(self, db: Database, sender: Sender, membership: Membership, guild: discord.Guild, job: Crown) -> None:
        self._db, self._sender, self._membership, self._guild, self._job = db, sender, membership, guild, job
        self._draft_name = f"{crown.NAME} {guild.me.id}"

    async def put_right(self) -> None:
        """Replaces the role in Discord unless it is this week's for these champions, and saves when to check again.

        Raises `Refused` or `RequestFailed` if it cannot.
        """
        await self._take_back_the_old_role()
        began = now()

        def read(tx: Transaction, members: Members) -> tuple[list[int] | None, Members]:
            return crown.rightful_wearers(tx, members, self._job, began), members

        # To crown someone who has left, only because Discord could not say so, would take it from the real champion.
        wearers, members = await self._membership.read_for_a_job(self._guild, read, Priority.CROWN, must_know=True)
        wanted = crown.hash_of(wearers, began)
        role = await self._keep_only_the_role_for(wanted)
        if wearers is not None and wanted is not None:
            role = role or await self._make_a_draft(wanted)
            if role.name == self._draft_name:
                await self._finish(role)
            await self._give(role, wearers)
        await self._db.write(crown.note_checked, members, self._job, now())

    async def _keep_only_the_role_for(self, wanted: int | None) -> discord.Role | None:
        """Deletes those of our roles that were not made for this hash of the champions, and returns any that was."""
        job, roles = self._job, await self._roles()
        role = discord.utils.get(roles, id=job.role_id)
        drafts = [each for each in roles if each.name == self._draft_name and each is not role]
        has_work_to_do = wanted is not None or role or drafts
        if has_work_to_do and (objection := permissions.objection_to_crowning(self._guild)):
            raise Refused(objection)

        if drafts and job.is_being_made and job.worn_by == wanted:  # The last try made it, and got no reply.
            role = drafts.pop()
            await self._note_made(role.id)
        for left_over in drafts:
            await self._call(left_over.delete)
        if role and role.name != self._draft_name:
            job.look = _look_of(role, roles, job)
        if role and job.worn_by == wanted:
            return role

        if role:
            await self._db.write(crown.note_role, job)  # Its look must outlast it, whatever happens next.
            await self._call(role.delete)
        job.role_id = job.worn_by = None
        return None

    async def _roles(self) -> Sequence[discord.Role]:
        """Returns the server's roles. They are fetched if ours may be one that discord.py has not heard of yet."""
        is_missing = self._job.role_id is not None and self._guild.get_role(self._job.role_id) is None
        return await self._fetch_roles() if is_missing or self._job.is_being_made else self._guild.roles

    async def _fetch_roles(self) -> list[discord.Role]:
        """Fetches the server's roles from Discord, the lowest first."""
        return sorted(await self._sender.call(self._doing, self._guild.fetch_roles, Priority.CROWN))

    async def _make_a_draft(self, wanted: int) -> discord.Role:
        """Saves that a role is being made, makes it with no permissions, saves its id, and returns it."""
        job = self._job
        if job.made_on == today(now()) and job.made >= MOST_A_DAY:
            await self._db.write(crown.note_role, job)
            raise Refused(Objection.TOO_MANY_CROWNS)
        job.worn_by = wanted
        await self._db.write(crown.note_role, job)
        # This is not discord.py's `create_role`, which after a fault tries again, and can make five roles for one.
        body = {"name": self._draft_name, "permissions": 0}
        request = HttpRequest(self._doing, "POST", f"/guilds/{self._guild.id}/roles", body)
        try:
            made = await self._sender.send_in_turn(request, Priority.CROWN)
        except RequestFailed as failure:
            if failure.reply.code == MISSING_PERMISSIONS:  # No role's place can be the cause yet.
                raise Refused(Objection.I_CANNOT_CROWN) from None
            raise
        await self._note_made(int(made["id"]))
        if not (role := discord.utils.get(await self._fetch_roles(), id=job.role_id)):
            gone = Reply(404, {"code": UNKNOWN_ROLE, "message": "the new role was deleted at once"})
            raise self._sender.note_failure(self._doing, gone)
        return role

    async def _note_made(self, role_id: int) -> None:
        """Saves the id of a new role, and counts it against today's limit."""
        job, day = self._job, today(now())
        job.role_id = role_id
        job.made_on, job.made = day, (job.made + 1 if job.made_on == day else 1)
        await self._db.write(crown.note_role, job)

    async def _finish(self, draft: discord.Role) -> None:
        """Gives a draft the last crown's place and look, and its proper name. A refused place does not stop that."""
        look = self._job.look = replace(self._job.look, was_not_moved=False)
        if look.above and look.above != self._guild.default_role.id:
            try:
                await self._move(draft, look.above)
            except RequestFailed as failure:
                if failure.reply.will_pass:
                    raise
                self._job.look = replace(look, was_not_moved=True)
                await self._db.write(crown.note_role, self._job)
        await self._call(partial(draft.edit, name=crown.NAME, colour=look.colour, hoist=look.is_shown_apart))

    async def _move(self, draft: discord.Role, above: int) -> None:
        """Moves a role to just above the one with that id, or if that is too high, to just below the bot's own."""
        order = [each for each in await self._fetch_roles() if each != draft]
        places = {each.id: place for place, each in enumerate(order)}
        order.insert(max(1, min(places.get(above, 0) + 1, places.get(self._guild.me.top_role.id, 1))), draft)
        # Roles can share a position, or leave gaps. So those up to ours are numbered, and the rest only make room.
        moved: dict[discord.abc.Snowflake, int] = {}
        position, ours = 0, order.index(draft)
        for place, role in enumerate(order[1:], 1):
            position = place if place <= ours else max(role.position, position + 1)
            if position != role.position:
                moved[role] = position
        if moved:
            await self._call(partial(self._guild.edit_role_positions, moved))

    async def _give(self, role: discord.Role, wearers: list[int]) -> None:
        """Gives the role to each wearer who lacks it, as one does who has left and come back."""
        for user_id in wearers:
            member = await self._membership.fetch(self._guild, user_id, Priority.CROWN)
            if member and not member.get_role(role.id):
                await self._call(partial(member.add_roles, role))

    async def _take_back_the_old_role(self) -> None:
        """Takes the role that an admin chose in release 1.2.0 from whoever still has it, and forgets each holder."""
        for holder in await self._db.read(old_champions_role.holders, self._guild.id):
            is_rid_of_it = holder.is_known and await self._take_role(holder.user_id, holder.role_id)
            await self._db.write(old_champions_role.forget, holder, is_stuck=not is_rid_of_it)

    async def _take_role(self, user_id: int, role_id: int) -> bool:
        """Takes a role from someone in Discord, and says whether they are rid of it. A passing failure is raised."""
        try:
            if member := await self._membership.fetch(self._guild, user_id, Priority.CROWN):
                await self._call(partial(member.remove_roles, discord.Object(role_id)))
        except RequestFailed as failure:
            if failure.reply.will_pass:
                raise
            return False
        return True

    @property
    def _doing(self) -> str:
        """Returns what the log says could not be done, when a request fails."""
        return f"move the crown in server {self._guild.id}"

    async def _call(self, method: Callable[[], Awaitable[object]]) -> None:
        """Calls a discord.py method in its turn. It is no failure if the member or the role has gone."""
        await self._sender.call_unless_gone(self._doing, method, Priority.CROWN, (UNKNOWN_MEMBER, UNKNOWN_ROLE))


def _look_of(role: discord.Role, roles: Sequence[discord.Role], job: Crown) -> Look:
    """Returns what the next crown takes over from this one."""
    is_from_release_2_0 = job.made_on is None  # Its crown was not shown apart, by no choice of an admin's.
    below = max(each for each in roles if each < role)
    look = Look(role.colour.value, role.hoist or is_from_release_2_0, above=below.id)
    if job.look.was_not_moved and below.is_default():
        return replace(look, above=job.look.above, was_not_moved=True)
    return look
