"""Making a move at a table, and all that follows by itself: computers, the next hand, the result."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.games import chance, record
from bot.games.blackjack import Hand
from bot.games.record import Move
from bot.play import automatic, scoring
from bot.play.table import LONG_WAIT, PastHand, Table
from bot.storage.transaction import Transaction


def move(table: Table, seat: int, action: str, by: str = "player") -> None:
    """Raises `IllegalMove` with the table unchanged."""
    assert table.game
    table.game, draws = record.play(table.game, seat, action, chance.seeded(table.seed))
    player = table.players[seat]
    table.moves.append(Move(seat, action, draws, "hint" if player.hinted and by == "player" else by))
    player.hinted = False


def deal(table: Table) -> None:
    table.seed, table.moves = chance.new_seed(), []
    table.game = Hand(table.house.dealer_stands)
    table.hand_number += 1
    move(table, 0, "deal", "dealer")


def carry_on(tx: Transaction, table: Table, now: float) -> None:
    """Play on until a person must decide, or it is over."""
    if table.kind == "blackjack":
        table.past = []
        while table.hand.over and table.open:
            scoring.score(tx, table, now)
            table.past.append(PastHand(table.hand_number, table.hand, table.seed))
            table.hands_won += table.hand.won
            if table.hand_number < table.rounds:
                deal(table)
            else:
                table.phase = "over"
        return
    while due := automatic.next_move(table, table.dice):
        move(table, *due)
    if table.dice.over:
        table.phase = "over"
        if not table.dice.void:
            scoring.score(tx, table, now)


@contextmanager
def playing(tx: Transaction, table: Table, now: float) -> Iterator[None]:
    """Wraps people's moves: afterwards the game carries on, and a new round or turn gets a new clock."""
    before = _turn(table)
    yield
    carry_on(tx, table, now)
    if _turn(table) != before:
        start_clock(table, now)


def _turn(table: Table) -> tuple[int, list[int]]:
    return table.scene, table.dice.to_move if table.house.order == "seats" and not table.private else []


def start_clock(table: Table, now: float) -> None:
    if not table.private:
        unhurried = table.phase == "lobby" or len(table.people) == 1
        table.deadline = now + (LONG_WAIT if unhurried else table.house.round_seconds)
