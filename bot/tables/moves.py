"""What a player does at a game: move, quit, switch Auto, or ask for a hint or the board."""

from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum

from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.moves import By
from bot.games.view import InChannel, InPrivate, Phase
from bot.tables import focus, lobby, queries, store, turns
from bot.tables.board_state import Snapshot
from bot.tables.request import Request, Via
from bot.tables.table import Table


def play(tx: Transaction, request: Request, word: str) -> Snapshot:
    """`word` is what was typed, or the name of the button or the command. The table's game says what it means."""
    table = _table(tx, request, word, touches=False)
    seat = _seat(tx, table, request)
    if table.put_aside and not request.click:  # Its board shows nothing to choose by.
        raise Refused(Reason.IS_WAITING, store.snapshot(tx, table))
    if _was_sent_blind(tx, table, request):  # The event is not claimed, so it may be tried again.
        raise Refused(Reason.UNSEEN, _welcome_back(tx, table, seat, request.now))
    store.claim(tx, request)
    action = table.game.words.get(word)
    with _refusing(tx, table, seat, request.now):
        _must_be_playing(table, word)
        if request.is_for_another_step(table.step):
            raise Refused(Reason.OLD_BUTTON)
        if not action:
            raise Refused(Reason.WRONG_GAME)
        turns.take(tx, table, (seat, action), request.now)
    return focus.save(tx, table, request)


def before_leaving(tx: Transaction, request: Request) -> Snapshot:
    """Refuses someone who has nothing to leave."""
    table = _table(tx, request)
    player = table.person(request.user_id)
    if not player or not table.has_seated(player):
        raise Refused(Reason.NOT_SEATED, store.snapshot(tx, table))
    if not table.open:
        raise Refused(Reason.GAME_OVER, store.snapshot(tx, table))
    if table.state is not None and not table.mode.is_playing(table, player):
        raise Refused(table.mode.why_out(player) or Reason.ALREADY_OUT, store.snapshot(tx, table))
    return look(tx, request)


def quit_game(tx: Transaction, request: Request) -> Snapshot:
    table = _table(tx, request, touches=False)
    if not (player := table.person(request.user_id)) or not table.has_seated(player):
        raise Refused(Reason.NOT_SEATED, store.snapshot(tx, table))
    store.claim(tx, request)
    if not table.open:
        raise Refused(Reason.GAME_OVER, store.snapshot(tx, table))
    if table.private and not table.is_one_game:
        table.mode.quit()
    else:
        lobby.leave_or_refuse(tx, table, player, request.now)
    return focus.save(tx, table, request, put_aside=bool(table.slot))


def try_again(tx: Transaction, request: Request) -> Snapshot:
    """Ends the pause at a private table, which has no clock to do that."""
    table, _ = _table_and_seat(tx, request)
    store.claim(tx, request)
    if not table.private or table.phase is not Phase.BETWEEN or request.is_for_another_step(table.step):
        raise Refused(Reason.OLD_BUTTON, store.snapshot(tx, table))
    turns.begin(tx, table, request.now)
    return focus.save(tx, table, request)


def switch_auto(tx: Transaction, request: Request) -> Snapshot:
    """Its button has a bit for each seat that was on Auto, and this flips that, so a double click switches once."""
    assert request.click
    table, seat = _table_and_seat(tx, request)
    store.claim(tx, request)
    with _refusing(tx, table, seat, request.now):
        if not _is_playing_at(table, request.user_id, None):
            _must_be_playing(table)
            raise Refused(Reason.ALREADY_OUT)
    player = table.players[seat]
    player.auto = not request.click.number & 2**seat
    player.away = False
    turns.take(tx, table, None, request.now)
    return store.save(tx, table, request.now)


def hint(tx: Transaction, request: Request) -> Snapshot:
    """Marks the player's next move as hinted."""
    table, seat = _table_and_seat(tx, request)
    with _refusing(tx, table, seat, request.now):
        _must_be_playing(table)
        if reason := table.game.coach.no_hints:
            raise Refused(reason)
        if not table.options.hints:
            raise Refused(Reason.NO_HINTS)
        if seat not in table.game.to_move(table.state):
            raise Refused(table.objection_to(seat, table.game.on_timeout) or Reason.NOT_YOUR_TURN)
    table.players[seat].hinted = True
    store.save_quietly(tx, table)
    return _welcome_back(tx, table, seat, request.now)


def look(tx: Transaction, request: Request, *, resumes: bool = False) -> Snapshot:
    """With `resumes`, a table that was put aside is taken up again."""
    table = _table(tx, request)
    seat = table.seat_of(request.user_id)
    if table.private and seat is not None and (table.language != request.language or (table.put_aside and resumes)):
        return focus.save(tx, table, request, put_aside=table.put_aside and not resumes)
    return store.snapshot(tx, table) if seat is None else _welcome_back(tx, table, seat, request.now)


