"""Holds the use cases of a player at a game: move, quit, try again, switch Auto, or ask for a hint or the board."""

from collections.abc import Iterator
from contextlib import contextmanager

from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.moves import By
from bot.games.view import Phase, Player
from bot.tables import finding, focus, lobby, queries, store, turns
from bot.tables.board_state import Snapshot
from bot.tables.refusals import RefusedAtTable
from bot.tables.request import Request, Via
from bot.tables.table import Table

LONGEST_OVERTAKING = 60  # Seconds. A board that is dated further ahead of a request was dated by a wrong clock.


def play(tx: Transaction, request: Request, word: str) -> Snapshot:
    """Makes a person's move and saves their table, or raises `Refused`.

    `word` is what was typed, or the name of the button or the command. The table's game says which move that is.
    Even a refused move shows that the player is there, so it saves that they are no longer away.
    """
    table = finding.table_for(tx, request, word)
    _close_and_refuse_if_lapsed(tx, table, request.now)
    seat = finding.seat_at(tx, table, request)
    if table.put_aside and not request.click:  # Its board shows nothing to choose by.
        raise store.refusal(tx, table, Reason.PUT_ASIDE)
    if _was_sent_unseen(tx, table, request):  # The event is not claimed, so it may be tried again.
        raise RefusedAtTable(Reason.UNSEEN, _mark_as_present(tx, table, seat, request.now))
    store.claim_event(tx, request)
    with _refusing_at(tx, request, table, seat):
        _must_be_in_play(table, word)
        if request.is_for_another_step(table.step):
            raise Refused(Reason.OLD_BUTTON)
        if word not in table.game.words:
            raise Refused(Reason.WRONG_GAME)
        turns.take(tx, table, (seat, table.game.words[word]), request.now)
    if table.private:
        return focus.save_private(tx, table, request)
    return store.save(tx, table, request.now)


def ask_to_leave(tx: Transaction, request: Request) -> Snapshot:
    """Returns the table of someone who has tapped Leave and is yet to confirm. Refuses them if they cannot leave it."""
    table = _find_and_touch(tx, request)
    player = _seated_player(tx, table, request)
    if not table.open:
        raise store.refusal(tx, table, Reason.GAME_OVER)
    if table.state is not None and not player.is_late and not table.mode.is_playing(table, player):
        raise store.refusal(tx, table, table.mode.why_out(player) or Reason.ALREADY_OUT)
    return visit(tx, request)


def quit_game(tx: Transaction, request: Request) -> Snapshot:
    """Takes a person out of their game, and saves its table.

    A private table with a mode of its own decides what that means, and one with a slot is only put aside.
    """
    table = finding.table_for(tx, request)
    _close_and_refuse_if_lapsed(tx, table, request.now)
    player = _seated_player(tx, table, request)
    store.claim_event(tx, request)
    if not table.open:
        raise store.refusal(tx, table, Reason.GAME_OVER)
    if table.private and not table.is_one_game:
        table.mode.on_quit()
    else:
        lobby.leave_or_refuse(tx, table, player, request.now)
    if table.private:
        return focus.save_private(tx, table, request, put_aside=bool(table.slot))
    return store.save(tx, table, request.now)


def try_again(tx: Transaction, request: Request) -> Snapshot:
    """Begins the next game at a private table that is pausing, which has no clock to do that, and saves it."""
    table = _find_and_touch(tx, request)
    finding.seat_at(tx, table, request)
    store.claim_event(tx, request)
    is_pausing = table.private and table.phase is Phase.BETWEEN
    if not is_pausing or request.is_for_another_step(table.step):
        raise store.refusal(tx, table, Reason.OLD_BUTTON)
    turns.begin(tx, table, request.now)
    return focus.save_private(tx, table, request)


def switch_auto(tx: Transaction, request: Request) -> Snapshot:
    """Turns Auto on or off for a person, makes any moves that follow, and saves the table.

    The button's id says who was on Auto when it was drawn. This sets the opposite, so a double click switches once.
    """
    assert request.click
    table = _find_and_touch(tx, request)
    seat = finding.seat_at(tx, table, request)
    store.claim_event(tx, request)
    with _refusing_at(tx, request, table, seat):
        if not table.game.has_auto:
            raise Refused(Reason.WRONG_GAME)
        if not finding.is_playing_at(table, request.user_id):
            _must_be_in_play(table)
            raise Refused(Reason.ALREADY_OUT)
    was_on = bool(request.click.number & 2**seat)
    table.players[seat].auto = not was_on
    table.players[seat].away = False
    turns.take(tx, table, None, request.now)
    return store.save(tx, table, request.now)


