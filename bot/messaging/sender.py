"""Sends every request to Discord but the answers to interactions: within the rate limits, timed, and logged on failure.

What goes to a channel is sent by our own code, once. discord.py's `send` retries and sleeps out of our sight, even
after a request has worked, and a board can be kept right only if we know when each request began and how it ended. All
else is one of discord.py's methods, through `Sender.call`.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable, Container, Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from functools import lru_cache
from types import SimpleNamespace
from typing import Any, NamedTuple, TypeVar

import aiohttp
import discord
import msgspec
from yarl import URL

from bot import VERSION, discord_time
from bot.games.game import Json
from bot.messaging.rate_limiter import Priority, RateLimiter
from bot.messaging.reply import DISCORD_FAULTS, EDITS_USED_UP, FailureLog, Reply, RequestFailed, reply_of, retry_after
from bot.screen import File

T = TypeVar("T")
TIMEOUT, UPLOAD_TIMEOUT = 5, 300  # Seconds allowed for a request, and for one with files.
CALL_TIMEOUT = 10  # Seconds for one of discord.py's methods, which makes several tries.
TRIES = 3
LONGEST_PAUSE = 30  # Seconds between tries. After a longer rate limit, the request is given up.


class HttpRequest(NamedTuple):
    """Describes a request that our own code sends to Discord's API."""

    what: str  # What the request does, for the log, where it follows "Could not".
    method: str
    path: str
    body: Json | list[Json] | None = None
    files: Sequence[File] = ()
    channel_id: int | None = None  # The channel whose rate limit it counts against.


class Sender:
    """Sends requests to Discord within the rate limits. A request that fails is logged, and raises `RequestFailed`."""

    def __init__(self, client: discord.Client, token: str, limiter: RateLimiter) -> None:
        self.client, self._token, self.limiter = client, token, limiter
        self.failures = FailureLog()
        self._banned_until = 0.0
        self._session: aiohttp.ClientSession | None = None
        self._calls: set[asyncio.Future[Any]] = set()

    @property
    def ban_left(self) -> float:
        """Returns the seconds left of Discord's ban on this host's address, or 0 if there is none.

        Until the ban ends nothing is sent, since each request could make it longer.
        """
        return max(0, self._banned_until - asyncio.get_running_loop().time())

    def must_not_be_banned(self) -> None:
        """Raises `RequestFailed` while Discord's ban on this host's address lasts."""
        if self._banned_until and self.ban_left:
            raise RequestFailed(Reply(429, retry_header=self.ban_left))

    def note_failure(self, what: str, reply: Reply) -> RequestFailed:
        """Logs a failure, and returns it as an exception to raise. A ban or a global limit also pauses all requests."""
        self.failures.note(what, reply)
        if reply.is_a_ban:
            self._banned_until = asyncio.get_running_loop().time() + reply.retry_after
        if reply.is_a_ban or reply.is_global:
            self.limiter.pause_all(reply.retry_after)
        return RequestFailed(reply)

    async def wait_for_turn(self, method: str, channel_id: int | None, priority: Priority) -> None:
        """Waits until the rate limits allow a request, and counts it against them."""
        await self.limiter.wait_for_turn(method, channel_id, priority)

    def give_turn_back(self, method: str, channel_id: int) -> None:
        """Frees a turn in a channel for a later request, since the one that it was taken for was not sent."""
        self.limiter.give_turn_back(method, channel_id)

    def seconds_until_spare(self, method: str, channel_id: int, one_every: float) -> float:
        """Returns how long a request should wait, to leave its channel room for one every so many seconds."""
        return self.limiter.seconds_until_spare(method, channel_id, one_every)

    # discord.py's methods

    async def call(
        self,
        what: str,
        method: Callable[[], Awaitable[T]],
        priority: Priority = Priority.MOVE,
        limit: float = CALL_TIMEOUT,
    ) -> T:
        """Waits for a turn under the global rate limit, calls one of discord.py's methods, and returns its result.

        Raises `RequestFailed` if it fails or takes over `limit` seconds; `what` then follows "Could not" in the log. A
        call that is too slow is left to run, since to cancel one can hang all of discord.py's later requests.
        """
        await self.wait_for_turn("", None, priority)
        self.must_not_be_banned()
        self._calls.add(calling := asyncio.ensure_future(method()))
        calling.add_done_callback(self._forget_call)
        try:
            with self.limiter.under_way():
                return await asyncio.wait_for(asyncio.shield(calling), limit)
        except DISCORD_FAULTS as fault:
            raise self.note_failure(what, reply_of(fault)) from None

    async def call_unless_gone(
        self, what: str, method: Callable[[], Awaitable[T]], priority: Priority, gone: Container[int]
    ) -> T | None:
        """Calls one of discord.py's methods through `call`. A 404 with a code in `gone` only gives None."""

        async def unless_gone() -> T | None:
            try:
                return await method()
            except discord.NotFound as refusal:
                if refusal.code in gone:
                    return None
                raise

        return await self.call(what, unless_gone, priority)

    async def call_twice_if_need_be(self, what: str, method: Callable[[], Awaitable[T]]) -> T:
        """Calls one of discord.py's methods through `call`, and once more after a fault of Discord's or the network's.

        discord.py itself tries again after neither a 503 nor a cut connection.
        """
        try:
            return await self.call(what, method)
        except RequestFailed as failure:
            if not failure.reply.is_a_fault:
                raise
        return await self.call(what, method)

    def _forget_call(self, calling: asyncio.Future[Any]) -> None:
        """Drops a finished call from the set of those that are running."""
        self._calls.remove(calling)
        if not calling.cancelled():
            calling.exception()  # Unless it is read, asyncio logs an exception that came after we stopped waiting.

    async def history(
        self, what: str, channel_id: int, priority: Priority = Priority.DEADLINE, **where: Any
    ) -> list[discord.Message]:
        """Fetches up to 100 of a channel's messages, `around` or `after` a time or a message."""

        async def page() -> list[discord.Message]:
            return [each async for each in self.client.get_partial_messageable(channel_id).history(limit=100, **where)]

        return await self.call(what, page, priority)

    # Our own requests

    async def send(self, request: HttpRequest) -> Any:
        """Sends a request once, and returns the body of the reply. The caller must have called `wait_for_turn`.

        Raises `RequestFailed` if it fails, or is held back by a ban or the global limit. After a 429 it also pauses the
        channel's requests, unless the limit is only on that message's edits.
        """
        self.must_not_be_banned()
        if self.limiter.is_full:  # The limit can have filled up since the request's turn came.
            raise RequestFailed(Reply(429, {"retry_after": 0.1, "message": "not sent, to stay within the rate limit"}))
        if (reply := await self.exchange(request)).ok:
            return reply.body
        is_about_one_message = request.method == "PATCH" and reply.code in EDITS_USED_UP
        if reply.status == 429 and request.channel_id and not is_about_one_message:
            self.limiter.pause_channel(request.method, request.channel_id, reply.retry_after)
        raise self.note_failure(request.what, reply)

    async def send_in_turn(self, request: HttpRequest, priority: Priority = Priority.MOVE) -> Any:
        """Waits for a request's turn under the rate limits, sends it once, and returns the body of the reply."""
        await self.wait_for_turn(request.method, request.channel_id, priority)
        return await self.send(request)

    async def send_with_retries(self, request: HttpRequest) -> Any:
        """Sends a request in its turn, trying again after a fault or a short rate limit, and returns the reply's body.

        Use it only for a request that does no harm if it lands twice.
        """
        for _ in range(TRIES - 1):
            try:
                return await self.send_in_turn(request)
            except RequestFailed as failure:
                must_wait = failure.reply.status == 429 and failure.reply.retry_after <= LONGEST_PAUSE
                if not (must_wait or failure.reply.is_a_fault):
                    raise
                await asyncio.sleep(failure.reply.retry_after if must_wait else 0.1)
        return await self.send_in_turn(request)

    async def exchange(self, request: HttpRequest) -> Reply:
        """Makes one HTTP request and returns how it ended, without raising or logging a failure.

        It tells the rate limiter what the reply's headers say of the channel's limit.
        """
        self._session = self._session or _new_session()
        headers = {"User-Agent": f"DiscordBot (dicejack, {VERSION})", "Authorization": f"Bot {self._token}"}
        if request.body is not None and not request.files:
            headers["Content-Type"] = "application/json"
        url, data = URL(discord.http.Route.BASE + request.path, encoded=True), _encode_body(request)
        limit = aiohttp.ClientTimeout(UPLOAD_TIMEOUT if request.files else TIMEOUT)
        try:
            with self.limiter.under_way():
                async with self._session.request(request.method, url, data=data, headers=headers, timeout=limit) as got:
                    reply = Reply(got.status, _parse_json(await got.read()), retry_after(got.headers))
        except (aiohttp.ClientError, OSError) as fault:
            return reply_of(fault)
        if request.channel_id:
            self.limiter.learn(request.method, request.channel_id, got.headers)
        return reply

    async def aclose(self) -> None:
        """Cancels the calls to discord.py that are still running, and closes our HTTP session."""
        for calling in self._calls:
            calling.cancel()
        if self._session:
            await self._session.close()


