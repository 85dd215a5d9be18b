"""A loopback stand-in for Discord's REST API and gateway, for driving a bot as a black box.

    async with FakeDiscord() as fake, BotProcess(fake, "bot.py", log=Path("bot.log")) as bot:
        ann, table = fake.add_user("ann"), fake.add_channel(fake.add_guild())
        await bot.start()
        board = (await fake.slash(ann, table, "dice start", goal=21)).message
        await fake.click(ann, board, "Roll")
        assert "rolled" in text_of(board)

Messages are live objects: edits change them in place. Protocol mistakes by the bot get Discord's
error reply and are raised as `Violation` from `quiet()`, `check()` and on leaving the block.
Permissions are the bot's own, a channel at a time. Not modelled: what people's roles allow, compression, voice.
"""

from __future__ import annotations

import asyncio
import time
from collections.abc import Callable, Sequence
from typing import Any, Self

from aiohttp import web

from tests.standin.models import (
    ApiError,
    Channel,
    Fault,
    Guild,
    Interaction,
    Json,
    Message,
    Role,
    User,
    Violation,
    walk,
)
from tests.standin.roles import Roles


class FakeDiscord(Roles):
    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=25 << 20)
        app.add_routes([web.get("/ws", self._gateway), web.route("*", r"/api/v{v:\d+}/{path:.*}", self._rest)])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}"
        self._ws_url = f"ws{self.url.removeprefix('http')}/ws"
        return self

    async def __aexit__(self, failure: type[BaseException] | None, *_: object) -> None:
        await self.drop_gateway()
        await self._runner.cleanup()
        if failure is None:
            self.check()

    # Acting as a player. Interactions return once the bot has answered, unless told not to wait.

    async def slash(self, user: User, channel: Channel, command: str, /, *, _wait: bool = True,
                    _focus: str | None = None, **options: Any) -> Interaction:  # fmt: skip
        """Run a registered command, or with `_focus="option"` ask for that option's autocomplete."""
        name, *path = command.split()
        local = self.commands.get(channel.guild.id, []) if channel.guild else []
        root = node = _named(local + self.commands.get(None, []), name)
        if (0 if channel.guild else 1) not in (root.get("contexts") or [0, 1]):
            raise LookupError(f"/{name} is not offered in this kind of channel")
        if channel.guild and not channel.guild.has_bot and 1 not in (root.get("integration_types") or []):
            raise LookupError(f"/{name} is not offered to a person's own install")
        data: Json = {"id": root["id"], "name": name, "type": 1, "resolved": {}}
        if "guild_id" in root:
            data["guild_id"] = root["guild_id"]
        leaf = data
        for part in path:
            node = _named(node.get("options", []), part)
            leaf["options"] = [leaf_option := {"name": part, "type": node["type"]}]
            leaf = leaf_option
        specs = node.get("options", [])
        missing = [o["name"] for o in specs if (o.get("required") or o["type"] < 3) and o["name"] not in options]
        if missing and not _focus:
            raise LookupError(f"/{command} needs {missing}")
        leaf["options"] = [_option(_named(specs, k), v, k == _focus, channel, data) for k, v in options.items()]
        return await self._interact(4 if _focus else 2, user, channel, None, data, _wait)

    async def click(self, user: User, message: Message, target: str, *, values: Sequence[str] = (),
                    wait: bool = True, stale: bool = False) -> Interaction:  # fmt: skip
        """Use a component by label, placeholder or custom_id. `stale` sends a custom_id that may be gone."""
        if (message.ephemeral and message.invoker is not user) or (message.deleted and not stale):
            raise LookupError(f"{user.name} cannot see that message")
        live = [item for item in walk(message.components) if "custom_id" in item and not item.get("disabled")]
        found = [item for item in live if target in (item["custom_id"], item.get("label"), item.get("placeholder"))]
        if not found and not stale:
            raise LookupError(f"no enabled {target!r} among {[c.get('label') or c['custom_id'] for c in live]}")
        item = found[0] if found else {"custom_id": target, "type": 3 if values else 2}
        data = {"custom_id": item["custom_id"], "component_type": item["type"], "values": list(values)}
        return await self._interact(3, user, message.channel, message, data, wait)

    async def say(self, user: User, channel: Channel, text: str) -> Message:
        channel.bot_is_in |= f"<@{self.me.id}>" in text
        return self._publish(Message(self._id(), channel, user, text))

    def old_board(self, channel: Channel) -> Message:
        """A message that the bot posted in an earlier life."""
        return self._publish(Message(self._id(), channel, self.me, embeds=[{"title": "A board from release 1.0.0"}]))

    async def delete_message(self, message: Message) -> None:
        self._delete(message)

    async def until(self, condition: Callable[[], object], timeout: float = 120.0) -> None:
        began = time.perf_counter()
        async with asyncio.timeout(timeout):
            while not condition():  # A long wait looks less often, which leaves the cores to the bot.
                await asyncio.sleep(min(0.02, 0.002 + (time.perf_counter() - began) / 50))

    async def quiet(self, idle: float = 0.1, timeout: float = 120.0) -> None:
        """Wait until there has been no request or event for `idle` seconds, then `check()`."""
        self._last_activity = time.perf_counter()
        await self.until(lambda: not self._in_flight and time.perf_counter() - self._last_activity >= idle, timeout)
        self.check()

    def check(self) -> None:
        found, self.violations = self.violations, []
        if found:
            raise Violation("\n".join(found))

    # Faults

    def fail_next(self, pattern: str, status: int, *, times: int = 1, code: int | None = None,
                  applied: bool = False, retry_after: float = 0.05) -> None:  # fmt: skip
        """Fail requests whose "METHOD /path" matches. With `applied` they take effect and then fail.

        Status 0 cuts the connection without a reply.
        """
        code = {403: 50013, 404: 10008}.get(status, 0) if code is None else code
        self._faults.append(
            Fault(pattern, ApiError(status, code, "Injected fault", retry_after=retry_after), times, applied)
        )

    def stall_next(self, pattern: str, seconds: float) -> None:
        """The next such request hangs, and then takes effect, whether or not anyone still waits for it."""
        self._stalls.append((pattern, seconds))

    def ban(self, seconds: float) -> None:
        """As Cloudflare bans an address: every request is refused, and the wait is only in a header."""
        self.banned_until = time.perf_counter() + seconds

    async def go_offline(self) -> None:
        """As when the host's router is off: every connection is cut, and no new one can be made."""
        self._port = self._runner.addresses[0][1]
        for site in self._runner.sites:
            await site.stop()
        for connection in self._runner.server.connections:
            if connection.transport:
                connection.transport.abort()
        await self.drop_gateway()

    async def come_online(self) -> None:
        await web.TCPSite(self._runner, "127.0.0.1", self._port, backlog=1024).start()

    def time_out_bot(self, guild: Guild, seconds: float) -> None:
        guild.bot_timed_out_until = time.perf_counter() + seconds

    def clear_faults(self) -> None:
        self._faults.clear()

    def delay_next(self, event: str, seconds: float) -> None:
        """Let later events overtake the next such event."""
        self._delays[event] = seconds

    def repeat(self, message: Message) -> None:
        """Deliver an old message again."""
        self._announce("MESSAGE_CREATE", message)

    def duplicate_next(self, event: str = "INTERACTION_CREATE") -> None:
        """Deliver the next such event twice. A second answer to it is refused but is no violation."""
        self._duplicate.add(event)

    async def _interact(self, kind: int, user: User, channel: Channel, source: Message | None, data: Json,
                        wait: bool) -> Interaction:  # fmt: skip
        it = Interaction(self._id(), user, channel, source, duplicated="INTERACTION_CREATE" in self._duplicate)
        self.interactions[it.id] = it
        guild = channel.guild
        own_install = guild and not (guild.has_bot or guild.commands_only)
        owners = {"1": str(user.id)} if own_install else {"0": str(guild.id if guild else 0)}
        self.dispatch("INTERACTION_CREATE", {
            "id": str(it.id), "token": f"t{it.id}", "application_id": str(self.me.id), "type": kind, "version": 1,
            "data": data, "channel": channel.json(), **channel.where(), "context": 0 if channel.guild else 1,
            "locale": user.locale, **({"guild_locale": guild.locale} if guild else {}),
            "app_permissions": str(channel.allowed), "attachment_size_limit": self.upload_limit,
            "authorizing_integration_owners": owners,
            **({"member": user.member()} if channel.guild else {"user": user.json()}),
            **({"message": self._message_json(source)} if source else {}),
        }, channel.guild)  # fmt: skip
        if wait:
            try:
                await asyncio.wait_for(it.answered.wait(), self.answer_deadline)
            except TimeoutError:
                self.check()
                raise Violation(f"no answer within {self.answer_deadline} s to {data}") from None
        return it


