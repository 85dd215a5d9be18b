"""Queueing once Discord's limit for the whole bot is reached.

discord.py would release every waiting request at once, to be refused again, and 10,000 refusals in ten minutes get
the host's address banned.
"""

import asyncio
from time import monotonic
from typing import Any

import aiohttp

PER_SECOND = 45  # Of Discord's 50.
WARY_FOR = 60  # Seconds after a refusal, or after the queue was last long.


class Pace(aiohttp.TraceConfig):
    def __init__(self) -> None:
        super().__init__()
        self._wary_until = self._next_turn = 0.0
        self.on_request_start.append(self._wait)
        self.on_request_end.append(self._notice)

    async def _wait(self, _: Any, __: Any, request: aiohttp.TraceRequestStartParams) -> None:
        # Answers to interactions are outside the limit.
        if (now := monotonic()) < self._wary_until and "/channels" in request.url.path:
            turn = max(now, self._next_turn)
            self._next_turn = turn + 1 / PER_SECOND
            if turn > now + 1:
                self._wary_until = turn + WARY_FOR
            await asyncio.sleep(turn - now)

    async def _notice(self, _: Any, __: Any, request: aiohttp.TraceRequestEndParams) -> None:
        if "X-RateLimit-Global" in request.response.headers:
            self._wary_until = monotonic() + WARY_FOR
