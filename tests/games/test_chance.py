from collections import Counter

import pytest

from bot.games import chance


@pytest.mark.parametrize(("sides", "critical"), [(6, 20.52), (11, 29.59)])  # Chi-square at p = 0.001.
def test_600_000_draws_are_uniform(sides, critical):
    counts = Counter(chance.draw(f"seed {n // 100}", n % 5, n % 100 // 5, sides) for n in range(600_000))
    even = 600_000 / sides
    assert sorted(counts) == list(range(1, sides + 1))
    assert sum((count - even) ** 2 / even for count in counts.values()) < critical