def date_listener() -> aiohttp.TraceConfig:
    """Returns a trace for discord.py's HTTP session, which keeps `discord_time` right by each reply's Date header."""

    async def asking(_: object, request: SimpleNamespace, __: object) -> None:
        request.asked_at = discord_time.now()

    async def answered(_: object, request: SimpleNamespace, end: aiohttp.TraceRequestEndParams) -> None:
        with suppress(ValueError):
            discord_time.note_reply_date(_timestamp(end.response.headers.get("Date", "")), request.asked_at)

    listener = aiohttp.TraceConfig()
    listener.on_request_start.append(asking)
    listener.on_request_end.append(answered)
    return listener


@lru_cache(maxsize=2)
def _timestamp(date: str) -> float:
    return parsedate_to_datetime(date).timestamp()


def _new_session() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), cookie_jar=aiohttp.DummyCookieJar())


def _encode_body(request: HttpRequest) -> bytes | aiohttp.FormData | None:
    """Returns a request's encoded body: JSON, a multipart form if it has files, or None if it has nothing."""
    if not request.files:
        return None if request.body is None else msgspec.json.encode(request.body)
    form = aiohttp.FormData(quote_fields=False)
    form.add_field("payload_json", msgspec.json.encode(request.body).decode())
    for number, file in enumerate(request.files):
        form.add_field(f"files[{number}]", file.data, filename=file.name, content_type="application/octet-stream")
    return form


def _parse_json(data: bytes) -> object:
    """Parses a reply's body, or returns None if it is empty or not JSON.

    It does not use msgspec, which refuses the half an emoji that someone's chat may hold.
    """
    with suppress(ValueError):
        return json.loads(data) if data else None
    return None
