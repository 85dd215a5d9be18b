"""Plays a table on from a person's move: the moves that follow unasked, the result, the next game and the clock.

These functions change the `Table` that they are given, and store any results. The caller saves the table.
"""

from collections import Counter
from collections.abc import Sequence

from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import chance
from bot.games.moves import By, GameAction, Move, Outcome
from bot.games.view import LONG_WAIT, Clock, Finished, LastMove, Phase, Player
from bot.tables import limits, scoring, store, unasked
from bot.tables.table import Table


def begin(tx: Transaction, table: Table, now: float) -> None:
    """Begins a table's first game, or the next after a pause, and plays on until a person must choose."""
    _set_up_game(tx, table, now)
    _play_on(tx, table, now, moves_shown=0)
    table.turn = table.version + 1
    start_clock(table, now)


def take(
    tx: Transaction, table: Table, move: tuple[int, GameAction] | None, now: float, timed_out: Sequence[int] = ()
) -> None:
    """Makes a person's move, given as their seat and action, and plays on until a person must choose again.

    An illegal move raises `Refused`, with the table unchanged. With no move, it plays on for those who have just been
    put on Auto, or for the seats that have `timed_out`, which it marks as away.
    """
    if table.phase is not Phase.PLAYING:
        return
    for seat in timed_out:
        table.players[seat].away = True
    round_before, awaited_before, moves_shown = table.round, set(table.awaited), len(table.moves)
    mover = None
    if move:
        mover, action = move
        table.make_move(mover, action, By.HINT if table.players[mover].hinted else By.PLAYER)
        table.players[mover].away = False
    table.just_timed_out = list(timed_out)
    _play_on(tx, table, now, moves_shown)

    awaited = set(table.awaited)
    is_a_new_turn = table.round != round_before or bool(awaited - awaited_before)
    if is_a_new_turn:
        table.turn = table.version + 1
    mover_chooses_again, has_paused_or_closed = mover in awaited, not awaited
    if is_a_new_turn or mover_chooses_again or has_paused_or_closed:  # Each choice gets the full time, as does a pause.
        start_clock(table, now)


def resign(tx: Transaction, table: Table, player: Player, now: float) -> None:
    """Takes a player out of the game in hand and those to come, and plays on.

    Raises `Refused` if they are out already.
    """
    if reason := table.mode.why_out(player):
        raise Refused(reason)
    seat = next((seat for seat, each in enumerate(table.players) if each is player), None)
    was_in_later_games = table.mode.drop(player)
    player.left_at = store.new_id()
    if seat is None and not was_in_later_games:
        raise Refused(Reason.NOT_SEATED)
    if table.phase is Phase.BETWEEN:
        _close_if_nothing_follows(tx, table, now)
    elif seat is None or (was_in_later_games and table.game.is_out(table.state, seat)):
        # They have no move to make in this game, but their going may have decided the match.
        take(tx, table, None, now)
    else:
        take(tx, table, (seat, table.game.on_quit), now)


def cancel_for_removal(tx: Transaction, table: Table, player: Player, now: float) -> None:
    """Cancels the game in hand, from which a player has been removed, and stores nothing of it.

    A table that plays several games pauses, and then deals that one again without them.
    """
    table.mode.drop(player)
    table.phase, table.moves, table.next_seed = Phase.BETWEEN, [], chance.new_seed()
    _close_if_nothing_follows(tx, table, now)
    start_clock(table, now)


def _close_if_nothing_follows(tx: Transaction, table: Table, now: float) -> None:
    """Closes a table that is between games, if someone's going has left it no game to play."""
    if not table.mode.goes_on(table.games_played):
        close(tx, table, Phase.OVER if table.games_played else Phase.CANCELLED, now)


def close(tx: Transaction, table: Table, phase: Phase, now: float) -> None:
    """Closes a table in the way that `phase` names, and lets its mode store what follows from that."""
    table.phase = phase
    table.mode.on_closed(tx, table, now)


def start_clock(table: Table, now: float) -> None:
    """Gives a shared table a fresh clock and deadline, as of its next version. A private table has no clock."""
    if not table.private:
        table.clock = Clock(table.version + 1, _time_allowed(table, now))
        table.deadline = now + table.clock.seconds


