"""The routes for a server's members and roles. The bot needs Manage Roles, and can touch only those below its own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tests.standin.models import EVERYONE, GUILDS, MANAGE_ROLES, ApiError, Guild, Json, Request, Role, User
from tests.standin.rest import Rest

MOST_ROLES = 250


class Roles(Rest):
    def add_role(self, guild: Guild, name: str, **more: Any) -> Role:
        role = Role(self._id(), name, **more)
        self.dispatch("GUILD_ROLE_CREATE", {"guild_id": str(guild.id), "role": role.json()}, guild, GUILDS)
        return guild.roles.setdefault(role.id, role)

    def _route_table(self) -> list[tuple[str, Callable[..., Any]]]:
        return [
            *super()._route_table(),
            (r"GET /guilds/(\d+)/roles", lambda r, g: self._guild_json(self.guilds[int(g)])["roles"]),
            (r"POST /guilds/(\d+)/roles", self._create_role),
            (r"PATCH /guilds/(\d+)/roles", self._move_roles),
            (r"PATCH /guilds/(\d+)/roles/(\d+)", self._edit_role),
            (r"GET /guilds/(\d+)/members/(\d+)", self._get_member),
            (r"DELETE /guilds/(\d+)/roles/(\d+)", self._delete_role),
            (r"(?:PUT|DELETE) /guilds/(\d+)/members/(\d+)/roles/(\d+)", self._give_or_take),
        ]

    def leave(self, user: User, guild: Guild) -> None:
        """No event tells a bot of it, without a privileged intent."""
        guild.left.add(user.id)
        for role in guild.roles.values():
            role.holders.discard(user.id)

    def _get_member(self, request: Request, guild_id: str, user_id: str) -> Json:
        guild, user = self.guilds[int(guild_id)], self._user(user_id)
        if user.id in guild.left:
            raise ApiError(404, 10007, "Unknown Member")
        roles = [role.id for role in guild.roles.values() if user.id in role.holders] + [guild.id + 1] * user.bot
        return user.member() | {"roles": list(map(str, roles))}

    def _edit_role(self, request: Request, guild_id: str, role_id: str) -> Json:
        role, body = self._role(guild := self._managed(guild_id), role_id), request.body
        role.name, role.hoist = body.get("name", role.name), body.get("hoist", role.hoist)
        role.colour = body.get("colors", {}).get("primary_color", body.get("color", role.colour))
        self.dispatch("GUILD_ROLE_UPDATE", {"guild_id": guild_id, "role": role.json()}, guild, GUILDS)
        return role.json()

    def _move_roles(self, request: Request, guild_id: str) -> list[Json]:
        """Any may be given a new number, but none may pass the bot's own role."""
        guild, positions = self._managed(guild_id), {int(each["id"]): each["position"] for each in request.body}
        bot_position = positions.get(guild.id + 1, guild.bot_position)
        for role in guild.roles.values():
            if (role.position >= guild.bot_position) != (positions.get(role.id, role.position) >= bot_position):
                raise ApiError(403, 50013, "Missing Permissions")
        guild.bot_position = bot_position
        for role in guild.roles.values():
            role.position = positions.get(role.id, role.position)
        for role in (roles := self._guild_json(guild)["roles"]):
            self.dispatch("GUILD_ROLE_UPDATE", {"guild_id": guild_id, "role": role}, guild, GUILDS)
        return roles

    def _create_role(self, request: Request, guild_id: str) -> Json:
        if len(self._managed(guild_id).roles) + 2 >= MOST_ROLES:
            raise ApiError(400, 30005, "Maximum number of server roles reached (250)")
        permissions = int(request.body.get("permissions", EVERYONE))
        return self.add_role(self._managed(guild_id), request.body["name"], permissions=permissions).json()

    def _delete_role(self, request: Request, guild_id: str, role_id: str) -> None:
        guild = self._managed(guild_id)
        del guild.roles[self._role(guild, role_id).id]
        self.dispatch("GUILD_ROLE_DELETE", {"guild_id": guild_id, "role_id": role_id}, guild, GUILDS)

    def _give_or_take(self, request: Request, guild_id: str, user_id: str, role_id: str) -> None:
        holders = self._role(self._managed(guild_id), role_id).holders
        (holders.add if request.method == "PUT" else holders.discard)(int(user_id))

    def _managed(self, guild_id: str) -> Guild:
        if not (guild := self.guilds[int(guild_id)]).bot_permissions & MANAGE_ROLES:
            raise ApiError(403, 50013, "Missing Permissions")
        if guild.needs_two_factor:
            raise ApiError(403, 60003, "Two factor is required for this operation")
        return guild

    def _role(self, guild: Guild, role_id: str) -> Role:
        if not (role := guild.roles.get(int(role_id))):
            raise ApiError(404, 10011, "Unknown Role")
        if role.position >= guild.bot_position:
            raise ApiError(403, 50013, "Missing Permissions")
        return role