def find(tx: Transaction, request: Request, word: str | None = None) -> Table | None:
    """The table that a request is for. `word` is the move, if it is one."""
    if request.click:
        if table := store.by_id(tx, request.click.subject):
            return table
        raise Refused(Reason.GONE)
    here = store.in_channel_of(tx, request) if request.guild_id else None
    if _typed_in_a_server(request) or (here and _is_playing_at(here, request.user_id, word)):
        return here
    if (private := focus.table_of(tx, request.user_id)) and private.open:
        return private
    if here and word and word not in here.game.words and not _is_playing_at(here, request.user_id, None):
        return None  # Another game's move has nothing to do with a table that they are not playing at.
    return here


def _is_playing_at(table: Table, user_id: int, word: str | None) -> bool:
    if table.phase not in (Phase.PLAYING, Phase.BETWEEN) or (word and word not in tuple(table.game.actions)):
        return False
    return (player := table.person(user_id)) is not None and table.mode.is_playing(table, player)


def _typed_in_a_server(request: Request) -> bool:
    """Such a word is only ever meant for that channel's game."""
    return request.via is Via.WORD and request.guild_id is not None


def _table(tx: Transaction, request: Request, word: str | None = None, *, touches: bool = True) -> Table:
    if not (table := find(tx, request, word)):
        raise _no_game(tx, request, word)
    if reason := table.mode.why_lapsed(table, request.now):
        turns.close(tx, table, Phase.OVER, request.now)
        raise Refused(reason, store.save(tx, table, request.now))
    if touches and request.click and table.location == InPrivate(request.user_id):
        focus.touch(tx, request.user_id, table.id)
    return table


def _table_and_seat(tx: Transaction, request: Request) -> tuple[Table, int]:
    table = _table(tx, request)
    return table, _seat(tx, table, request)


def _seat(tx: Transaction, table: Table, request: Request) -> int:
    seat, player = table.seat_of(request.user_id), table.person(request.user_id)
    if table.open and player and (reason := table.mode.why_out(player)):
        raise Refused(reason, store.snapshot(tx, table))
    if seat is None:
        sits_out = table.open and table.has_seated(player)
        raise Refused(Reason.SITTING_OUT if sits_out else Reason.NOT_SEATED, store.snapshot(tx, table))
    return seat


def _no_game(tx: Transaction, request: Request, word: str | None) -> Refused:
    """The person's last table may have the better answer: one that the bot had to give up, or a single private game."""
    if not _typed_in_a_server(request) and (waiting := focus.waiting(tx, request.user_id)):
        return Refused(Reason.IS_WAITING, store.snapshot(tx, waiting))
    table_ids = [] if _typed_in_a_server(request) else queries.of_person(tx, request.user_id, most=1)
    if table_ids and (last := store.by_id(tx, table_ids[0])):
        if last.phase is Phase.RELEASED and last.location == InChannel(request.channel_id):
            return Refused(Reason.GAME_OVER, store.snapshot(tx, last))
        if last.private and last.is_one_game and word and word in last.game.words:
            return Refused(_why_over(last, word))
    return Refused(Reason.NO_GAME)


def _must_be_playing(table: Table, word: str = "") -> None:
    if not table.open:
        raise Refused(_why_over(table, word))
    if table.phase is Phase.BETWEEN:
        raise Refused(Reason.BETWEEN_TRIES if table.private else Reason.BETWEEN_GAMES)
    if table.phase is Phase.LOBBY:
        raise Refused(Reason.NOT_STARTED)


def _why_over(table: Table, word: str) -> Enum:
    """The rules of a private game may have more to say than that it is over."""
    action = table.game.words.get(word) if table.private and not table.open else None
    return (action and table.objection_to(0, action)) or Reason.GAME_OVER


def _was_sent_blind(tx: Transaction, table: Table, request: Request) -> bool:
    """Says whether a word or a command was sent before its step was on the screen. A button was on it."""
    if request.click or table.phase is not Phase.PLAYING:
        return False
    board_state = store.board_state_of(tx, table)
    is_elsewhere = table.private and request.via is Via.WORD and board_state.channel_id != request.channel_id
    if is_elsewhere and queries.has_others(tx, request.user_id, table.id):  # They are looking at another game's board.
        return True
    asked = board_state.asked
    if not asked or asked.step != table.step:
        return True
    return request.event_id <= asked.discord_time or 0 < asked.our_time - request.now < 60


@contextmanager
def _refusing(tx: Transaction, table: Table, seat: int, now: float) -> Iterator[None]:
    """Turns an illegal move into a refusal that carries the table."""
    try:
        yield
    except Refused as illegal:
        theirs = [move.by for move in table.moves if move.seat == seat]
        timed_out = illegal.reason is Reason.ALREADY_MOVED and theirs[-1:] == [By.TIMEOUT]
        reason = Reason.TIMED_OUT if timed_out else illegal.reason
        if isinstance(table.location, InPrivate):
            focus.touch(tx, table.location.user_id, table.id)
        raise Refused(reason, _welcome_back(tx, table, seat, now)) from None


def _welcome_back(tx: Transaction, table: Table, seat: int, now: float) -> Snapshot:
    """Any sign of life brings a player back, even a move that is refused."""
    if table.open and table.players[seat].away:
        table.players[seat].away = False
        return store.save(tx, table, now)
    return store.snapshot(tx, table)
