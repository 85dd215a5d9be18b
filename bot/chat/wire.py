"""Requests to Discord, made once each, with a time limit, and logged if they fail.

discord.py's own client retries and sleeps out of our sight, even after a request has worked, and has no time limit.
A board can be kept right only if we know when each request began and how it ended.
"""

import asyncio
import json
from collections.abc import Mapping, Sequence
from contextlib import nullcontext, suppress
from typing import Any, NamedTuple

import aiohttp
import discord
import msgspec
from yarl import URL

from bot import VERSION
from bot.chat.allowance import Allowance, Priority
from bot.chat.reply import EDITS_USED_UP, Failures, Reply
from bot.games.game import Json
from bot.screen import File, Picture

TIMEOUT = 5  # Seconds.
TRIES = 3
LONGEST_PAUSE = 30  # Seconds between tries. After a longer rate limit, the request is given up.

_LIMIT, _UPLOAD_LIMIT = aiohttp.ClientTimeout(TIMEOUT), aiohttp.ClientTimeout(300)


class Http(NamedTuple):
    what: str  # For the log, where it follows "Could not". The path is never logged, since it may hold a token.
    method: str
    path: str
    body: Json | list[Json] | None = None
    files: Sequence[File | Picture] = ()
    channel_id: int | None = None  # The channel whose rate limit it counts against.

    @property
    def answers_an_interaction(self) -> bool:
        """Such a request needs no token, and is outside the rate limits."""
        return self.path.startswith(("/interactions", "/webhooks"))


class Failure(Exception):
    def __init__(self, reply: Reply) -> None:
        super().__init__(str(reply))
        self.reply = reply


class Wire:
    def __init__(self, token: str, allowance: Allowance) -> None:
        self._token, self.allowance = token, allowance
        self.failures = Failures()
        self._banned_until = 0.0
        self._session: aiohttp.ClientSession | None = None

    @property
    def ban_left(self) -> float:
        """Seconds. Until then nothing is sent, since each request could make the ban longer."""
        return max(0, self._banned_until - asyncio.get_running_loop().time())

    async def turn(self, method: str, channel_id: int | None, priority: Priority) -> None:
        """Wait for this before each request but the answers to an interaction."""
        await self.allowance.turn(method, channel_id, priority)

    async def send(self, request: Http) -> Reply:
        if self._banned_until and self.ban_left:
            return Reply(429, retry_header=self.ban_left)
        if self.allowance.is_full and not request.answers_an_interaction:  # Its turn came a while ago.
            return Reply(429, {"retry_after": 0.1, "message": "not sent, to stay within the rate limit"})
        reply = await self.exchange(request)
        if not reply.ok:
            self.take_note(request, reply)
        return reply

    def take_note(self, request: Http, failed: Reply) -> None:
        self.failures.note(request.what, failed)
        is_about_one_message = request.method == "PATCH" and failed.code in EDITS_USED_UP
        if failed.is_a_ban:
            self._banned_until = asyncio.get_running_loop().time() + failed.retry_after
        if failed.is_a_ban or (failed.is_global and not request.answers_an_interaction):
            self.allowance.pause_all(failed.retry_after)
        elif failed.status == 429 and request.channel_id and not is_about_one_message:
            self.allowance.pause_channel(request.method, request.channel_id, failed.retry_after)

    async def ask(self, request: Http, priority: Priority = Priority.MOVE) -> Reply:
        await self.turn(request.method, request.channel_id, priority)
        return await self.send(request)

    async def insist(self, request: Http, *, repeatable: bool = True) -> Reply:
        """Tries again after a rate limit and, if it does no harm to land twice, after a fault."""
        for tries_left in reversed(range(TRIES)):
            reply = await (self.send if request.answers_an_interaction else self.ask)(request)
            must_wait = reply.status == 429 and reply.retry_after <= LONGEST_PAUSE
            if not tries_left or not (must_wait or (reply.is_a_fault and repeatable)):
                break
            await asyncio.sleep(reply.retry_after if must_wait else 0.1)
        return reply

    async def fetch(self, what: str, path: str, method: str = "GET", body: Json | list[Json] | None = None) -> Any:
        """The reply's body, or `Failure`."""
        if not (reply := await self.insist(Http(what, method, path, body))).ok:
            raise Failure(reply)
        return reply.body

    async def exchange(self, request: Http) -> Reply:
        self._session = self._session or _new_session()
        headers = {"User-Agent": f"DiscordBot (dicejack, {VERSION})"}
        if not request.answers_an_interaction:
            headers["Authorization"] = f"Bot {self._token}"
        if request.body is not None and not request.files:
            headers["Content-Type"] = "application/json"
        url, data = URL(discord.http.Route.BASE + request.path, encoded=True), _data(request)
        limit = _UPLOAD_LIMIT if request.files else _LIMIT
        try:
            with nullcontext() if request.answers_an_interaction else self.allowance.under_way():
                async with self._session.request(request.method, url, data=data, headers=headers, timeout=limit) as got:
                    reply = Reply(got.status, _json(await got.read()), _retry_after(got.headers))
        except (aiohttp.ClientError, OSError) as fault:
            return reply_of(fault)
        if request.channel_id:
            self.allowance.learn(request.method, request.channel_id, got.headers)
        return reply

    async def aclose(self) -> None:
        if self._session:
            await self._session.close()


def reply_of(fault: Exception) -> Reply:
    """For what aiohttp and discord.py raise. A fault's own text can hold a URL with a token in it."""
    if isinstance(fault, Failure):
        return fault.reply
    if isinstance(fault, discord.HTTPException):
        headers = getattr(fault.response, "headers", {})
        wait = {"retry_after": _retry_after(headers)} if "Via" in headers else {}  # A ban has no such header.
        return Reply(fault.status, {"code": fault.code, "message": fault.text, **wait}, _retry_after(headers))
    if isinstance(fault, discord.ConnectionClosed):
        return Reply(None, fault=f"the gateway closed with code {fault.code}")
    never_left = isinstance(fault, aiohttp.ClientConnectorError)
    return Reply(503 if never_left else None, fault=type(fault).__name__)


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
    """Not msgspec's, which refuses the half an emoji that someone's chat may hold."""
    with suppress(ValueError):
        return json.loads(data) if data else None
    return None


def _retry_after(headers: Mapping[str, str]) -> float:
    with suppress(ValueError):
        return float(headers.get("Retry-After", 60))
    return 60
