"""Making a move at a table, and all that follows by itself: computers, the result, the next game, the clock."""

from functools import partial

import msgspec

from bot.db import slow
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import chance
from bot.games.moves import By, GameAction, Move, Outcome
from bot.games.view import LONG_WAIT, Clock, Finished, LastMove, Phase, Player
from bot.tables import limits, scoring, store
from bot.tables.table import Table

PAUSE = 5  # Seconds for which a result stays up before the next game.
MOST_UNASKED = 20_000  # Moves in a row that nobody chose. A game that needs more would never end.


def begin(tx: Transaction, table: Table, now: float) -> None:
    """The first game, or the next one after a pause."""
    _set_up_game(tx, table, now)
    _play_on(tx, table, now, told=0)
    table.turn = table.version + 1
    start_clock(table, now)


def take(tx: Transaction, table: Table, move: tuple[int, GameAction] | None, now: float) -> None:
    """A person's own move, which may raise `Refused` with the table unchanged, and then all that need no asking.

    With no move, it plays on for those who have just been marked as away, or put on Auto.
    """
    if table.phase is not Phase.PLAYING:
        return
    before, could_move, mover = table.round, set(table.awaited), None
    told = len(table.moves)
    if move:
        mover, action = move
        _move(table, mover, action, By.HINT if table.players[mover].hinted else By.PLAYER)
        table.players[mover].away = False
    _play_on(tx, table, now, told)
    can_move = set(table.awaited)
    is_new_turn = table.round != before or not can_move <= could_move
    if is_new_turn:
        table.turn = table.version + 1
    if is_new_turn or mover in can_move or not can_move:  # Each choice gets the full time, and so does a pause.
        start_clock(table, now)


def resign(tx: Transaction, table: Table, player: Player, now: float) -> None:
    """Takes someone out of the game in hand, and those to come. Raises `Refused` if they are out already."""
    if reason := table.mode.why_out(player):
        raise Refused(reason)
    seat = next((seat for seat, each in enumerate(table.players) if each is player), None)
    was_dropped, player.left_at = table.mode.drop(player), store.new_id()
    if seat is None and not was_dropped:
        raise Refused(Reason.NOT_SEATED)
    if table.phase is Phase.BETWEEN:
        if not table.mode.goes_on(table.number):
            close(tx, table, Phase.OVER, now)
    elif seat is None or (was_dropped and table.game.is_out(table.state, seat)):
        take(tx, table, None, now)
    else:
        take(tx, table, (seat, table.game.on_quit), now)


def close(tx: Transaction, table: Table, phase: Phase, now: float) -> None:
    table.phase = phase
    table.mode.closed(tx, table, now)


def start_clock(table: Table, now: float) -> None:
    if not table.private:
        table.clock = Clock(table.version + 1, _time_allowed(table, now))
        table.deadline = now + table.clock.seconds


def _time_allowed(table: Table, now: float) -> int:
    if table.phase is Phase.LOBBY:
        return max(1, round(table.starts_at - now)) if table.starts_at else table.options.lobby_seconds
    if table.phase is Phase.BETWEEN:
        return PAUSE
    return LONG_WAIT if people_in(table) == 1 and not table.options.host_controls else table.options.round_seconds


def people_in(table: Table) -> int:
    """Without those who have dropped out."""
    return sum(not player.computer and not table.mode.why_out(player) for player in table.roster)


def _move(table: Table, seat: int, action: GameAction, by: By) -> None:
    draw = chance.Recorder(table.seed)
    table.state = table.game.play(table.state, seat, action, draw)
    table.moves.append(Move(seat, action, draw.drawn, by, table.players[seat].removed))
    _note(table.players[seat], by)


def _note(player: Player, by: By) -> None:
    """Of a move that has been made for their seat."""
    player.hinted = False
    player.chose = by in (By.PLAYER, By.HINT) or (player.chose and by is By.AUTO and not player.auto)


