"""A word goes to the private game that its player last touched, and to no other."""

from contextlib import suppress
from random import Random

import pytest

from bot.boards import transactions
from bot.boards.plan import Edit, Seen
from bot.boards.state import RequestResult, Status
from bot.clicks import Click
from bot.errors import Refused
from bot.tables import moves, store
from bot.tables.request import Via
from tests.croupier import ANN

KINDS = ("blackjack", "daily", "practice", "piles", "piles_practice")
WORDS = ("hit", "stay", "a", "b", "c", "d", "stand", "roll")


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
@pytest.mark.parametrize("seed", range(12))
def test_any_order_of_opening_touching_putting_aside_and_ending(club, seed):
    random, looking_at, played = Random(seed), None, 0
    for _ in range(150):
        tables = {table.id: table for table in club.run(store.private_to, ANN)}
        table = random.choice(list(tables.values())) if tables else None
        what = random.choice(["open", "rules", "hint", "tap", "quit", *["type"] * 5]) if table else "open"
        if what == "open":
            with suppress(Refused):
                looking_at = club.private(ANN, random.choice(KINDS), rounds=2).id
            continue
        if what == "type":
            word = random.choice(WORDS)
            with suppress(Refused):
                assert club.move(ANN, word, guild=None, via=Via.WORD).id == looking_at
                played += 1
            others = [each for each in tables.values() if each.id != looking_at]
            assert [club.draw(each.id).moves for each in others] == [each.moves for each in others]
            continue
        action = random.choice([word for word in WORDS if word in table.game.words]) if what == "tap" else what
        request = club.request(ANN, guild=None, via=Click(action, table.id, table.step))
        use_case = {"rules": moves.visit, "hint": moves.hint, "quit": moves.quit_game}.get(what)
        with suppress(Refused):
            club.shown(club.run(use_case, request) if use_case else club.run(moves.play, request, action))
        looking_at = table.id
    assert played


def test_a_board_that_is_put_aside_has_not_shown_the_move_that_it_hides(club):
    def is_shown_after_a_draw(snapshot):
        def draw(tx):
            edit = Edit(snapshot.board_state.live.message)
            attempt = transactions.begin(tx, snapshot, Seen(), edit, club.now)
            return transactions.finish(tx, attempt, RequestResult(Status.DONE), club.now).snapshot.board_state.asked

        return club.run(draw).step == snapshot.view.step

    club.private(ANN, "piles")
    club.run(moves.play, club.request(ANN), "a")
    assert not is_shown_after_a_draw(club.run(moves.quit_game, club.request(ANN)))
    assert is_shown_after_a_draw(club.run(moves.visit, club.request(ANN), resumes=True))
