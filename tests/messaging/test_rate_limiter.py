"""Pacing, on a clock that is only pretended."""

import asyncio
import itertools

import pytest

from bot.messaging.rate_limiter import Priority, RateLimiter, share_of
from tests.model.world import VirtualLoop


def times_of(*crowds, share=1.0, channel=None):
    """When each request of each crowd gets its turn. A crowd is a priority, a number and the time it arrives."""

    async def run():
        limiter, loop = RateLimiter(share), asyncio.get_running_loop()

        async def one(priority, arrival):
            await asyncio.sleep(arrival + 1)
            await limiter.wait_for_turn("PATCH", channel, priority)
            return loop.time() - 1

        each = [asyncio.gather(*(one(priority, at) for _ in range(number))) for priority, number, at in crowds]
        return await asyncio.gather(*each)

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        return runner.run(run())


def most_in_a_second(times):
    return max(sum(start <= time <= start + 1 for time in times) for start in times)


def test_moves_come_before_deadlines_and_those_before_tidying():
    tidying, deadlines, moves = times_of((Priority.TIDYING, 300, 0), (Priority.DEADLINE, 100, 1), (Priority.MOVE, 3, 2))
    assert max(moves) < 2.05 and max(deadlines) < 3.6 and not [time for time in tidying if 1.1 < time < 3.3]
    assert 40 <= most_in_a_second(tidying + deadlines + moves) < 50


@pytest.mark.parametrize("processes", [[[0], [1]], [[0, 1, 2], [3], [4, 5], [6, 7]]])
def test_processes_share_the_allowance(processes):
    shares = [share_of(shards, sum(map(len, processes))) for shards in processes]
    times = [time for share in shares for time in times_of((Priority.MOVE, 100, 0), share=share)[0]]
    assert sum(shares) == pytest.approx(1) and 40 <= most_in_a_second(times) <= 50


def test_a_channel_gets_five_requests_in_five_seconds_until_discord_says_otherwise():
    [times] = times_of((Priority.MOVE, 7, 0), channel=1)
    assert [round(time) for time in sorted(times)] == [0] * 5 + [5] * 2


def test_a_pause_for_the_whole_bot_holds_every_request():
    async def run():
        limiter, loop = RateLimiter(1), asyncio.get_running_loop()
        await asyncio.sleep(10)
        limiter.pause_all(7)
        await limiter.wait_for_turn("PATCH", 1, Priority.MOVE)
        return loop.time() - 10

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        assert 7 <= runner.run(run()) < 7.1


def test_requests_that_are_held_up_on_the_way_do_not_arrive_too_many_at_once():
    async def run():
        limiter, loop = RateLimiter(1), asyncio.get_running_loop()

        async def arrival():
            await limiter.wait_for_turn("POST", None, Priority.MOVE)
            with limiter.under_way():
                await asyncio.sleep(2.8 - loop.time() if 2 < loop.time() < 2.8 else 0.01)
                return loop.time()

        return await asyncio.gather(*(arrival() for _ in range(300)))

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        arrivals = runner.run(run())
    assert most_in_a_second(arrivals) <= 50 and max(arrivals) < 8


def test_a_bot_that_is_granted_more_uses_it():
    assert RateLimiter(1, per_second=500).rate == pytest.approx(10 * RateLimiter(1).rate)


def test_what_can_wait_never_keeps_an_urgent_request_waiting_for_over_a_second():
    async def run(urgent_at):
        limiter, loop, spared = RateLimiter(1), asyncio.get_running_loop(), []

        async def as_often_as_can_be_spared():
            while True:
                await asyncio.sleep(limiter.seconds_until_spare("PATCH", 1, one_every=1) + 0.001)
                if not limiter.seconds_until_spare("PATCH", 1, one_every=1):
                    await limiter.wait_for_turn("PATCH", 1, Priority.MOVE)
                    spared.append(loop.time())

        filling = asyncio.create_task(as_often_as_can_be_spared())
        await asyncio.sleep(urgent_at)
        await limiter.wait_for_turn("PATCH", 1, Priority.MOVE)
        filling.cancel()
        return loop.time() - urgent_at, len(spared)

    for tenths in range(50, 100, 3):
        with asyncio.Runner(loop_factory=VirtualLoop) as runner:
            waited, spared = runner.run(run(tenths / 10))
        assert waited <= 1.01 and spared >= tenths // 10


def test_a_turn_that_is_given_back_is_there_for_the_next_request():
    async def run():
        limiter, loop = RateLimiter(1), asyncio.get_running_loop()
        for is_used in [False] * 8 + [True] * 5:
            await limiter.wait_for_turn("PATCH", 1, Priority.MOVE)
            if not is_used:
                limiter.give_turn_back("PATCH", 1)
        five_at = loop.time()
        await limiter.wait_for_turn("PATCH", 1, Priority.MOVE)
        return round(five_at), round(loop.time())

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        assert runner.run(run()) == (0, 5)


@pytest.mark.parametrize(("on_their_way", "at_once"), [(1, 4), (3, 2)])
def test_a_request_that_lands_in_discords_next_window_does_not_use_that_window_up(on_their_way, at_once):
    """The last turns of our window are taken at 4.9 s. By Discord's clock, they open the next."""

    async def run():
        limiter, loop = RateLimiter(1), asyncio.get_running_loop()
        for number in range(5):
            await asyncio.sleep(4.9 - loop.time() if number == 5 - on_their_way else 0)
            await limiter.wait_for_turn("PATCH", 1, Priority.MOVE)
        headers = {"X-RateLimit-Limit": "5", "X-RateLimit-Remaining": "4", "X-RateLimit-Reset-After": "5"}
        limiter.learn("PATCH", 1, headers)
        for turns in itertools.count():
            await limiter.wait_for_turn("PATCH", 1, Priority.MOVE)
            if loop.time() > 6:
                return turns

    with asyncio.Runner(loop_factory=VirtualLoop) as runner:
        assert runner.run(run()) == at_once