def hint(tx: Transaction, request: Request) -> Snapshot:
    """Marks a person's next move as hinted, and returns their table to advise on.

    A private table is saved as its next version, whose board has the hint on it. Refuses them if they may have none.
    """
    table = _find_and_touch(tx, request)
    seat = finding.seat_at(tx, table, request)
    with _refusing_at(tx, request, table, seat):
        _must_be_in_play(table)
        if reason := table.game.coach.no_hints:
            raise Refused(reason)
        if not table.options.hints:
            raise Refused(Reason.NO_HINTS)
        if seat not in table.game.to_move(table.state):
            raise Refused(table.objection_to(seat, table.game.on_timeout) or Reason.NOT_YOUR_TURN)
    table.players[seat].hinted = True
    if table.private:
        return focus.save_private(tx, table, request)
    store.save_quietly(tx, table)
    return _mark_as_present(tx, table, seat, request.now)


def visit(tx: Transaction, request: Request, *, resumes: bool = False) -> Snapshot:
    """Returns the table that a person wants to see, and notes that they are there.

    So they are no longer away, and a private table takes their language. With `resumes`, one that was put aside is
    taken up again.
    """
    table = _find_and_touch(tx, request)
    seat = table.seat_of(request.user_id)
    if seat is None and table.private:
        raise Refused(Reason.NOT_SEATED)
    if seat is None:
        return store.snapshot(tx, table)
    is_taken_up, has_aged = table.put_aside and resumes, table.mode.note_the_time(request.now)
    if table.private and (is_taken_up or has_aged or table.language != request.language):
        return focus.save_private(tx, table, request, put_aside=table.put_aside and not resumes)
    return _mark_as_present(tx, table, seat, request.now)


def _find_and_touch(tx: Transaction, request: Request) -> Table:
    """Returns the table that a request is for, and refuses the request if that table has lapsed.

    A click on the person's private table also saves it as the one that their next typed word is meant for.
    """
    table = finding.table_for(tx, request)
    _close_and_refuse_if_lapsed(tx, table, request.now)
    if request.click:
        focus.touch(tx, request, table)
    return table


def _close_and_refuse_if_lapsed(tx: Transaction, table: Table, now: float) -> None:
    """Closes and saves a table that is too old to be played, such as last week's puzzle, and then raises `Refused`."""
    if reason := table.mode.why_lapsed(table, now):
        turns.close(tx, table, Phase.OVER, now)
        raise RefusedAtTable(reason, store.save(tx, table, now))


def _seated_player(tx: Transaction, table: Table, request: Request) -> Player:
    """Returns the table's entry for the person, who may be sitting a game out or waiting for the next.

    Raises `Refused` if they have no seat, and none to come.
    """
    player = table.person(request.user_id)
    if not player or not (table.has_seated(player) or player.is_late):
        raise store.refusal(tx, table, Reason.NOT_SEATED)
    return player


def _must_be_in_play(table: Table, word: str = "") -> None:
    """Raises `Refused` if the table is a lobby, is between games, or has closed."""
    if not table.open:
        raise Refused(finding.why_over(table, word))
    if table.phase is Phase.BETWEEN:
        raise Refused(Reason.BETWEEN_TRIES if table.private else Reason.BETWEEN_GAMES)
    if table.phase is Phase.LOBBY:
        raise Refused(Reason.NOT_STARTED)


def _was_sent_unseen(tx: Transaction, table: Table, request: Request) -> bool:
    """Says whether a word or a command was sent before the table's step was on the screen. A click never is."""
    if request.click or table.phase is not Phase.PLAYING:
        return False
    board_state = store.board_state_of(tx, table)
    is_typed_away_from_the_board = request.via is Via.WORD and board_state.channel_id != request.channel_id
    if table.private and is_typed_away_from_the_board and queries.has_others(tx, request.user_id, table.id):
        return True  # The person is looking at another game's board.
    asked = board_state.asked
    if not asked or asked.step != table.step:
        return True  # No board has shown this step yet.
    is_older_by_discords_clock = request.event_id <= asked.discord_time
    arrived_before_the_board_was_sent = 0 < asked.our_time - request.now < LONGEST_OVERTAKING
    return is_older_by_discords_clock or arrived_before_the_board_was_sent


@contextmanager
def _refusing_at(tx: Transaction, request: Request, table: Table, seat: int) -> Iterator[None]:
    """Raises a `Refused` from inside it again with the table attached, after noting that the player is there."""
    try:
        yield
    except Refused as illegal:
        reason = illegal.reason
        if reason is Reason.ALREADY_MOVED and _last_move_was_a_time_out(table, seat):
            reason = Reason.TIMED_OUT
        focus.touch(tx, request, table)
        raise RefusedAtTable(reason, _mark_as_present(tx, table, seat, request.now)) from None


def _last_move_was_a_time_out(table: Table, seat: int) -> bool:
    theirs = [move for move in table.moves if move.seat == seat]
    return bool(theirs) and theirs[-1].by is By.TIMEOUT


def _mark_as_present(tx: Transaction, table: Table, seat: int, now: float) -> Snapshot:
    """Returns the table's snapshot, having first saved that this seat's player is back, if they were away."""
    if table.open and table.players[seat].away:
        table.players[seat].away = False
        return store.save(tx, table, now)
    return store.snapshot(tx, table)
