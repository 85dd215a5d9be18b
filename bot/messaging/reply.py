"""What Discord said to a request, and the log's line for one that failed."""

import logging
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import aiohttp
import discord

log = logging.getLogger(__name__)

UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, UNKNOWN_INTERACTION, ALREADY_ANSWERED = 10003, 10008, 10062, 40060
UNKNOWN_MEMBER, UNKNOWN_ROLE = 10007, 10011
ARCHIVED, LOCKED = 50083, 160005
CLOSED_DMS = (50007, 50278)
CLOUDFLARE = 40333  # It comes as a 403, but no permission is missing.
AUTOMOD = (200000, 240000)
EDITS_USED_UP = (30046, 20022, 20028)  # Of an old or a published message. They come as a 429, but waiting is no help.

# What discord.py's methods raise. KeyError is for a 429 that gives no wait, and TimeoutError is an OSError.
DISCORD_FAULTS = (discord.HTTPException, discord.GatewayNotFound, aiohttp.ClientError, OSError, KeyError)
LONGEST = 400  # Characters of Discord's own words in a line.
COUNTED_FOR = 60  # Seconds.
MOST_LINES = 50  # In that time.
REMIND_EVERY = 600  # Seconds between the warnings of a second copy.


class Reply(NamedTuple):
    status: int | None  # None if none came, in which case the request may yet take effect.
    body: Any = None
    retry_header: float = 60
    fault: str = ""  # What went wrong on the way, if it is not Discord's own reply.

    @property
    def ok(self) -> bool:
        return self.status is not None and self.status < 300

    @property
    def code(self) -> int:
        """Discord's reason for refusing. An error from a proxy has none."""
        return int(self._said.get("code") or 0)

    @property
    def retry_after(self) -> float:
        return float(self._said.get("retry_after", self.retry_header))

    @property
    def is_a_fault(self) -> bool:
        """Of Discord's or the network's, which says nothing about the request."""
        return self.status is None or self.status >= 500 or self.code == CLOUDFLARE

    @property
    def is_a_ban(self) -> bool:
        """An ordinary rate limit gives its wait in the body. A ban on the host's address does not."""
        return self.status == 429 and not self.code and "retry_after" not in self._said

    @property
    def is_global(self) -> bool:
        return bool(self._said.get("global"))

    @property
    def refuses_the_content(self) -> bool:
        about_the_place = (ALREADY_ANSWERED, ARCHIVED, LOCKED, *CLOSED_DMS)
        return self.code in AUTOMOD or (self.status in (400, 413) and self.code not in (0, *about_the_place))

    @property
    def _said(self) -> dict[str, Any]:
        return self.body if isinstance(self.body, dict) else {}

    def __str__(self) -> str:
        if self.fault or not self.status:
            return f"no reply ({self.fault})" if self.fault else "no reply"
        if self.is_a_ban:
            return f"HTTP 429: Discord has banned this host's IP address for {self.retry_after:,.0f} s"
        words = "; ".join([str(self._said.get("message", "")), *_field_errors(self._said.get("errors"))])
        words = "".join(c if c.isprintable() else " " for c in words[:LONGEST])
        wait = f" (wait {self.retry_after:g} s)" if self.status == 429 else ""
        return f"HTTP {self.status}, code {self.code}: {words or 'no reason given'}{wait}"


def _field_errors(tree: object, path: tuple[str, ...] = ()) -> Iterator[str]:
    for key, branch in tree.items() if isinstance(tree, dict) else ():
        if key == "_errors":
            yield from (f"{'.'.join(path) or 'body'}: {each.get('message')} [{each.get('code')}]" for each in branch)
        else:
            yield from _field_errors(branch, (*path, key))


class RequestFailed(Exception):
    """It has been logged already."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(str(reply))
        self.reply = reply


def reply_of(fault: BaseException) -> Reply:
    """For what aiohttp and discord.py raise. A fault's own text can hold a URL with a token in it."""
    if isinstance(fault, discord.GatewayNotFound) and fault.__cause__:
        return reply_of(fault.__cause__)
    if isinstance(fault, discord.HTTPException):
        headers = getattr(fault.response, "headers", None) or {}
        body = {"code": fault.code, "message": fault.text}
        is_a_ban = headers and "Via" not in headers  # It never got past Cloudflare.
        return Reply(fault.status, body if is_a_ban else body | {"retry_after": 1}, retry_after(headers))
    if isinstance(fault, discord.ConnectionClosed):
        return Reply(None, fault=f"the gateway closed with code {fault.code}")
    never_left = isinstance(fault, aiohttp.ClientConnectorError)
    return Reply(503 if never_left else None, fault=type(fault).__name__)


def retry_after(headers: Mapping[str, str]) -> float:
    with suppress(ValueError):
        return float(headers.get("Retry-After", 60))
    return 60


class FailureLog:
    """Logs each failed request once. Repeats are counted, and so is all that is past a screenful."""

    def __init__(self) -> None:
        self._repeats = Counter[str]()
        self._since = 0.0
        self._remind_at = time.monotonic()

    def note_a_second_copy(self, sign: str) -> None:
        if time.monotonic() >= self._remind_at:
            self._remind_at = time.monotonic() + REMIND_EVERY
            log.warning(
                "Another copy of the bot seems to be running with the same token: %s. Both get every move, so players "
                "see two games mixed up. Stop the other, or if you cannot find it, reset the token.",
                sign,
            )

    def note(self, what: str, reply: Reply) -> None:
        key = f"{what} (HTTP {reply.status}, code {reply.code})" if reply.status else f"{what} (no reply)"
        if key in self._repeats:
            self._repeats[key] += 1
        elif len(self._repeats) >= MOST_LINES:
            self._repeats[f"make other requests (HTTP {reply.status})"] += 1
        else:
            self._repeats[key] = 0
            is_everyday = reply.code in (ALREADY_ANSWERED, *CLOSED_DMS)
            log.log(logging.INFO if is_everyday else logging.WARNING, "Could not %s: %s", what, reply)

    def sum_up(self, now: float) -> None:
        """What is still failing stays on the list, so it has one line a minute."""
        if now - self._since >= COUNTED_FOR:
            for key, times in (+self._repeats).items():
                log.warning("Could not %s %d more times", key, times)
            self._repeats, self._since = Counter(dict.fromkeys(+self._repeats, 0)), now
