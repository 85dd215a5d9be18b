"""Stops discord.py building what we never read. This reaches into its internals: look here first after upgrading it.

docs/figures.md has the targets that these are for.
"""

import time
from collections.abc import Callable
from contextlib import suppress

import discord
import msgspec
from discord.gateway import DiscordWebSocket

from bot.chat import sources, words
from bot.chat.render import EPHEMERAL
from bot.core.game import Json

CLICK = 3  # A type of interaction.
UNREAD_EVENTS = ("MESSAGE_UPDATE", "CHANNEL_CREATE", "CHANNEL_UPDATE")
UNREAD_PARTS_OF_A_SERVER = (
    "channels",
    "voice_states",
    "stage_instances",
    "guild_scheduled_events",
    "soundboard_sounds",
)


def install(client: discord.Client, saw_message: Callable[[int, int], None]) -> None:
    """`saw_message` is given the channel and the id of every message that takes up room in one.

    It adds two events: `on_click(source)` and `on_channel_gone(channel_id)`.
    """
    parsers = client._connection.parsers
    usual = dict(parsers)

    def interaction(event: Json) -> None:
        source = sources.of_event(event, client)
        if event["type"] == CLICK:
            client.dispatch("click", source)
        else:
            usual["INTERACTION_CREATE"](event | {"data": event["data"] | {sources.KEY: source}})

    def message(event: Json) -> None:
        if not event.get("flags", 0) & EPHEMERAL:
            saw_message(int(event["channel_id"]), int(event["id"]))
        if not event["author"].get("bot") and ("guild_id" not in event or words.may_be_one(event["content"])):
            usual["MESSAGE_CREATE"](event)

    def server(event: Json) -> None:
        usual["GUILD_CREATE"](event | dict.fromkeys(UNREAD_PARTS_OF_A_SERVER, ()))

    def channel_deleted(event: Json) -> None:
        guild, channel_id = client.get_guild(int(event.get("guild_id", 0))), int(event["id"])
        threads = guild._remove_threads_by_channel(channel_id) if guild else []
        for gone in (channel_id, *(thread.id for thread in threads)):
            client.dispatch("channel_gone", gone)

    parsers.update(dict.fromkeys(UNREAD_EVENTS, lambda _: None))
    parsers.update(
        INTERACTION_CREATE=interaction, MESSAGE_CREATE=message, GUILD_CREATE=server, CHANNEL_DELETE=channel_deleted
    )
    discord.utils._from_json = msgspec.json.decode  # Each click brings its whole board, and so does each edit's echo.


async def hears(client: discord.AutoShardedClient, shard: int) -> bool:
    """Whether a shard has just heard from Discord. If not, it asks for a sign of life."""
    socket = client._get_websocket(shard_id=shard)
    if not isinstance(socket, DiscordWebSocket):  # The demo has no connection to lose.
        return True
    if not (pulse := socket._keep_alive):
        return False
    if time.perf_counter() - pulse._last_recv < 1.5:
        return True
    with suppress(OSError, discord.ConnectionClosed):
        await socket.send_heartbeat(pulse.beat())
    return False
