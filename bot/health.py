"""Serves the optional HTTP endpoints: /health for a supervisor, and /metrics for Prometheus."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager

from aiohttp import web
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Gauge, Histogram, Metric, generate_latest
from prometheus_client.core import CounterMetricFamily
from prometheus_client.registry import Collector

from bot.client import Dicejack
from bot.db.connection import StorageError
from bot.errors import HostError
from bot.tables import queries


class Health(Collector):
    """Holds the bot's metrics, and answers the requests for /health and /metrics."""

    def __init__(self, bot: Dicejack) -> None:
        self._bot = bot
        self._registry = registry = CollectorRegistry()
        registry.register(self)
        self._up = Gauge("dicejack_up", "Whether a part is working", ["part"], registry=registry)
        self._open = Gauge("dicejack_open_games", "Games in the database", ["kind"], registry=registry)
        self._behind = Gauge("dicejack_boards_behind", "Boards older than their game", registry=registry)
        self.latency = Histogram("dicejack_answer_seconds", "From an interaction to its answer", registry=registry)

    def collect(self) -> Iterator[Metric]:
        """Yields the count of moves, read from the bot, each time that Prometheus's registry asks."""
        yield CounterMetricFamily("dicejack_moves", "Moves by people that this process stored", self._bot.moves)

    async def health(self, _: web.Request) -> web.Response:
        """Answers /health with whether each part works, as JSON. The status is 200 if all do, and otherwise 503."""
        parts = await self._check_parts()
        return web.json_response(parts, status=200 if all(parts.values()) else 503)

    async def metrics(self, _: web.Request) -> web.Response:
        """Brings the gauges up to date, and answers /metrics with every metric in Prometheus's format."""
        parts = await self._check_parts()
        for part, up in parts.items():
            self._up.labels(part).set(up)
        if parts["database"]:
            self._open.labels("competition").set(await self._bot.db.read(queries.count, "open_channel"))
            self._open.labels("private").set(await self._bot.db.read(queries.count, "open_user"))
        return web.Response(body=generate_latest(self._registry), headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def _check_parts(self) -> dict[str, bool]:
        """Returns whether the gateway and the database each work, and updates the gauge of boards that are behind.

        The gateway works if all this process's shards are connected, and the database if its writer answers in 2
        seconds.
        """
        bot = self._bot
        numbers = bot.shard_ids or range(bot.shard_count or 1)
        parts = {"gateway": all(bot.clock.shards[number].connected for number in numbers), "database": True}
        try:
            self._behind.set(await asyncio.wait_for(bot.db.write(queries.count, "refresh_at"), 2))
        except (StorageError, TimeoutError):
            parts["database"] = False
        return parts


@asynccontextmanager
async def serving(bot: Dicejack, host: str, port: int) -> AsyncIterator[None]:
    """Serves /health and /metrics during the block, and has the dispatcher report how long each answer takes.

    Raises `HostError` if it cannot listen on that port.
    """
    health, app = Health(bot), web.Application()
    bot.dispatcher.on_response = health.latency.observe
    app.add_routes([web.get("/health", health.health), web.get("/metrics", health.metrics)])
    runner = web.AppRunner(app, access_log=None, shutdown_timeout=0.2)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except OSError as error:
            raise HostError(f"Cannot listen on {host}:{port} ({error.strerror}). Change METRICS_PORT.") from None
        yield
    finally:
        await runner.cleanup()
