"""Reaches into discord.py's internals.

The first two stop it parsing a board three times for every click. `interaction.response.edit_message` can stand in
for the one, and nothing for the other.
"""

import time
from contextlib import suppress

import discord
from discord.gateway import DiscordWebSocket
from discord.webhook.async_ import async_context

from bot.core.game import Json


async def update_message(interaction: discord.Interaction, body: Json) -> None:
    """Answer a click with an edit, without asking for the edited message back."""
    path = "/interactions/{webhook_id}/{webhook_token}/callback"
    route = discord.http.Route("POST", path, webhook_id=interaction.id, webhook_token=interaction.token)
    kind = discord.InteractionResponseType.message_update.value
    await async_context.get().request(route, interaction._session, payload={"type": kind, "data": body})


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
    """Whether a shard has just heard from Discord. If not, it asks for a sign of life.

    discord.py takes a minute to notice a dead connection, which is longer than a round.
    """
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
