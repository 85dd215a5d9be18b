"""Does the things that discord.py has no public way to do. A test fails if the private parts used here change."""

import logging
import random
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Literal

import discord
from discord.backoff import ExponentialBackoff
from discord.ext import commands
from discord.gateway import DiscordWebSocket
from discord.shard import Shard
from yarl import URL

from bot.messaging.reply import DISCORD_FAULTS, reply_of
from bot.periods import DAY

log = logging.getLogger(__name__)

JUST_NOW = 1.5  # Seconds within which a shard counts as having just heard from Discord.
LONGEST_PAUSE = 15  # Seconds between tries at connecting.
MANY_LOSSES = 300  # Lost connections in a day, at which discord.py's longer pauses take over.
CONNECT_WITHIN = 40  # Seconds for a shard's first connection. discord.py allows a later one 60.
REMIND_EVERY = 300  # Seconds between the warnings of one outage.


class ReconnectingBot(commands.AutoShardedBot):
    """Reconnects to Discord within a minute of an outage's end, however long the outage was."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options, shard_connect_timeout=CONNECT_WITHIN)
        self._launched: set[int] = set()
        self._losses = deque[float](maxlen=MANY_LOSSES)

    async def launch_shard(self, gateway: URL, shard_id: int, *, initial: bool = False) -> None:
        """Connects a shard, trying until it works, and gives it our `Backoff`. A second call for it does nothing."""
        if shard_id in self._launched:  # discord.py retries by recursion, which would run out of stack.
            return
        self._launched.add(shard_id)
        while not (shard := self.get_shard(shard_id)):
            await super().launch_shard(gateway, shard_id, initial=initial)
        shard._parent._backoff = Backoff(shard._parent, self._losses)


class Backoff(ExponentialBackoff[Literal[False]]):
    """Sets the pause before a shard connects again. discord.py's own doubles at each failure, up to 17 minutes.

    A try that never got through costs nothing, so it is repeated soon. A try that did may have spent a login, and
    Discord resets the token at 1,000 a day. So after very many lost connections in a day, discord.py's own pause is
    taken.
    """

    def __init__(self, shard: Shard, losses: deque[float]) -> None:
        """Makes one shard's backoff. All shards share `losses`, the times at which they last lost a connection."""
        super().__init__()
        self._shard, self._losses, self._failures = shard, losses, 0
        self._last_socket: DiscordWebSocket | None = None

    def delay(self) -> float:
        """Returns the seconds to wait before the next try at connecting, and counts the failure or lost connection."""
        if self._shard.ws is not self._last_socket:
            self._last_socket, self._failures = self._shard.ws, 0
            self._losses.append(time.monotonic())
            if len(self._losses) == MANY_LOSSES and time.monotonic() - self._losses[0] < DAY:
                return super().delay()
        self._failures += 1
        return min(2 * self._failures, LONGEST_PAUSE) * random.uniform(0.5, 1)


class PlainOutages(logging.Filter):
    """Turns the traceback that discord.py logs for each failed connection into one sentence, now and then."""

    def __init__(self) -> None:
        super().__init__()
        self._remind_at = time.monotonic()

    def filter(self, record: logging.LogRecord) -> bool:
        """Says whether to log a record. Rewrites a failed connection's as a short warning, and drops its repeats."""
        fault = record.exc_info[1] if record.exc_info else None
        is_an_outage = isinstance(fault, (*DISCORD_FAULTS, discord.ConnectionClosed))
        if not (fault and is_an_outage and record.name in ("discord.shard", "discord.gateway")):
            return True
        if time.monotonic() < self._remind_at:
            return False
        self._remind_at = time.monotonic() + REMIND_EVERY
        record.msg, record.args = (
            "The bot cannot reach Discord (%s). It keeps trying, and no deadline passes.",
            (reply_of(fault),),
        )
        record.levelno, record.levelname, record.exc_info = logging.WARNING, "WARNING", None
        return True


def skip_unreadable_events(client: discord.Client) -> None:
    """Makes a client log and skip an event that it cannot read. Left to itself, discord.py closes the client."""

    def guarded(name: str, parse: Callable[[object], None], event: object) -> None:
        try:
            parse(event)
        except Exception as error:  # The error's text could quote a message, so only its type is logged.
            log.warning("Skipped a %s event that discord.py cannot read (%s)", name, type(error).__name__)

    parsers = client._connection.parsers
    parsers.update({name: partial(guarded, name, parse) for name, parse in parsers.items()})


async def check_connection(client: discord.AutoShardedClient, shard: int) -> bool:
    """Says whether a shard has just heard from Discord. If not, it sends a heartbeat, to draw a reply."""
    socket = client._get_websocket(shard_id=shard)
    if not isinstance(socket, DiscordWebSocket):  # The demo has no connection to lose.
        return True
    if not (pulse := socket._keep_alive):
        return False
    if time.perf_counter() - pulse._last_recv < JUST_NOW:
        return True
    with suppress(OSError, discord.ConnectionClosed):
        await socket.send_heartbeat(pulse.beat())
    return False


async def logins(client: discord.Client) -> tuple[int, float, int]:
    """Returns the logins left today, the seconds until there are more, and how many shards Discord recommends."""
    shards, _, limit = await client.http.get_bot_gateway()
    return limit["remaining"], limit["reset_after"] / 1000, shards
