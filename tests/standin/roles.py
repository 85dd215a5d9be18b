"""The routes for a server's roles. The bot needs Manage Roles, and can touch only those below its own."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tests.standin.models import BOT_POSITION, EVERYONE, GUILDS, MANAGE_ROLES, ApiError, Guild, Json, Request, Role
from tests.standin.rest import Rest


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
            (r"DELETE /guilds/(\d+)/roles/(\d+)", self._delete_role),
            (r"(?:PUT|DELETE) /guilds/(\d+)/members/(\d+)/roles/(\d+)", self._give_or_take),
        ]

    def _create_role(self, request: Request, guild_id: str) -> Json:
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
        return guild

    def _role(self, guild: Guild, role_id: str) -> Role:
        if not (role := guild.roles.get(int(role_id))):
            raise ApiError(404, 10011, "Unknown Role")
        if role.position >= BOT_POSITION:
            raise ApiError(403, 50013, "Missing Permissions")
        return role
