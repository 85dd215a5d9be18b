"""Makes each request wait for its turn under Discord's rate limits, so that it is not refused.

10,000 refusals in ten minutes get the host's address banned. Answers to interactions are outside these limits.
"""

import asyncio
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import IntEnum

from bot.config import DISCORDS_LIMIT

PACE = 0.84  # The part of Discord's limit that is used, which leaves room for a burst.
BURST = 6  # Requests that may leave at once, after a lull.
IN_TRANSIT = 1  # Seconds for which a request and its reply are usually on their way, at most.
POLL = 0.25  # Seconds between looks at a channel's bucket, which any reply may refill.


class Priority(IntEnum):
    """Ranks the requests that wait for a turn. The lowest number goes first."""

    MOVE = 0
    DEADLINE = 1
    TIDYING = 2
    CROWN = 3


# The part of the burst that a request must leave unspent. While a higher priority is waiting it takes each token
# first, so the tokens never build up enough for a lower one.
RESERVE = {Priority.MOVE: 0.0, Priority.DEADLINE: 0.4, Priority.TIDYING: 0.7, Priority.CROWN: 0.95}


@dataclass(slots=True)
class _Bucket:
    """Holds one channel's limit for one kind of request. It begins as a guess, and each reply corrects it."""

    limit: int = 5
    left: int = 5
    refills_at: float = 0.0
    last_turns: list[float] = field(default_factory=list)  # When the last few turns were taken.


def share_of(shard_ids: list[int] | None, shard_count: int | None) -> float:
    """Returns the fraction of the bot's global rate limit that a process with these shards may use.

    A quarter goes to shard 0, which gets the DMs, and the rest is split evenly among all the shards.
    """
    if not shard_ids or not shard_count:
        return 1.0
    return 0.25 * (0 in shard_ids) + 0.75 * len(shard_ids) / shard_count


class RateLimiter:
    """Keeps this process's requests within Discord's global limit and each channel's own.

    A request spends a token as it leaves, and tokens come back at a steady rate. It also holds one of a fixed number of
    places until a second after its reply.
    """

    def __init__(self, share: float, per_second: int = DISCORDS_LIMIT) -> None:
        self.waiting = Counter[Priority]()
        self.rate = PACE * per_second * share
        self._burst = 1 + (BURST - 1) * share
        self._tokens, self._counted_at = 0.0, 0.0
        self._places = max(self._burst, per_second * share)  # The free places; see `under_way`.
        self._queues = {priority: asyncio.Lock() for priority in Priority}
        self._buckets: dict[tuple[int, str], _Bucket] = {}
        self._bucket_names: dict[str, str] = {}  # By HTTP method. Discord says which methods share a bucket.

    @property
    def is_full(self) -> bool:
        """Says whether so many requests are under way, or just answered, that one more could pass the global limit."""
        return self._places < 1

    async def wait_for_turn(self, method: str, channel_id: int | None, priority: Priority) -> None:
        """Waits until a request may be sent, and counts it against the global limit and its channel's, if any."""
        if channel_id:
            await self._take_room_in(channel_id, method, priority)
        self.waiting[priority] += 1
        try:
            async with self._queues[priority]:
                needed = 1 + RESERVE[priority] * (self._burst - 1)
                while (short := needed - min(self._refill_tokens(), self._places)) > 1e-6:
                    await asyncio.sleep(max(short / self.rate, 0.005))
                self._tokens -= 1
        finally:
            self.waiting[priority] -= 1

    def give_turn_back(self, method: str, channel_id: int) -> None:
        """Stops counting a turn against its channel's limit, since no request was sent in it."""
        bucket = self._refill_bucket(channel_id, method)
        bucket.left, bucket.last_turns = min(bucket.limit, bucket.left + 1), bucket.last_turns[:-1]

    def seconds_until_spare(self, method: str, channel_id: int, one_every: float) -> float:
        """Returns how long until a channel's bucket can spare a request, which is 0 if it can now.

        It can once that would still leave a request for every `one_every` seconds until it is refilled.
        """
        bucket = self._refill_bucket(channel_id, method)
        if bucket.left >= bucket.limit:
            return 0
        return max(0, bucket.refills_at - _time() - one_every * bucket.left)

    @contextmanager
    def under_way(self) -> Iterator[None]:
        """Holds one of the global limit's places while a request is sent, and for a second after its reply.

        Pacing alone is not enough, since requests that leave evenly can arrive in a bunch.
        """
        self._places -= 1
        try:
            yield
        finally:
            asyncio.get_running_loop().call_later(1, self._free_a_place)

    def learn(self, method: str, channel_id: int, headers: Mapping[str, str]) -> None:
        """Corrects our record of a channel's limit for this HTTP method from the headers of Discord's reply."""
        if name := headers.get("X-RateLimit-Bucket"):
            self._bucket_names[method] = name
        if "X-RateLimit-Remaining" in headers:
            bucket, limit = self._refill_bucket(channel_id, method), int(headers["X-RateLimit-Limit"])
            refills_at = _time() + float(headers["X-RateLimit-Reset-After"])
            # Our own count can be the lower, since it includes the requests that are still on their way.
            our_count = bucket.left + limit - bucket.limit
            if refills_at > bucket.refills_at + IN_TRANSIT:  # Discord has refilled it first, so our count is outdated.
                our_count = limit - sum(taken_at > _time() - IN_TRANSIT for taken_at in bucket.last_turns)
            bucket.left = min(our_count, int(headers["X-RateLimit-Remaining"]))
            bucket.limit, bucket.refills_at = limit, refills_at

    def pause_channel(self, method: str, channel_id: int, seconds: float) -> None:
        """Gives no turn to requests with this HTTP method in this channel for the next `seconds`."""
        bucket = self._refill_bucket(channel_id, method)
        bucket.left, bucket.refills_at = 0, _time() + seconds

    def pause_all(self, seconds: float) -> None:
        """Gives no turn to any request for the next `seconds`, by putting the count of tokens into debt."""
        self._tokens = min(self._refill_tokens(), -seconds * self.rate)

    def forget_idle_channels(self) -> None:
        now = _time()
        self._buckets = {key: bucket for key, bucket in self._buckets.items() if bucket.refills_at > now}

    async def _take_room_in(self, channel_id: int, method: str, priority: Priority) -> None:
        """Waits until the channel's bucket has room for a request, and takes it. Tidying leaves the last to players."""
        while True:
            bucket = self._refill_bucket(channel_id, method)
            kept_for_players = 1 if priority is Priority.TIDYING and bucket.limit > 1 else 0
            if bucket.left > kept_for_players:
                bucket.left -= 1
                bucket.last_turns = [*bucket.last_turns, _time()][-bucket.limit :]
                return
            await asyncio.sleep(min(bucket.refills_at - _time(), POLL))

    def _refill_bucket(self, channel_id: int, method: str) -> _Bucket:
        """Refills a channel's bucket for this HTTP method if that is due, and returns it. Makes one if need be."""
        bucket = self._buckets.setdefault((channel_id, self._bucket_names.get(method, method)), _Bucket())
        if bucket.refills_at <= _time():
            bucket.left, bucket.refills_at = bucket.limit, _time() + 5
        return bucket

    def _free_a_place(self) -> None:
        self._places += 1

    def _refill_tokens(self) -> float:
        """Adds the tokens that have been earned since the last call, up to a burst, and returns how many there are."""
        now = _time()
        self._tokens = min(self._burst, self._tokens + (now - self._counted_at) * self.rate)
        self._counted_at = now
        return self._tokens


def _time() -> float:
    return asyncio.get_running_loop().time()
