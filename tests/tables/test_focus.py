"""A word goes to the private game that its player last touched, and to no other."""

from contextlib import suppress
from random import Random

import pytest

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
        use_case = {"rules": moves.look, "hint": moves.hint, "quit": moves.quit_game}.get(what)
        with suppress(Refused):
            club.shown(club.run(use_case, request) if use_case else club.run(moves.play, request, action))
        if what != "quit" or table.kind == "blackjack":  # Quit plays a sitting's last hand, and puts the others aside.
            looking_at = table.id
    assert played
