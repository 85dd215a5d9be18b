"""Describes what Discord said to a request, and logs the requests that fail."""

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
UNKNOWN_MEMBER, UNKNOWN_ROLE, UNKNOWN_USER = 10007, 10011, 10013
MISSING_PERMISSIONS, TOO_MANY_ROLES, NEEDS_TWO_FACTOR = 50013, 30005, 60003
ARCHIVED, LOCKED = 50083, 160005
CLOSED_DMS = (50007, 50278)
CLOUDFLARE = 40333  # This code comes with a 403, but no permission is missing.
AUTOMOD = (200000, 240000)
# The codes for too many edits of an old or a published message. Each comes with a 429, but waiting is no help.
EDITS_USED_UP = (30046, 20022, 20028)

# What discord.py's methods raise. KeyError is for a 429 that gives no wait, and TimeoutError is an OSError.
DISCORD_FAULTS = (discord.HTTPException, discord.GatewayNotFound, aiohttp.ClientError, OSError, KeyError)
LONGEST_REASON = 400  # Characters of Discord's own words in a line of the log.
COUNTED_FOR = 60  # Seconds for which a failure's repeats are counted before the count is logged.
MOST_LINES = 50  # Different failures that get a line of their own in each `COUNTED_FOR`.
REMIND_EVERY = 600  # Seconds between the warnings of a second copy.


class Reply(NamedTuple):
    """Holds how a request ended: Discord's status and body, or the fault that kept a reply from coming."""

    status: int | None  # None if no reply came, in which case the request may yet take effect.
    body: Any = None
    retry_header: float = 60  # The seconds in the Retry-After header.
    fault: str = ""  # What went wrong on the way, when Discord itself did not reply.

    @property
    def ok(self) -> bool:
        return self.status is not None and self.status < 300

    @property
    def code(self) -> int:
        """Returns Discord's error code, or 0 if there is none, as in an error from a proxy."""
        return int(self._body_dict.get("code") or 0)

    @property
    def retry_after(self) -> float:
        """Returns the seconds to wait before another try, from the body or else from the Retry-After header."""
        return float(self._body_dict.get("retry_after", self.retry_header))

    @property
    def is_a_fault(self) -> bool:
        """Says whether the failure is Discord's or the network's, and so says nothing about the request itself."""
        return self.status is None or self.status >= 500 or self.code == CLOUDFLARE

    @property
    def will_pass(self) -> bool:
        """Says whether the failure is a fault or a rate limit, so that the same request may work later."""
        return self.is_a_fault or self.status == 429

    @property
    def is_a_ban(self) -> bool:
        """Says whether Discord has banned the host's address: a 429 with no code, and no wait in its body."""
        return self.status == 429 and not self.code and "retry_after" not in self._body_dict

    @property
    def is_global(self) -> bool:
        """Says whether the request hit the bot's global rate limit, rather than one route's."""
        return bool(self._body_dict.get("global"))

    @property
    def refuses_the_content(self) -> bool:
        """Says whether Discord refused what the message holds, rather than where it was sent."""
        about_the_place = (ALREADY_ANSWERED, ARCHIVED, LOCKED, *CLOSED_DMS)
        return self.code in AUTOMOD or (self.status in (400, 413) and self.code not in (0, *about_the_place))

    @property
    def _body_dict(self) -> dict[str, Any]:
        """Returns the body if it is a JSON object, or else an empty dict."""
        return self.body if isinstance(self.body, dict) else {}

    def __str__(self) -> str:
        """Describes the failure in one printable line, for the log."""
        if self.fault or not self.status:
            return f"no reply ({self.fault})" if self.fault else "no reply"
        if self.is_a_ban:
            return f"HTTP 429: Discord has banned this host's IP address for {self.retry_after:,.0f} s"
        words = "; ".join([str(self._body_dict.get("message", "")), *_field_errors(self._body_dict.get("errors"))])
        words = "".join(c if c.isprintable() else " " for c in words[:LONGEST_REASON])
        wait = f" (wait {self.retry_after:g} s)" if self.status == 429 else ""
        return f"HTTP {self.status}, code {self.code}: {words or 'no reason given'}{wait}"


def _field_errors(tree: object, path: tuple[str, ...] = ()) -> Iterator[str]:
    """Yields "path: message [code]" for each error in the nested `errors` object of Discord's refusal."""
    for key, branch in tree.items() if isinstance(tree, dict) else ():
        if key == "_errors":
            yield from (f"{'.'.join(path) or 'body'}: {each.get('message')} [{each.get('code')}]" for each in branch)
        else:
            yield from _field_errors(branch, (*path, key))


class RequestFailed(Exception):
    """Reports a request to Discord that failed. Whoever catches it need not log it, since `Sender` has."""

    def __init__(self, reply: Reply) -> None:
        super().__init__(str(reply))
        self.reply = reply


def reply_of(fault: BaseException) -> Reply:
    """Turns an exception from aiohttp or discord.py into a `Reply`.

    A network fault is given only by its type, since its own text can hold a URL with a token in it. A connection that
    was never made counts as a 503, since that request cannot have taken effect.
    """
    if isinstance(fault, discord.GatewayNotFound) and fault.__cause__:
        return reply_of(fault.__cause__)
    if isinstance(fault, discord.HTTPException):
        headers = getattr(fault.response, "headers", None) or {}
        body = {"code": fault.code, "message": fault.text}
        is_a_ban = headers and "Via" not in headers  # Without Via, the request never got past Cloudflare.
        return Reply(fault.status, body if is_a_ban else body | {"retry_after": 1}, retry_after(headers))
    if isinstance(fault, discord.ConnectionClosed):
        return Reply(None, fault=f"the gateway closed with code {fault.code}")
    never_left = isinstance(fault, aiohttp.ClientConnectorError)
    return Reply(503 if never_left else None, fault=type(fault).__name__)


def retry_after(headers: Mapping[str, str]) -> float:
    """Returns the seconds in a Retry-After header, or 60 if it is missing or not a number."""
    with suppress(ValueError):
        return float(headers.get("Retry-After", 60))
    return 60


class FailureLog:
    """Logs each kind of failed request once, and counts its repeats. Past `MOST_LINES` kinds, it only counts."""

    def __init__(self) -> None:
        self._repeats = Counter[str]()
        self._since = 0.0
        self._remind_at = time.monotonic()

    def note_a_second_copy(self, sign: str) -> None:
        """Warns, now and then, that another bot seems to have the same token. `sign` is the evidence for it."""
        if time.monotonic() >= self._remind_at:
            self._remind_at = time.monotonic() + REMIND_EVERY
            log.warning(
                "Another copy of the bot seems to be running with the same token: %s. Both get every move, so players "
                "see two games mixed up. Stop the other, or if you cannot find it, reset the token.",
                sign,
            )

    def note(self, what: str, reply: Reply) -> None:
        """Logs a failed request, or only counts it if the same failure, or too many others, were logged lately."""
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
        """Logs how often each failure was repeated and resets the counts, if a minute has passed since it last did.

        A failure that was repeated stays on the list, so it has one line a minute. The others are forgotten.
        """
        if now - self._since >= COUNTED_FOR:
            for key, times in (+self._repeats).items():
                log.warning("Could not %s %d more times", key, times)
            self._repeats, self._since = Counter(dict.fromkeys(+self._repeats, 0)), now