def _play_on(tx: Transaction, table: Table, now: float, told: int) -> None:
    """Until a person must decide, or the table pauses or closes. `told` is how many of its moves are no news."""
    table.just_finished = table.just_finished[-1:] if table.options.pings else []  # On a slow clock, it stays in sight.
    while table.phase is Phase.PLAYING:
        if not _make_unasked_moves(table, slow.QUICK // len(table.players)):
            position = msgspec.json.encode((table.seed, table.state, table.moves, table.players, table.mode))
            table.state, moves = slow.result_of(partial(_played_on, table), hash(position))
            for move in moves[len(table.moves) :]:
                table.moves.append(move)
                _note(table.players[move.seat], move.by)
        if not table.private:
            table.latest = _last_moves(table.moves[told:]) or table.latest
        if outcome := table.game.outcome(table.state):
            _finish(tx, table, outcome, now)
        elif _unasked_move(table):  # It would never end.
            close(tx, table, Phase.CANCELLED, now)
        else:
            return


def _last_moves(moves: list[Move]) -> list[LastMove]:
    """Each seat's last move, or the first of all if a person chose that."""
    chosen = [move for move in moves[:1] if move.by in (By.PLAYER, By.HINT)]
    return list({move.seat: LastMove(move.seat, move.action, move.by) for move in moves + chosen}.values())


def _make_unasked_moves(table: Table, most: int) -> bool:
    """Returns whether that was all of them."""
    for _ in range(most):
        if not (due := _unasked_move(table)):
            return True
        _move(table, *due)
    return False


def _played_on(table: Table) -> tuple[object, list[Move]]:
    _make_unasked_moves(table, MOST_UNASKED)
    return table.state, table.moves


def _unasked_move(table: Table) -> tuple[int, GameAction, By] | None:
    game = table.game
    if not (to_move := game.to_move(table.state)):
        return None
    for seat in to_move:
        if unasked := game.unasked_move(table.state, seat, table.players[seat]):
            return seat, *unasked
    if table.mode.is_decided():
        return to_move[0], game.on_timeout, By.AUTO
    # Those who are not waited for move last, which leaves them the whole round to choose in.
    if all(table.players[seat].away or table.holds(seat) for seat in to_move):
        return to_move[0], game.on_timeout, By.AUTO if table.holds(to_move[0]) else By.TIMEOUT
    return None


def _finish(tx: Transaction, table: Table, outcome: Outcome, now: float) -> None:
    if not outcome.void:
        scoring.score(tx, table, outcome, now)
    table.mode.game_over(table, outcome)
    if not table.private and table.number == 1 and _was_played_out(table, outcome):
        limits.LOBBIES.take_back(tx, now, table.guild_id, table.players[table.people[0]].user_id)
    if not table.is_one_game:
        table.just_finished.append(Finished(table.number, table.state, table.seed))
    if not table.mode.goes_on(table.number):
        close(tx, table, Phase.OVER, now)
    elif table.mode.pauses:  # The next game's hash is shown during the pause, before any of its draws.
        table.phase, table.moves, table.next_seed = Phase.BETWEEN, [], chance.new_seed()
        if table.mode.why_lapsed(table, now):
            close(tx, table, Phase.OVER, now)
    else:
        _set_up_game(tx, table, now)


def _was_played_out(table: Table, outcome: Outcome) -> bool:
    """Someone chose a move, and the first person at the table did not leave."""
    quits = {move.seat for move in table.moves if move.action == table.game.on_quit}
    is_chosen = any(move.by in (By.PLAYER, By.HINT) and move.seat not in quits for move in table.moves)
    return is_chosen and not outcome.void and table.people[0] not in quits


def _set_up_game(tx: Transaction, table: Table, now: float) -> None:
    if table.phase is Phase.LOBBY:
        store.must_be_prepared(table.game, table.rules, len(table.players))
    else:
        table.number += 1
        table.seed, table.next_seed, table.moves = table.next_seed or chance.new_seed(), None, []
    table.mode.line_up(tx, table, now)
    table.latest = []
    table.phase, table.state = Phase.PLAYING, table.game.start(table.rules, len(table.players))
