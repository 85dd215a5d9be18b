"""A board teaches once, and after that shows more than it says."""

from statistics import median

import pytest

from benchmarks import words
from bot import text
from bot.screen import SmallPrint
from tests.boards.test_screens import board, shown
from tests.croupier import ANN, BOB, CY

on_sqlite = pytest.mark.parametrize("url", ["sqlite:///test.db"])


@on_sqlite
@pytest.mark.parametrize("game", words.GAMES)
def test_a_board_in_mid_game_has_few_words_and_one_line_of_small_print(club, game):
    boards = list(words.boards_in_mid_game(club, game, times=3))
    assert median(len(words.words_on(screen)) for screen in boards) <= (30 if game == "the puzzle" else 17)
    for screen in boards:
        small_print = [
            line for block in screen.blocks if isinstance(block, SmallPrint) for line in block.text.split("\n")
        ]
        assert len(small_print) <= 1


@on_sqlite
def test_dice_teaches_until_everyone_has_made_a_move(club, rig):
    rig([1], [1], [1])
    table = club.game(ANN, BOB, CY)
    for person in (ANN, BOB, CY):
        assert "**Roll** adds a die" in shown(board(table))
        table = club.move(person, "roll")
    assert "adds a die" not in shown(board(table))


def test_the_units_of_a_column_line_up():
    cells = [cell.replace("\u00a0", "_") for cell in text.column(["12½", "9", "½", "100"])]
    assert cells == ["`_12½`", "`__9_`", "`___½`", "`100_`"]
    assert text.column(["7"]) == ["`\u00a07`"]
