"""The websocket side: identify, heartbeat, resume."""

from __future__ import annotations

import asyncio
import contextlib
import json
import time
from collections import deque
from functools import cached_property

from aiohttp import WSMsgType, web

from tests.standin.models import (
    GUILDS,
    MESSAGE_CONTENT,
    Connection,
    Json,
)
from tests.standin.world import World

COMMANDS_A_MINUTE = 120


class Gateway(World):
    silent = False  # The sockets stay open, but nothing arrives.
    ignores_member_queries = False

    @cached_property
    def member_queries(self) -> list[list[int]]:
        return []

    async def drop_gateway(self, *, resumable: bool = True) -> None:
        """Cut every websocket. Events are replayed on RESUME, or lost when it is not `resumable`."""
        for connection in self.connections.values():
            connection.outbox = None
        if not resumable:
            self.connections.clear()
        for request in self._sockets.values():
            if request.transport:
                request.transport.abort()
        await asyncio.sleep(0)

    def ask_to_reconnect(self) -> None:
        """As Discord does now and then. The bot resumes at once, and misses nothing."""
        for connection in self.connections.values():
            if connection.outbox:
                connection.outbox.put_nowait('{"op":7,"d":null}')

    async def _gateway(self, request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        outbox: asyncio.Queue[str] = asyncio.Queue()
        outbox.put_nowait(json.dumps({"op": 10, "d": {"heartbeat_interval": 41250}}))

        async def pump() -> None:
            with contextlib.suppress(ConnectionError):
                while True:
                    frame = await outbox.get()
                    if not self.silent:
                        await socket.send_str(frame)

        self._sockets[socket], writer, connection = request, asyncio.create_task(pump()), None
        sent_at = deque[float](maxlen=COMMANDS_A_MINUTE + 1)
        try:
            async for frame in socket:
                if frame.type is not WSMsgType.TEXT:
                    break
                op, data = (payload := frame.json())["op"], payload.get("d")
                sent_at.append(time.perf_counter())
                if len(sent_at) > COMMANDS_A_MINUTE and sent_at[-1] - sent_at[0] < 60:
                    self.violations.append("over 120 commands to the gateway in a minute")
                    await socket.close(code=4008)
                elif op == 1:  # Over loopback an instant ack can beat discord.py's note of the send time.
                    asyncio.get_running_loop().call_later(0.02, outbox.put_nowait, '{"op":11}')
                elif op == 2 and data["intents"] & MESSAGE_CONTENT and not self.message_content:
                    await socket.close(code=4014)
                elif op == 2:
                    connection = self._identify(data, outbox)
                elif op == 6 and (connection := self.connections.get(data["session_id"])):
                    connection.outbox = outbox
                    for missed in (text for seq, text in connection.backlog if seq > data["seq"]):
                        outbox.put_nowait(missed)
                    connection.send("RESUMED", {})
                elif op == 6:
                    outbox.put_nowait('{"op":9,"d":false}')
                elif op == 8 and connection:
                    self._answer_who_is_there(connection, data)
        finally:
            writer.cancel()
            del self._sockets[socket]
            if connection and connection.outbox is outbox:
                connection.outbox = None
        return socket

    def _answer_who_is_there(self, connection: Connection, query: Json) -> None:
        """Without the members intent, a query must name up to 100 people."""
        self.member_queries.append(user_ids := [int(each) for each in query.get("user_ids", [])])
        if not 0 < len(user_ids) <= 100:
            self.violations.append(f"a query for {len(user_ids)} members")
        left = self.guilds[int(query["guild_id"])].left
        known = [self.me if each == self.me.id else self.users.get(each) for each in user_ids]
        there = [user.member() for user in known if user and user.id not in left]
        chunk = {"members": there, "chunk_index": 0, "chunk_count": 1, "presences": []}
        if not self.ignores_member_queries:
            connection.send("GUILD_MEMBERS_CHUNK", query | chunk)

    def _identify(self, data: Json, outbox: asyncio.Queue[str]) -> Connection:
        key, connection = str(self._id()), Connection(data.get("shard") or [0, 1], data["intents"], outbox=outbox)
        self.connections = {k: c for k, c in self.connections.items() if c.outbox or c.shard != connection.shard}
        self.connections[key] = connection
        guilds = [guild for guild in self.guilds.values() if connection.owns(guild) and guild.has_bot]
        connection.send("READY", {
            "v": 10, "user": self.me.json(), "application": self._application(), "shard": connection.shard,
            "session_id": key, "resume_gateway_url": self._ws_url,
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
        })  # fmt: skip
        for guild in guilds if connection.intents & GUILDS else []:
            connection.send("GUILD_CREATE", self._guild_json(guild) | {"unavailable": False})
        return connection
