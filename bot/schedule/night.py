"""Runs game night: each week the bot opens an empty lobby for a match. The lobby's own board pings the role."""

import msgspec

from bot.db.transaction import Transaction
from bot.games import MATCH_GAMES, chance
from bot.games.game import Settings
from bot.games.view import LONGEST_DELAY, InChannel, Phase, TableOptions
from bot.matches.match import Match
from bot.results import activity
from bot.schedule import jobs
from bot.schedule.jobs import LEAD, Night, Trouble
from bot.tables import settings, store, turns
from bot.tables.board_state import BoardState, Due
from bot.tables.table import Table

ON_TIME = 60  # Seconds by which a lobby may open late without putting back the start.
WHILE_BUSY = 10  # Seconds between looks at a channel that another game holds.
MOST_EMPTY = 3  # Empty nights running after which game night rests.


# What admins do


def turn_on(tx: Transaction, new: Night, now: float) -> int | None:
    """Saves an admin's choice of game night. A lobby that is waiting is changed to match, or else cancelled.

    Returns the id of that lobby, whose board must be drawn again, or None if there was none.
    """
    old = jobs.load(tx, new.guild_id, Night)
    lobby = waiting_lobby(tx, old) if old else None
    run_time = new.when.after(now)
    new.table_id = None
    if old and lobby and _can_keep_lobby(old, new, now):
        new.table_id = lobby.id
        new.opened_for = _adapt_lobby(tx, lobby, old, new, now)
        run_time = new.when.after(max(new.opened_for, now))
    elif old and lobby:
        _cancel(tx, lobby, now)
        if new.when == old.when:  # Tonight gets another lobby, even if this one opened after its time.
            run_time = old.opened_for
    elif old and _was_started_early(tx, old, run_time):
        run_time = new.when.after(run_time)
    new.wait_for(run_time)
    new.since = now
    new.empty = 0
    new.trouble = None
    jobs.save(tx, new)
    return lobby.id if lobby else None


def _can_keep_lobby(old: Night, new: Night, now: float) -> bool:
    """Says whether a waiting lobby suits a new choice: the same channel and game, and the same time or a near one."""
    if new.channel_id != old.channel_id or new.game != old.game:
        return False
    if new.when == old.when:
        return True
    return new.when.after(now) <= now + LEAD + ON_TIME


def _adapt_lobby(tx: Transaction, lobby: Table, old: Night, new: Night, now: float) -> float:
    """Saves a waiting lobby with the new number of games and any new time. Returns the run time that it is for."""
    run_time = old.opened_for
    if new.when != old.when:
        run_time = new.when.after(now)
        lobby.starts_at = run_time
    lobby.mode = Match.of(new.length)
    turns.start_clock(lobby, now)
    store.save(tx, lobby, now)
    return run_time


def _was_started_early(tx: Transaction, night: Night, run_time: float) -> bool:
    """Says whether the match for a run time that is still to come has begun already, as a moderator can make it."""
    if night.opened_for != run_time:
        return False
    table = last_table(tx, night)
    return table is not None and _has_started(table)


def stop(tx: Transaction, guild_id: int, now: float) -> tuple[bool, int | None]:
    """Turns off a server's game night, and cancels any waiting lobby. Returns whether it was on, and the lobby's id."""
    night = jobs.load(tx, guild_id, Night)
    if not night:
        return False, None
    lobby = waiting_lobby(tx, night)
    if lobby:
        _cancel(tx, lobby, now)
    was_on = jobs.stop(tx, night)
    return was_on, lobby.id if lobby else None


def stop_pinging(tx: Transaction, guild_id: int) -> None:
    """Saves that a server's game night pings no role. One that is off is left as it is."""
    night = jobs.load(tx, guild_id, Night)
    if night and night.is_on:
        night.role_id = None
        jobs.save(tx, night)


def _cancel(tx: Transaction, lobby: Table, now: float) -> None:
    """Closes a lobby as cancelled, and saves it."""
    turns.close(tx, lobby, Phase.CANCELLED, now)
    store.save(tx, lobby, now)


# How game night stands


def waiting_lobby(tx: Transaction, night: Night) -> Table | None:
    """Returns the lobby that game night last opened, or None if that has started or closed, or there is none."""
    table = last_table(tx, night)
    return table if table and table.phase is Phase.LOBBY else None


def is_resting(tx: Transaction, night: Night) -> bool:
    """Says whether game night is paused, because `MOST_EMPTY` nights running were empty and nobody has played since."""
    return _empty_nights(tx, night) >= MOST_EMPTY


def is_too_late(run_time: float, now: float) -> bool:
    """Says whether a night's time is so long past that its lobby is not to be opened."""
    return now > run_time + LONGEST_DELAY


