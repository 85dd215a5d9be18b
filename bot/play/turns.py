"""Making a move at a table, and all that follows by itself: computers, the result, the next game, the clock."""

from collections.abc import Sequence

from bot.core import chance
from bot.core.moves import By, GameAction, Move, Outcome
from bot.core.view import Finished, Phase
from bot.play import scoring, store
from bot.play.table import Clock, Question, Table
from bot.storage.transaction import Transaction

LONG_WAIT = 600  # Seconds for an idle lobby, and for one person among computers.
MOST_UNASKED = 20_000  # Moves in a row that nobody chose. A game that needs more would never end.


def begin(tx: Transaction, table: Table, now: float) -> None:
    store.must_be_prepared(table.game, table.rules, len(table.players))
    table.phase, table.state = Phase.PLAYING, table.game.start(table.rules, len(table.players))
    _play_on(tx, table, now)
    start_clock(table, now)


def take(tx: Transaction, table: Table, seat: int, action: GameAction, now: float) -> None:
    """A person's own move. Raises `IllegalMove` with the table unchanged."""
    question, others = table.question, [each for each in table.game.to_move(table.state) if each != seat]
    _move(table, seat, action, By.HINT if table.players[seat].hinted else By.PLAYER)
    table.players[seat].away = False
    _play_on(tx, table, now)
    _restart_clock_if_new(table, question, others, now)


def stop_waiting(tx: Transaction, table: Table, now: float) -> None:
    """Makes the moves of those who have just been marked as away, or put on Auto."""
    question, to_move = table.question, table.game.to_move(table.state)
    _play_on(tx, table, now)
    _restart_clock_if_new(table, question, to_move, now)


def start_clock(table: Table, now: float) -> None:
    if not table.private:
        unhurried = table.phase is Phase.LOBBY or len(table.people) == 1
        table.clock = Clock(table.version + 1, LONG_WAIT if unhurried else table.house.round_seconds)
        table.deadline = now + table.clock.seconds


def _restart_clock_if_new(table: Table, question: Question | None, to_move: Sequence[int], now: float) -> None:
    """A new round gets its full time, and so does a seat whose turn has only now come."""
    if table.question != question or not set(table.game.to_move(table.state)) <= set(to_move):
        start_clock(table, now)


def _move(table: Table, seat: int, action: GameAction, by: By) -> None:
    draw = chance.Recorder(table.seed)
    table.state = table.game.play(table.state, seat, action, draw)
    table.moves.append(Move(seat, action, draw.drawn, by))
    table.players[seat].hinted = False


def _play_on(tx: Transaction, table: Table, now: float) -> None:
    """Until a person must decide, or the table closes."""
    table.just_finished = []
    for _ in range(MOST_UNASKED):
        if not table.open:
            return
        if outcome := table.game.outcome(table.state):
            _finish(tx, table, outcome, now)
        elif due := _unasked_move(table):
            _move(table, *due)
        else:
            return
    table.phase = Phase.CANCELLED


def _unasked_move(table: Table) -> tuple[int, GameAction, By] | None:
    game = table.game
    to_move = game.to_move(table.state)
    for seat in to_move:
        if unasked := game.unasked(table.state, seat, table.players[seat]):
            return seat, *unasked
    # Those who are away move last, which leaves them the whole round to come back in.
    if all(table.players[seat].away for seat in to_move):
        return to_move[0], game.on_timeout, By.TIMEOUT
    return None


def _finish(tx: Transaction, table: Table, outcome: Outcome, now: float) -> None:
    if not outcome.void:
        scoring.score(tx, table, outcome, now)
    if table.series:
        table.just_finished.append(Finished(table.number, table.state, table.seed))
        table.series = table.series.after(outcome)
    if table.series and table.series.goes_on(table.number):
        table.number += 1
        table.seed, table.moves = chance.new_seed(), []
        table.state = table.game.start(table.rules, len(table.players))
    else:
        table.phase = Phase.OVER
