"""At quick pace, people choose before computers take risks, and no risk is taken unseen."""

from random import Random

import pytest

from bot.games import art, chance
from bot.games.dice.rules import SIDES
from bot.matches.match import Match
from bot.tables.table import OneGame
from tests.boards.test_screens import board, shown
from tests.croupier import ANN, BOB

pytestmark = pytest.mark.parametrize("url", ["sqlite:///test.db"])


def risky_dice(table, seat):
    dice = table.state.seats[seat].dice
    return [die for number, die in enumerate(dice) if sum(dice[:number]) + SIDES > 21]


def test_a_computer_takes_no_risk_until_everyone_has_chosen(club, rig):
    rig([6, 6, 3, 4], [6, 6, 4, 6], [6, 6, 3, 5])
    table = club.game(ANN, BOB, computers=1, pace="quick")
    assert (table.state.totals, table.awaited) == ([19, 16, 20], [0, 2])
    assert club.move(ANN, "stand").state.totals == [19, 16, 20]
    assert club.move(BOB, "stand").state.statuses == "LLW"


def test_the_first_board_does_not_call_a_computers_risk_safe(club, rig):
    """In seat order a computer may have to go first."""
    rig([6, 6, 3, 6], [6, 6, 5, 4], [6, 6, 4])
    table = club.game(ANN, BOB, computers=1, pace="quick", order="seats")
    assert "Computer 1 rolled `4`, making 21." in shown(board(table))


@pytest.mark.parametrize("mode", [OneGame, lambda: Match.of(1)], ids=["game", "match"])
@pytest.mark.parametrize("computers", [1, 3, 6])
def test_the_player_always_has_a_move_and_sees_every_risky_roll(club, monkeypatch, mode, computers):
    random = Random(computers)
    monkeypatch.setattr(chance, "new_seed", lambda: random.randbytes(16).hex())
    for _ in range(35):
        club.now += 600
        table = club.game(ANN, computers=computers, pace="quick", mode=mode())
        assert table.awaited == [0] or table.state.totals[0] == 21
        seen = [0] * len(table.players)
        while True:
            text = shown(board(table))
            for seat in range(1, len(table.players)):
                new, seen[seat] = risky_dice(table, seat)[seen[seat] :], len(risky_dice(table, seat))
                assert not new or f"Computer {seat} rolled {art.draw(art.dice(new), {})}" in text
            if table.phase != "playing":
                break
            table = club.move(ANN, random.choice(["roll", "stand", "stand"]))
        if table.open:
            club.seat(BOB, "cancel", moderator=True)