def _named(items: list[Json], name: str) -> Json:
    for item in items:
        if item["name"] == name:
            return item
    raise LookupError(f"{name!r} is not among {[item['name'] for item in items]}")


def _option(spec: Json, value: Any, focused: bool, channel: Channel, data: Json) -> Json:
    """Encode an option, refusing what Discord's client would, and add what it names to data["resolved"]."""
    kinds: dict[int, Any] = {3: str, 4: int, 5: bool, 6: User, 7: Channel, 8: Role, 9: User, 10: (int, float)}
    choices = {key: c["value"] for c in spec.get("choices", []) for key in (c["name"], c["value"])}
    valid = value in choices if choices else isinstance(value, kinds.get(spec["type"], ()))
    if valid and not choices and spec["type"] in (3, 4, 10):
        size, unit = (len(value), "length") if spec["type"] == 3 else (value, "value")
        valid = spec.get(f"min_{unit}", size) <= size <= spec.get(f"max_{unit}", size)
    if not valid and not focused:
        raise ValueError(f"Discord would not accept {value!r} for {spec}")
    if isinstance(value, User | Channel | Role):
        key, kind = str(value.id), {User: "users", Channel: "channels", Role: "roles"}[type(value)]
        data["resolved"].setdefault(kind, {})[key] = value.json()
        if isinstance(value, User) and channel.guild:
            data["resolved"].setdefault("members", {})[key] = value.member()
        value = key
    return {"name": spec["name"], "type": spec["type"], "value": choices.get(value, value), "focused": focused}
