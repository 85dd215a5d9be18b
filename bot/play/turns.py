"""Making a move at a table, and all that follows by itself: computers, the result, the next game, the clock."""

from collections.abc import Sequence

from bot.core import chance
from bot.core.moves import By, GameAction, Move, Outcome
from bot.core.refusals import IllegalMove, Refusal
from bot.core.view import LONG_WAIT, Finished, Phase, Player
from bot.play import days, matches, scoring, store
from bot.play.table import Clock, Question, Table
from bot.storage.transaction import Transaction

PAUSE = 5  # Seconds for which a result stays up before a match's next game.
MOST_UNASKED = 20_000  # Moves in a row that nobody chose. A game that needs more would never end.


def begin(tx: Transaction, table: Table, now: float) -> None:
    store.must_be_prepared(table.game, table.rules, len(table.players))
    if table.match:
        matches.give_seats(table, table.match)
    _set_up_game(table)
    _play_on(tx, table, now)
    start_clock(table, now)


def end_pause(tx: Transaction, table: Table, now: float) -> None:
    _set_up_next_game(table)
    _play_on(tx, table, now)
    start_clock(table, now)


def take(tx: Transaction, table: Table, seat: int, action: GameAction, now: float) -> None:
    """A person's own move. Raises `IllegalMove` with the table unchanged."""
    question, others = table.question, [each for each in table.game.to_move(table.state) if each != seat]
    _move(table, seat, action, By.HINT if table.players[seat].hinted else By.PLAYER)
    table.players[seat].away = False
    _play_on(tx, table, now)
    _restart_clock_if_new(table, question, others, now)


def resign(tx: Transaction, table: Table, player: Player, now: float) -> None:
    """Takes someone out of the game in hand, and out of its match. Raises `IllegalMove` if they are out already."""
    seat = next((seat for seat, each in enumerate(table.players) if each is player), None)
    if not table.match or player.match_seat is None:
        if seat is None:
            raise IllegalMove(Refusal.NOT_SEATED)
        return take(tx, table, seat, table.game.on_quit, now)
    if player.match_seat in table.match.out:
        raise IllegalMove(Refusal.OUT_OF_MATCH)
    table.series = match = table.match.without(player.match_seat)
    if table.phase is Phase.BETWEEN:
        if not match.goes_on(table.number):
            _close(tx, table, now)
    elif seat is None or table.game.is_out(table.state, seat):
        stop_waiting(tx, table, now)
    else:
        take(tx, table, seat, table.game.on_quit, now)


def stop_waiting(tx: Transaction, table: Table, now: float) -> None:
    """Makes the moves of those who have just been marked as away, or put on Auto."""
    if table.phase is Phase.PLAYING:
        question, to_move = table.question, table.game.to_move(table.state)
        _play_on(tx, table, now)
        _restart_clock_if_new(table, question, to_move, now)


def start_clock(table: Table, now: float) -> None:
    if not table.private:
        table.clock = Clock(table.version + 1, _time_allowed(table))
        table.deadline = now + table.clock.seconds


def _time_allowed(table: Table) -> int:
    if table.phase is Phase.LOBBY:
        return table.house.lobby_seconds
    if table.phase is Phase.BETWEEN:
        return PAUSE
    alone = len(table.match.people - table.match.out if table.match else table.people) == 1
    return LONG_WAIT if alone and not table.house.host_controls else table.house.round_seconds


def _restart_clock_if_new(table: Table, question: Question | None, to_move: Sequence[int], now: float) -> None:
    """A new round gets its full time, and so do a pause and a seat whose turn has only now come."""
    new_turn = not set(table.game.to_move(table.state)) <= set(to_move)
    if table.question != question or table.phase is Phase.BETWEEN or new_turn:
        start_clock(table, now)


def _move(table: Table, seat: int, action: GameAction, by: By) -> None:
    draw = chance.Recorder(table.seed)
    table.state = table.game.play(table.state, seat, action, draw)
    table.moves.append(Move(seat, action, draw.drawn, by))
    table.players[seat].hinted = False


def _play_on(tx: Transaction, table: Table, now: float) -> None:
    """Until a person must decide, or the table pauses or closes."""
    table.just_finished = []
    for _ in range(MOST_UNASKED):
        if table.phase is not Phase.PLAYING:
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
    if table.match and len(table.match.remaining) < 2:  # The last seat in a match takes it at once.
        return to_move[0], game.on_timeout, By.AUTO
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
    if table.match:
        matches.note_absences(table, table.match)

    if not table.series or not table.series.goes_on(table.number):
        _close(tx, table, now)
    elif table.series.pauses:  # The next game's hash is shown during the pause, before any of its draws.
        table.phase, table.moves, table.next_seed = Phase.BETWEEN, [], chance.new_seed()
        if days.has_lapsed(table, now):
            _close(tx, table, now)
    else:
        _set_up_next_game(table)


def _close(tx: Transaction, table: Table, now: float) -> None:
    table.phase = Phase.OVER
    if table.day:
        days.close(table, now)
    if table.match:
        matches.settle(tx, table, table.match, now)


def _set_up_next_game(table: Table) -> None:
    table.number += 1
    table.seed, table.next_seed, table.moves = table.next_seed or chance.new_seed(), None, []
    _set_up_game(table)


def _set_up_game(table: Table) -> None:
    if table.match:
        matches.line_up(table, table.match)
    table.phase, table.state = Phase.PLAYING, table.game.start(table.rules, len(table.players))
