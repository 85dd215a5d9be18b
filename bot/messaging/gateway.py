"""The three things that discord.py has no public way to do. A test fails if it changes them."""

import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import discord
from discord.gateway import DiscordWebSocket

log = logging.getLogger(__name__)

JUST_NOW = 1.5  # Seconds.


def skip_unreadable_events(client: discord.Client) -> None:
    """Left to itself, discord.py closes the client at the first event that it cannot read."""

    def guarded(name: str, parse: Callable[[object], None], event: object) -> None:
        try:
            parse(event)
        except Exception as error:  # Its text could quote a message, so only its type is logged.
            log.warning("Skipped a %s event that discord.py cannot read (%s)", name, type(error).__name__)

    parsers = client._connection.parsers
    parsers.update({name: partial(guarded, name, parse) for name, parse in parsers.items()})


async def hears(client: discord.AutoShardedClient, shard: int) -> bool:
    """Whether a shard has just heard from Discord. If not, it asks for a sign of life."""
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
    """How many are left today, the seconds until there are more, and how many shards Discord recommends."""
    shards, _, limit = await client.http.get_bot_gateway()
    return limit["remaining"], limit["reset_after"] / 1000, shards
