"""Once faults stop, there is exactly one live board, it shows the stored state, and no more requests are made."""

import pytest

from bot.boards import state
from tests.model.run import findings

# A fault can show in as few as 5 of 1,000, so `.ci/run` also tries 2,000 with `python -m tests.model`.
ORDERINGS = 300


@pytest.mark.parametrize("first", range(0, ORDERINGS, 100))
def test_boards_come_right_in_any_ordering(first):
    assert [finding for seed in range(first, first + 100) for finding in findings(seed)] == []


def test_it_finds_a_stale_board_that_is_taken_for_current(monkeypatch):
    """The fault is put back: a board that turns up in a search is believed to show what the last one did."""

    def credulous(board_state, message, shows=None, found=state._found):
        found(board_state, message, shows or (board_state.live and board_state.live.shows))

    monkeypatch.setattr(state, "_found", credulous)
    assert any("does not show the stored state" in finding for seed in range(1000) for finding in findings(seed))
