"""Requests for messages, made once each and with a time limit.

discord.py's own client retries and sleeps out of our sight, even after a request has worked, and has no time limit.
A board can be kept right only if we know when each request began and how it ended.
"""

import asyncio
import logging
from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import aiohttp
import discord
import msgspec
from yarl import URL

from bot import VERSION
from bot.chat.allowance import Allowance, Priority
from bot.core.game import Json
from bot.core.screen import File, Picture

log = logging.getLogger(__name__)

TIMEOUT = 5  # Seconds.
TRIES = 3
LONGEST_PAUSE = 30  # Seconds between tries.
TOO_OLD_TO_EDIT = 30046  # It comes as a 429, but no wait would help.

_LIMIT, _UPLOAD_LIMIT = aiohttp.ClientTimeout(TIMEOUT), aiohttp.ClientTimeout(300)


class Http(NamedTuple):
    method: str
    path: str
    body: Json | list[Json] | None = None
    files: Sequence[File | Picture] = ()
    channel_id: int | None = None  # The channel whose rate limit it counts against.

    @property
    def answers_an_interaction(self) -> bool:
        """Such a request needs no token, and is outside the rate limits."""
        return self.path.startswith(("/interactions", "/webhooks"))


class Reply(NamedTuple):
    status: int | None  # None if none came, in which case the request may yet take effect.
    body: Any = None

    @property
    def ok(self) -> bool:
        return self.status is not None and self.status < 300

    @property
    def code(self) -> int:
        """Discord's reason for refusing. An error from a proxy has none."""
        return self.body.get("code", 0) if isinstance(self.body, dict) else 0

    @property
    def retry_after(self) -> float:
        return float(self.body.get("retry_after", 1)) if isinstance(self.body, dict) else 60

    def __str__(self) -> str:
        return f"HTTP {self.status}, code {self.code}" if self.status else "no reply"


class Failure(Exception):
    """Its text is the reply's."""


class Wire:
    def __init__(self, token: str, allowance: Allowance) -> None:
        self._token, self.allowance = token, allowance
        self._session: aiohttp.ClientSession | None = None

    async def turn(self, method: str, channel_id: int | None, priority: Priority) -> None:
        """Wait for this before each request but the answers to an interaction."""
        await self.allowance.turn(method, channel_id, priority)

    async def send(self, request: Http) -> Reply:
        method, path, body, files, channel_id = request
        self._session = self._session or _new_session()
        headers = {"User-Agent": f"DiscordBot (dicejack, {VERSION})"}
        if counted := not request.answers_an_interaction:
            headers["Authorization"] = f"Bot {self._token}"
        if body is not None and not files:
            headers["Content-Type"] = "application/json"
        url, limit = URL(discord.http.Route.BASE + path, encoded=True), _UPLOAD_LIMIT if files else _LIMIT
        try:
            async with self._session.request(method, url, data=_data(request), headers=headers, timeout=limit) as sent:
                reply = Reply(sent.status, _json(await sent.read()))
        except aiohttp.ClientConnectorError:
            return Reply(503)  # It never left.
        except (aiohttp.ClientError, OSError):
            return Reply(None)
        if channel_id:
            self.allowance.learn(method, channel_id, sent.headers)
        if counted and reply.status == 429 and reply.code != TOO_OLD_TO_EDIT:
            if channel_id and isinstance(reply.body, dict) and not reply.body.get("global"):
                self.allowance.pause_channel(method, channel_id, reply.retry_after)
            elif not isinstance(reply.body, dict) or reply.body.get("global"):
                log.warning("Discord asks the whole bot to wait %g s", reply.retry_after)
                self.allowance.pause_all(reply.retry_after)
        return reply

    async def ask(self, request: Http, priority: Priority = Priority.MOVE) -> Reply:
        await self.turn(request.method, request.channel_id, priority)
        return await self.send(request)

    async def insist(self, request: Http, *, repeatable: bool = True) -> Reply:
        """Tries again after a rate limit and, if it does no harm to land twice, after a fault."""
        for tries_left in reversed(range(TRIES)):
            reply = await (self.send if request.answers_an_interaction else self.ask)(request)
            faulted = reply.status is None or reply.status >= 500
            if not tries_left or not (reply.status == 429 or (faulted and repeatable)):
                break
            await asyncio.sleep(min(reply.retry_after, LONGEST_PAUSE) if reply.status == 429 else 0.1)
        return reply

    async def fetch(self, path: str, method: str = "GET", body: list[Json] | None = None) -> Any:
        """The reply's body, or `Failure`."""
        if not (reply := await self.insist(Http(method, path, body))).ok:
            raise Failure(reply)
        return reply.body

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()


def _new_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar())


def _data(request: Http) -> bytes | aiohttp.FormData | None:
    if not request.files:
        return None if request.body is None else msgspec.json.encode(request.body)
    form = aiohttp.FormData(quote_fields=False)
    form.add_field("payload_json", msgspec.json.encode(request.body).decode())
    for number, file in enumerate(request.files):
        form.add_field(f"files[{number}]", file.data, filename=file.name, content_type="application/octet-stream")
    return form


def _json(data: bytes) -> object:
    with suppress(msgspec.DecodeError):
        return msgspec.json.decode(data) if data else None
    return None
