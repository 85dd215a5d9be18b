import pytest

from bot.boards.clock import Restart, ShardState


@pytest.mark.parametrize(("gap", "restart"), [(0.2, Restart.NONE), (6, Restart.NONE), (11, Restart.QUIET)])
def test_a_short_gap_holds_deadlines_for_as_long_again_and_a_long_one_restarts_clocks(gap, restart):
    shard = ShardState(connected=True)
    shard.begin_gap(100)
    assert not shard.may_time_out(100 + gap)
    shard.end_gap(100 + gap, next_table_id=7)
    assert shard.restart is restart and not shard.may_time_out(100 + 2 * gap)
    assert shard.may_time_out(101 + 2 * gap) == (restart is Restart.NONE)
