"""The REST routes."""

from __future__ import annotations

import asyncio
import json
import math
import re
import time
from collections.abc import Callable
from email.utils import formatdate
from typing import Any

from aiohttp import web

from tests.standin.gateway import Gateway
from tests.standin.models import (
    ATTACH,
    EMBED,
    EVERYONE,
    HISTORY,
    LOADING,
    SEND,
    SEND_IN_THREADS,
    VOICE,
    ApiError,
    Interaction,
    Json,
    Message,
    Request,
)
from tests.standin.ratelimits import UNLIMITED
from tests.standin.validation import limit, merge, validate_command


class Rest(Gateway):
    def _route_table(self) -> list[tuple[str, Callable[..., Any]]]:
        """Handlers take the request and the pattern's groups, and return JSON or None for 204."""
        channel, commands = r"/channels/(\d+)", r"/applications/\d+(?:/guilds/(\d+))?/commands"
        return [
            (r"POST /interactions/(\d+)/[^/]+/callback", self._callback),
            (r"POST /webhooks/\d+/t(\d+)", self._followup),
            (r"(?:GET|PATCH|DELETE) /webhooks/\d+/t(\d+)/messages/(@original|\d+)", self._webhook_message),
            (rf"POST {channel}/messages", self._create_message),
            (rf"GET {channel}/messages", self._history),
            (rf"(?:GET|PATCH|DELETE) {channel}/messages/(\d+)", self._channel_message),
            (rf"GET {channel}", lambda r, c: self._channel(c).require(0) or self._channel(c).json()),
            (r"POST /users/@me/channels", lambda r: self.dm(self._user(r.body["recipient_id"])).json()),
            (r"GET /users/@me/guilds", self._servers),
            (r"DELETE /applications/\d+/commands/(\d+)", self._delete_command),
            (r"GET /users/(@me|\d+)", lambda r, u: self._user(u).json()),
            (r"GET /guilds/(\d+)", lambda r, g: self._guild_json(self.guilds[int(g)]) | {"channels": []}),
            (r"GET (?:/oauth2)?/applications/@me", lambda r: self._application()),
            (r"PATCH /applications/@me", self._edit_application),
            (r"GET /gateway(?:/bot)?",
             lambda r: {"url": self._ws_url, "shards": self.shards, "session_start_limit": self.logins}),
            (rf"(?:GET|PUT) {commands}", self._commands),
            (r"(?:GET|POST) /applications/\d+/emojis", self._emojis),
        ]  # fmt: skip

    async def _rest(self, raw: web.Request) -> web.Response:
        request = Request(raw.method, "/" + raw.match_info["path"], query=dict(raw.query))
        line = f"{request.method} {request.path}"
        # Without generous bucket headers discord.py sends one request at a time on each route.
        headers, too_many = self.limits.check(line) if self.limits else (UNLIMITED, None)
        self.requests.append(request)
        if (ban := self.banned_until - time.perf_counter()) > 0:
            request.status, kind = 429, "text/html" if self.ban_page.startswith(b"<") else "application/json"
            headers = {"Retry-After": str(math.ceil(ban)), "Content-Type": kind}
            return web.Response(status=429, body=self.ban_page, headers=headers)
        self._in_flight += 1
        try:
            await _read_body(raw, request)
            stall = next((each for each in self._stalls if re.search(each[0], line)), None)
            if stall:
                self._stalls.remove(stall)
            if delay := stall[1] if stall else self.rest_delay() + self.upload_seconds * bool(request.files):
                await asyncio.sleep(delay)
            if too_many:
                raise ApiError(429, 0, "You are being rate limited.")
            if raw.headers.get("Authorization", f"Bot {self.token}") != f"Bot {self.token}":
                raise ApiError(401, 0, "401: Unauthorized")
            if any(len(data) > self.upload_limit for data in request.files.values()):
                raise ApiError(413, 40005, "Request entity too large", violation=True)
            result = self._serve(line, request)
            request.status = 204 if result is None else 200
        except ApiError as error:
            request.status, result = error.status, {"code": error.code, "message": error.text}
            if error.field:
                result["errors"] = {"_errors": [{"code": "BASE_TYPE_BAD", "message": "This field is not valid."}]}
                for key in reversed(error.field):
                    result["errors"] = {key: result["errors"]}
            if error.violation:
                self.violations.append(f"{line}: {error.text}")
            if error.status == 429:  # With no Via header discord.py takes a 429 for a ban.
                headers = headers | {"Via": "1.1 fake", "Retry-After": "1"}
                result |= too_many or {"retry_after": error.retry_after, "global": False}
            if error.status == 0 and raw.transport:
                raw.transport.abort()
        except ConnectionError:  # The bot was killed in mid-request.
            result = None
        finally:
            if delay := self.reply_delay():
                await asyncio.sleep(delay)
            self._in_flight -= 1
            self._last_activity = time.perf_counter()
        if self.wrong_dates:
            headers = headers | {"Date": formatdate(time.time() + self.wrong_dates.pop(0), usegmt=True)}
        if result is None:
            return web.Response(status=204, headers=headers)
        headers = headers | {"Content-Type": "application/json"}  # discord.py does not parse it with a charset added.
        return web.Response(status=request.status or 500, body=json.dumps(result).encode(), headers=headers)

    def _serve(self, line: str, request: Request) -> Any:
        fault = next((f for f in self._faults if f.times and re.search(f.pattern, line)), None)
        if fault:
            fault.times, request.injected = fault.times - 1, True
            if not fault.applied:
                raise fault.error
        for pattern, handler in self._routes:
            if match := pattern.fullmatch(line):
                result = handler(request, *match.groups())
                if fault:
                    self._lost_replies.add(request.path)
                    raise fault.error
                return result
        raise ApiError(404, 0, "the stand-in has no such route", violation=True)

    def _commands(self, request: Request, guild_id: str | None) -> list[Json]:
        scope = int(guild_id) if guild_id else None
        if request.method == "PUT":
            limit("command count", sum(c.get("type", 1) == 1 for c in request.body), 100)
            self._screen({"commands": request.body})
            entry_points = [c["name"] for c in self.commands.get(scope, []) if c.get("type") == 4]
            if entry_points != [c["name"] for c in request.body if c.get("type") == 4]:
                raise ApiError(400, 50240, "You cannot remove this app's Entry Point command in a bulk update")
            for command in request.body:
                if command.get("type") != 4:
                    validate_command(command)
            ids = {command["name"]: command["id"] for command in self.commands.get(scope, [])}
            base = {"application_id": str(self.me.id), "description": ""} | ({"guild_id": guild_id} if scope else {})
            self.commands[scope] = [base | c | {"id": ids.get(c["name"], str(self._id()))} for c in request.body]
        translated = request.method == "PUT" or request.query.get("with_localizations", "").lower() in ("1", "true")
        return [_as_listed(command, translated) for command in self.commands.get(scope, [])]

    def _edit_application(self, request: Request) -> Json:
        self.installs = request.body["integration_types_config"]  # A kind of install that is left out is switched off.
        return self._application()

    def _delete_command(self, request: Request, command_id: str) -> None:
        self.commands[None] = [command for command in self.commands[None] if command["id"] != command_id]

    def _servers(self, request: Request) -> list[Json]:
        return [{"id": str(each.id), "name": each.name, "permissions": str(EVERYONE)} for each in self.guilds.values()]

    def _emojis(self, request: Request) -> Json:
        if request.method == "GET":
            return {"items": list(self.emojis.values())}
        if (name := request.body["name"]) in self.emojis:
            raise ApiError(400, 50035, "Invalid Form Body: that emoji name is taken")
        limit("emoji size", len(request.body["image"]) * 3 // 4, 256 << 10)
        return self.emojis.setdefault(name, {"id": str(self._id()), "name": name, "user": self.me.json()})

    def _callback(self, request: Request, interaction_id: str) -> Json | None:
        it, kind, data = self.interactions.get(int(interaction_id)), request.body["type"], request.body.get("data")
        if it and it.answered.is_set():  # Retrying after a lost reply is not the bot's mistake.
            excused = it.duplicated or request.path in self._lost_replies
            raise ApiError(400, 40060, "Interaction has already been acknowledged", violation=not excused)
        if not it or (latency := time.perf_counter() - it.sent_at) > self.answer_deadline:
            raise ApiError(404, 10062, "Unknown interaction (answered too late)", violation=True)
        if kind in (4, 5):
            it.original = self._reply(it, data or {}, request.files, loading=kind == 5)
        elif kind in (6, 7):
            if not it.source or it.source.deleted:
                raise ApiError(404, 10008, "Unknown Message", violation=not it.source)
            it.original = self._edit(it.source, data or {}, request.files) if kind == 7 else it.source
        else:
            for key, most in (("title", 45), ("custom_id", 100), ("components", 5), ("choices", 25)):
                limit(key, len(data.get(key, "")), most)
        it.latency, it.response = latency, request.body
        it.answered.set()
        if request.query.get("with_response", "").lower() not in ("1", "true"):
            return None
        summary: Json = {"id": interaction_id, "response_message_loading": kind == 5}
        resource = {"type": kind}
        if message := it.original:
            summary |= {"response_message_id": str(message.id), "response_message_ephemeral": message.ephemeral}
            resource |= {"message": self._message_json(message)} if kind in (4, 7) else {}
        return {"interaction": summary, "resource": resource}

    def _answered(self, interaction_id: str) -> Interaction:
        it = self.interactions.get(int(interaction_id))
        if not it or not it.answered.is_set():
            raise ApiError(404, 10015, "Unknown Webhook (the interaction has no answer yet)", violation=True)
        if time.perf_counter() - it.sent_at > self.token_lifetime:
            raise ApiError(401, 50027, "Invalid Webhook Token")
        return it

    def _followup(self, request: Request, interaction_id: str) -> Json:
        it = self._answered(interaction_id)
        if it.original and it.original.flags & LOADING:  # It fills the placeholder and keeps its visibility.
            return self._message_json(self._edit(it.original, request.body, request.files))
        if it.channel.guild and not it.channel.guild.has_bot and len(it.followups) == 5:
            raise ApiError(400, 40094, "Too many follow-up messages", violation=True)
        if wait := self.limits and self.limits.wait_for_a_follow_up(it.channel.id):
            raise ApiError(429, 0, "You are being rate limited.", retry_after=wait)
        it.followups.append(self._reply(it, request.body, request.files))
        return self._message_json(it.followups[-1])

    def _webhook_message(self, request: Request, interaction_id: str, message_id: str) -> Json | None:
        it = self._answered(interaction_id)
        message = it.original if message_id == "@original" else self.messages.get(int(message_id))
        if not message or message.deleted:
            raise ApiError(404, 10008, "Unknown Message")
        return self._act(request, message)

    def _create_message(self, request: Request, channel_id: str) -> Json:
        channel, body = self._channel(channel_id), request.body
        extras = EMBED * bool(body.get("embeds")) | ATTACH * bool(request.files)
        channel.require((SEND_IN_THREADS if channel.parent else SEND) | extras)
        channel.require_no_time_out()
        if channel.recipient and channel.recipient.dms_closed:
            raise ApiError(403, 50007, "Cannot send messages to this user")
        limit("nonce", len(nonce := str(body.get("nonce", ""))), 25)
        if channel.locked:
            raise ApiError(400, 160005, "Thread is locked")
        earlier, when = self._nonces.get(nonce, (None, 0))  # A nonce is its author's, whatever the channel.
        if earlier and nonce and body.get("enforce_nonce") and time.monotonic() - when < self.nonce_lifetime:
            if earlier.deleted:
                raise ApiError(404, 10008, "Unknown Message")
            return self._message_json(earlier)
        self._screen(body)
        merge(message := Message(self._id(), channel, self.me), body, request.files)
        channel.archived, self._nonces[nonce] = False, (message, time.monotonic())
        return self._message_json(self._publish(message))

    def _history(self, request: Request, channel_id: str) -> list[Json]:
        self._channel(channel_id).require(HISTORY)
        if self._channel(channel_id).type == VOICE:  # Nobody has Connect here.
            raise ApiError(403, 50001, "Missing Access")
        query = {"after": 0, "before": 1 << 64, "limit": 50} | {k: int(v) for k, v in request.query.items()}
        found = [m for m in self._channel(channel_id).messages if query["after"] < m.id < query["before"]]
        found = [m for m in found if not m.ephemeral]
        page = found[: query["limit"]] if "after" in request.query else found[-query["limit"] :]
        if "around" in query:
            middle, half = sum(m.id < query["around"] for m in found), query["limit"] // 2
            page = found[max(middle - half, 0) : middle + half]
        return [self._message_json(message) for message in reversed(page)]

    def _channel_message(self, request: Request, channel_id: str, message_id: str) -> Json | None:
        message = self._message(channel_id, message_id)
        if request.method != "GET" and message.channel.archived:
            raise ApiError(400, 50083, "Thread is archived")
        if request.method != "GET":
            message.channel.require_no_time_out()
        if request.method == "PATCH" and message.published:
            raise ApiError(
                429, 20022, "This message cannot be edited due to announcement rate limits", retry_after=1163
            )
        if request.method == "PATCH" and message.too_old:
            raise ApiError(429, 30046, "Maximum number of edits to messages older than 1 hour reached", retry_after=15)
        return self._act(request, message)

    def _act(self, request: Request, message: Message) -> Json | None:
        if request.method == "DELETE":
            self._delete(message)
            return None
        if request.method == "PATCH":
            if message.author is not self.me:
                raise ApiError(403, 50005, "Cannot edit a message authored by another user", violation=True)
            self._edit(message, request.body, request.files)
        return self._message_json(message)


def _as_listed(part: Json, translated: bool) -> Json:
    """Discord fills in some defaults, leaves out others, and lists translations only if asked."""
    listed = {key: value for key, value in part.items() if value is not False and value not in ([], None)}
    for key in ("options", "choices"):
        if key in listed:
            listed[key] = [_as_listed(each, translated) for each in listed[key]]
    defaults = {"version": "1", "nsfw": False, "dm_permission": True, "default_member_permissions": None}
    kept = {key: value for key, value in listed.items() if translated or not key.endswith("_localizations")}
    if "default_member_permissions" in kept:
        kept["default_member_permissions"] = str(kept["default_member_permissions"])
    return (defaults if "application_id" in part else {}) | kept


async def _read_body(raw: web.Request, request: Request) -> None:
    if raw.content_type == "application/json":
        request.body = await raw.json() if raw.can_read_body else None
    elif raw.can_read_body:
        for part in (await raw.post()).values():
            if isinstance(part, web.FileField):
                with part.file:
                    request.files[part.filename] = part.file.read()
            else:
                request.body = json.loads(part)
