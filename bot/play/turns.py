"""Making a move at a table, and all that follows by itself: computers, the next hand, the result."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.games import advice, chance, record
from bot.games.blackjack import Hand
from bot.games.dice import Dice
from bot.games.record import Move
from bot.play import scoring, store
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
    table.game_id, table.seed, table.moves = store.new_id(), chance.new_seed(), []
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
    while automatic := next_automatic(table, table.dice):
        move(table, *automatic)
    if table.dice.over:
        table.phase = "over"
        if not table.dice.void:
            scoring.score(tx, table, now)


def next_automatic(table: Table, game: Dice) -> tuple[int, str, str] | None:
    """The seat, action and maker of a move that waits for nobody."""
    to_move = game.to_move
    for seat in to_move:
        player = table.players[seat]
        if player.computer:
            return seat, advice.move(advice.ADVISERS[player.computer], game, seat), "computer"
        if player.auto:
            return seat, advice.move(advice.auto, game, seat), "auto"
    # Those who are away stand last, which leaves them the whole round to come back in.
    if to_move and all(table.players[seat].away for seat in to_move):
        return to_move[0], "stand", "timeout"
    return None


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


def stand_ends_game(table: Table) -> bool:
    """Whether the game ends if everyone who has yet to choose in this round stands."""
    game = table.dice
    while not game.over and not game.rolled_this_round:
        seat, action, _ = next_automatic(table, game) or (game.to_move[0], "stand", "")
        if action == "roll":
            return False
        game = game._replace(
            seats=tuple(s._replace(move="stand") if n == seat else s for n, s in enumerate(game.seats))
        )
        if not game.yet_to_move:
            return True
    return False