def start_of(run_time: float, now: float) -> float:
    """Returns when the match starts, for a lobby that has not opened yet. A late lobby still waits `LEAD` seconds."""
    is_on_time = now + LEAD <= run_time + ON_TIME
    return run_time if is_on_time else now + LEAD


def _empty_nights(tx: Transaction, night: Night) -> int:
    """Returns how many nights running came to no match, up to and including the last one.

    A night that was cancelled, or never shown, leaves the count as it was. Any play in the server ends a rest.
    """
    table = last_table(tx, night)
    if table and _has_started(table):
        return 0
    count = night.empty
    if table and table.phase is Phase.IDLE:  # The lobby's time ran out with no match.
        count += 1
    if count < MOST_EMPTY:
        return count
    has_anyone_played_since = activity.last_played(tx, night.guild_id) > night.opened_for
    return 0 if has_anyone_played_since else count


def last_table(tx: Transaction, night: Night) -> Table | None:
    """Returns the table that game night last opened, in whatever phase it is, or None if it remembers none."""
    return store.by_id(tx, night.table_id) if night.table_id else None


def _has_started(table: Table) -> bool:
    """Says whether a table ever got beyond its lobby, even if it has closed since."""
    return table.state is not None


# What the scheduler does


def undo_wrong_clock(tx: Transaction, guild_id: int, now: float) -> None:
    """Makes game night wait for its true next time, and saves that, if a wrong clock has put it too far off."""
    night = jobs.load(tx, guild_id, Night)
    if night and jobs.is_too_far_off(night, night.when.after(now + LEAD)):
        night.wait_for(night.when.after(now))
        night.since = now
        jobs.save(tx, night)


def skip_tonight(tx: Transaction, copy: Night, now: float) -> None:
    """Saves game night as waiting for its next date, so that tonight gets no lobby, unless an admin has changed it."""
    if stored := jobs.reload_if_current(tx, copy):
        stored.wait_for(_following_night(copy, now))
        jobs.save(tx, stored)


def open_lobby(tx: Transaction, copy: Night, defaults: Settings, role_id: int | None, now: float) -> list[int]:
    """Opens tonight's lobby, which pings `role_id`, and saves that the job waits for the next night.

    It opens none while game night rests, and tries again soon if two or more people have a table in the channel. A
    table with fewer is closed to make way. Returns the ids of the tables whose boards must be drawn.
    """
    stored = jobs.reload_if_current(tx, copy)
    if not stored:
        return []

    empty_nights = _empty_nights(tx, copy)
    if empty_nights >= MOST_EMPTY:
        stored.empty = empty_nights
        stored.table_id = None  # The last table has been counted, and must not be counted again.
        stored.wait_for(_following_night(copy, now))
        jobs.save(tx, stored)
        return []

    other = store.open_at(tx, InChannel(copy.channel_id))
    if other and turns.people_in(other) > 1:
        jobs.postpone(tx, copy, now + WHILE_BUSY, Trouble.CHANNEL_IS_BUSY)
        return []
    if other:
        turns.close(tx, other, Phase.GAVE_WAY, now)
        store.save(tx, other, now)

    table = _new_lobby(copy, settings.of_server(tx, copy.guild_id, defaults), role_id, now)
    store.add(tx, table, BoardState(due=Due(copy.channel_id, nonce=table.id)))
    turns.start_clock(table, now)
    store.save(tx, table, now)

    stored.opened_for = copy.run_time
    stored.table_id = table.id
    stored.empty = empty_nights
    stored.trouble = None
    stored.wait_for(_following_night(copy, now))
    jobs.save(tx, stored)
    return [other.id, table.id] if other else [table.id]


def _following_night(night: Night, now: float) -> float:
    """Returns the first run time after the present one that is not too late to open. It may be a little past."""
    return night.next_run_time(now - LONGEST_DELAY)


def _new_lobby(night: Night, server: Settings, role_id: int | None, now: float) -> Table:
    """Returns an empty lobby for tonight's match, under the server's settings. It is not saved."""
    game = MATCH_GAMES[night.game]
    return Table(
        id=store.new_id(),
        kind=game.kind,
        location=InChannel(night.channel_id),
        guild_id=night.guild_id,
        chosen=game.in_a_match,
        rules=game.rules_in(server, game.in_a_match),
        options=msgspec.convert(server, TableOptions),
        language=settings.shared_language(server, night.language),
        players=[],
        mode=Match.of(night.length),
        seed=chance.new_seed(),
        starts_at=start_of(night.run_time, now),
        is_game_night=True,
        pinged_role=role_id,
    )
