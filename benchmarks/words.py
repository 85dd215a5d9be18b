"""How many words each game's board has in mid-game.

    .venv/bin/python -m benchmarks.words

A word is a run of letters outside the buttons. Names, numbers, times, dice, cards and emoji are none. A board is in
mid-game once everyone whom it waits for has made a move in the game in hand, or in an earlier hand of blackjack.
"""

import re
import tempfile
from itertools import count
from random import Random
from statistics import median
from unittest.mock import patch

from bot.boards.screens import board
from bot.clicks import Click
from bot.db.connection import make_engine
from bot.db.migrate import migrate
from bot.games import chance
from bot.games.piles import odds
from bot.i18n import ENGLISH
from bot.matches.match import Match
from bot.screen import Row
from tests.croupier import ANN, BOB, CY, DEE, Croupier

NOT_WORDS = re.compile("\x02.*?\x03|<[^>]*>|🤖Computer|\\d+ (?:s|min|h)\\b|\\b[A-D]\\b")
GAMES = {
    "dice": lambda club: club.game(ANN, BOB, CY, computers=1),
    "a match of dice": lambda club: club.match(ANN, BOB, CY, DEE, games=3),
    "Piles together": lambda club: club.game(ANN, BOB, CY, kind="piles_together", mode=Match.of(2)),
    "solo dice": lambda club: club.private(ANN, "solo"),
    "blackjack": lambda club: club.private(ANN, rounds=10),
    "Piles": lambda club: club.private(ANN, "piles"),
    "the puzzle": lambda club: club.private(ANN, "daily"),
}


def words_on(screen):
    shown = "\n".join(getattr(block, "text", "") for block in screen.blocks if not isinstance(block, Row))
    return re.findall(r"[A-Za-z][A-Za-z'-]*", NOT_WORDS.sub(" ", shown))


def choose(table, seat):
    state = table.state
    if table.kind.startswith("piles"):
        return odds.best_move(state if table.private else state.runs[seat])
    if table.kind in ("dice", "solo"):
        return "roll" if state.totals[seat] < 18 else "stand"
    return "hit" if getattr(state, "hand", state).total < 17 else "stay"


def boards_in_mid_game(club, name, times):
    """Plays a game so many times, a day apart and with the same draws on every run, and yields its boards."""
    random, seeds = Random(1), (chance.seed_hash(f"{name} {number}")[:32] for number in count())
    with patch.object(chance, "new_seed", lambda: next(seeds)):
        for _ in range(times):
            club.now += 86_400
            table = GAMES[name](club)
            while table.open:
                if table.phase != "playing":
                    table = club.again(ANN, table) if table.private else club.wait(table, 10)
                    continue
                moved = {move.seat for move in table.moves if move.by.is_the_player}
                is_a_later_hand = table.kind == "blackjack" and table.number > 1
                if moved >= set(table.awaited) or is_a_later_hand:
                    yield board(table.view(), ENGLISH, typing=True)
                seat = random.choice(table.awaited)
                action = choose(table, seat)
                table = club.move(table.players[seat].user_id, action, via=Click(action, table.id, table.step))


if __name__ == "__main__":
    print("| game | boards | median words | most |\n|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        migrate(engine := make_engine(f"sqlite:///{folder}/words.db"))
        with Croupier(engine) as club:
            for name in GAMES:
                counts = [len(words_on(screen)) for screen in boards_in_mid_game(club, name, times=30)]
                print(f"| {name} | {len(counts)} | {median(counts):.0f} | {max(counts)} |")
