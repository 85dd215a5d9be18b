"""What bot/messaging/gateway.py takes for granted in discord.py, tried on discord.py's own gateway classes."""

import asyncio
import json
import re
import time
from contextlib import asynccontextmanager
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import AsyncMock, Mock, patch

import discord
from discord.gateway import DiscordWebSocket

from bot.messaging import gateway
from tests.standin.fake import FakeDiscord

ROOT = Path(__file__).parents[2]


@asynccontextmanager
async def connected():
    """A client with the guard, and its shard's socket, on the stand-in."""
    client = gateway.ReconnectingBot(command_prefix="!", intents=discord.Intents.default())
    async with FakeDiscord(harsh=False) as fake, client:
        gateway.skip_unreadable_events(client)
        address = type(DiscordWebSocket.DEFAULT_GATEWAY)(fake._ws_url)
        with (
            patch.object(discord.http.Route, "BASE", f"{fake.url}/api/v10"),
            patch.object(DiscordWebSocket, "DEFAULT_GATEWAY", address),
        ):
            await client.login(fake.token)
            connection = asyncio.create_task(client.connect())
            await client.wait_for("shard_connect", timeout=10)
            yield client, client._get_websocket(shard_id=0)
            await client.close()
            await connection


async def test_an_unreadable_event_is_logged_and_skipped(caplog):
    async with connected() as (_, socket):
        await socket.received_message(json.dumps({"op": 0, "t": "MESSAGE_CREATE", "s": 9, "d": {"content": "diary"}}))
    assert "Skipped a MESSAGE_CREATE event" in caplog.text and "diary" not in caplog.text


async def test_a_quiet_shard_is_asked_for_a_sign_of_life():
    async with connected() as (client, socket):
        socket._keep_alive._last_recv = time.perf_counter() - 60
        with patch.object(socket, "send_heartbeat", AsyncMock()) as sent:
            assert not await gateway.check_connection(client, 0)
        assert sent.call_args.args[0]["op"] == DiscordWebSocket.HEARTBEAT
        await socket.received_message(json.dumps({"op": 0, "t": "SOMETHING_NEW", "s": 9, "d": {}}))
        assert await gateway.check_connection(client, 0)


def test_no_other_file_reaches_into_discord_py():
    private = re.compile(r"\b(bot|client|tree|interaction|message|guild|channel|discord[\w.]*)\.(_[a-z]|http\.[a-z])")
    files = [file for folder in ("bot", "cogs") for file in (ROOT / folder).rglob("*.py")]
    # The simulator's requests go through simcord's stand-in for discord.py's client.
    assert {file.name for file in files if private.search(file.read_text("utf-8"))} == {"gateway.py", "simulator.py"}


async def test_a_shard_tries_again_within_a_minute_however_long_the_outage_but_spends_few_logins():
    async with connected() as (client, _):
        shard = client.get_shard(0)._parent
        assert isinstance(shard._backoff, gateway.Backoff) and max(shard._backoff.delay() for _ in range(500)) <= 15
        with patch.object(shard, "ws", Mock(shard_id=0)):
            pauses = []
            for _ in range(900):  # Each connection is made, and then lost.
                shard.ws = Mock()
                pauses.append(shard._backoff.delay())
        assert max(pauses[:100]) <= 15 and sum(pauses) > 86_400


async def test_a_first_connection_outlasts_any_number_of_failures():
    failures = iter(range(1200))

    async def from_client(*args, connect=DiscordWebSocket.from_client, **kwargs):
        if next(failures, None) is not None:
            raise ConnectionRefusedError
        return await connect(*args, **kwargs)

    with (
        patch.object(DiscordWebSocket, "from_client", from_client),
        patch("discord.shard._log"),
        patch("discord.shard.asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": AsyncMock()})),
    ):
        async with connected() as (_, socket):
            assert socket.open
