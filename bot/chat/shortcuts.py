"""Reaches into discord.py's internals."""

import time
from contextlib import suppress

import discord
from discord.gateway import DiscordWebSocket

from bot.core.game import Json


def skip_own_boards(client: discord.Client) -> None:
    """Discord echoes each edit, and sends the whole board with each click. We read neither."""
    parsers = client._connection.parsers
    parse_interaction = parsers["INTERACTION_CREATE"]

    def without_board(event: Json) -> None:
        if "message" in event:
            event = event | {"message": event["message"] | {"embeds": [], "components": []}}
        parse_interaction(event)

    parsers.update(MESSAGE_UPDATE=lambda _: None, INTERACTION_CREATE=without_board)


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