def _time_allowed(table: Table, now: float) -> int:
    """Returns the seconds that a shared table allows for what it is waiting for: a start, a pause's end, or a move."""
    if table.phase is Phase.LOBBY:
        return max(1, round(table.starts_at - now)) if table.starts_at else table.options.lobby_seconds
    if table.phase is Phase.BETWEEN:
        return table.game.pause
    keeps_nobody_waiting = people_in(table) == 1 and not table.options.host_controls and not table.starts_at
    return LONG_WAIT if keeps_nobody_waiting else table.options.round_seconds


def people_in(table: Table) -> int:
    """Returns how many people have a seat at a table, not counting computers or those who have dropped out."""
    return sum(not player.computer and not table.mode.why_out(player) for player in table.roster)


def _play_on(tx: Transaction, table: Table, now: float, moves_shown: int) -> None:
    """Makes unasked moves and finishes games, until a person must choose or the table pauses or closes.

    The board has shown the first `moves_shown` of the table's moves. The rest are noted as what just happened.
    """
    # On a slow clock the last game's result stays in sight, since a player may not have looked since.
    table.just_finished = table.just_finished[-1:] if table.options.pings else []
    while table.phase is Phase.PLAYING:
        unasked.make_all(tx, table)
        if not table.private:
            table.latest = _last_moves(table.moves[moves_shown:]) or table.latest
        if outcome := _outcome(table):
            _finish_game(tx, table, outcome, now)
        elif unasked.next_move(table):  # Thousands of moves have not ended the game, so none ever would.
            close(tx, table, Phase.CANCELLED, now)
        else:
            return


def _outcome(table: Table) -> Outcome | None:
    """Returns how the game in play has come out, or None while it is not over.

    A game's own rules cannot tell who chose its moves, so one that is void for want of a person's is made so here.
    """
    game, outcome = table.game, table.game.outcome(table.state)
    if not outcome or not game.needs_a_chosen_move:
        return outcome
    part = table.mode.in_match(table)
    was_played = any(move.by.is_the_player and move.action != game.on_quit for move in table.moves)
    return outcome if was_played or (part and part.playoff) else outcome._replace(void=True)


def _last_moves(moves: list[Move]) -> list[LastMove]:
    """Returns one of these moves for each seat that made any: its last that drew something, or else its last.

    If a person chose the very first, their seat gets that one.
    """
    by_seat = {move.seat: move for move in moves} | {move.seat: move for move in moves if move.draws}
    if moves and moves[0].by.is_the_player:
        by_seat[moves[0].seat] = moves[0]
    times = Counter((move.seat, move.action) for move in moves)
    return [LastMove(move.seat, move.action, move.by, times[move.seat, move.action]) for move in by_seat.values()]


def _finish_game(tx: Transaction, table: Table, outcome: Outcome, now: float) -> None:
    """Stores a game's results. The table then closes, pauses or sets up its next game, as its mode says."""
    if not outcome.void:
        scoring.score(tx, table, outcome, now)
    table.mode.on_game_over(table, outcome)
    if not table.private and table.number == 1 and _was_played_out(table, outcome):
        opener = table.players[table.people[0]]
        limits.LOBBIES.take_back(tx, now, table.guild_id, opener.user_id)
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
    """Says whether a game was a real one: someone who stayed chose a move, and the table's first person stayed."""
    left = {move.seat for move in table.moves if move.action == table.game.on_quit}
    someone_played = any(move.by.is_the_player and move.seat not in left for move in table.moves)
    return someone_played and not outcome.void and table.people[0] not in left


def _set_up_game(tx: Transaction, table: Table, now: float) -> None:
    """Puts a new game on the table, with no move made.

    Each game after the first gets a new seed, and the next number unless it takes the place of a cancelled one.
    """
    if table.phase is Phase.LOBBY:
        store.must_be_prepared(table.game, table.rules, len(table.players))
    else:
        if table.games_played == table.number:
            table.number += 1
        else:
            table.redeals += 1
        table.seed, table.next_seed, table.moves = table.next_seed or chance.new_seed(), None, []
    table.mode.line_up(tx, table, now)
    table.latest, table.just_timed_out = [], []
    table.phase, table.state = Phase.PLAYING, table.game.start(table.rules, len(table.players))
