"""Game night: an empty match lobby that nobody opened. The ping of its role is that board's, and goes with it."""

import msgspec

from bot.db.transaction import Transaction
from bot.games import chance
from bot.games.dice import COMPETITION, IN_A_MATCH
from bot.games.game import Settings
from bot.games.view import LONGEST_DELAY, InChannel, Phase, TableOptions
from bot.i18n import later
from bot.matches.match import Match
from bot.results import activity
from bot.schedule import jobs
from bot.schedule.jobs import LEAD, Job, Schedule
from bot.tables import settings, store, turns
from bot.tables.board_state import BoardState, Due
from bot.tables.table import Table

ON_TIME = 60  # Seconds by which it may open late, and still start when it was to.
WHILE_BUSY = 10  # Seconds between looks at a channel that another game holds.
MOST_EMPTY = 3
BUSY = later("Another game held the channel at the last one's time. A channel of its own would keep it free.")


def choose(tx: Transaction, new: Schedule, now: float) -> int | None:
    """Returns the lobby that was open, if one was. It follows the change: it is kept, moved or closed."""
    old, start = jobs.load(tx, new.guild_id, Job.NIGHT), new.when.after(now)
    last = store.by_id(tx, old.table_id) if old and old.table_id else None
    lobby = last if last and last.phase is Phase.LOBBY else None
    is_unmoved = old is not None and (old.channel_id, old.when) == (new.channel_id, new.when)
    if old and lobby and (is_unmoved or (old.channel_id == new.channel_id and start <= now + LEAD + ON_TIME)):
        new.opened_for = old.opened_for if is_unmoved else start
        lobby.mode, lobby.starts_at = Match.of(new.games), lobby.starts_at if is_unmoved else start
        turns.start_clock(lobby, now)
        store.save(tx, lobby, now)
        start = new.when.after(max(new.opened_for, now))
    elif lobby:
        _close(tx, lobby, now)
    elif old and last and last.state is not None and start == old.opened_for:  # A moderator has started it early.
        start = new.when.after(start)
    new.table_id = lobby.id if lobby and lobby.open else None
    new.since, new.empty, new.trouble = now, 0, ""
    new.wait_for(start)
    jobs.save(tx, new)
    return lobby.id if lobby else None


def stop(tx: Transaction, guild_id: int, now: float) -> tuple[bool, int | None]:
    """Returns whether it was on, and the lobby that this closes."""
    if not (night := jobs.load(tx, guild_id, Job.NIGHT)):
        return False, None
    if lobby := open_now(tx, night):
        _close(tx, lobby, now)
    return jobs.update(tx, night, due_at=None, trouble=""), lobby.id if lobby else None


def open_now(tx: Transaction, night: Schedule) -> Table | None:
    table = store.by_id(tx, night.table_id) if night.table_id else None
    return table if table and table.phase is Phase.LOBBY else None


def is_resting(tx: Transaction, night: Schedule) -> bool:
    return _empty_nights(tx, night) >= MOST_EMPTY


def may_open(run_time: float, now: float) -> bool:
    return now <= run_time + LONGEST_DELAY


def start_of(run_time: float, now: float) -> float:
    """For a lobby that opens now, or is yet to."""
    return run_time if now + LEAD <= run_time + ON_TIME else now + LEAD


def pass_over(tx: Transaction, /, claimed: Schedule, now: float, **changes: object) -> None:
    """To the next night that can still open."""
    jobs.move_on(tx, claimed, now - LONGEST_DELAY, **changes)


def open_lobby(tx: Transaction, claimed: Schedule, defaults: Settings, role_id: int | None, now: float) -> list[int]:
    """Returns the tables whose boards are to be drawn."""
    if not jobs.still(tx, claimed):
        return []
    if (empty := _empty_nights(tx, claimed)) >= MOST_EMPTY:
        pass_over(tx, claimed, now, empty=empty, table_id=None)
        return []
    if other := store.open_at(tx, InChannel(claimed.channel_id)):
        if turns.people_in(other) > 1:
            jobs.update(tx, claimed, due_at=now + WHILE_BUSY, trouble=BUSY)
            return []
        turns.close(tx, other, Phase.GAVE_WAY, now)
        store.save(tx, other, now)
    table = _lobby(claimed, settings.of_server(tx, claimed.guild_id, defaults), role_id, now)
    store.add(tx, table, BoardState(due=Due(claimed.channel_id, nonce=table.id)))
    turns.start_clock(table, now)
    store.save(tx, table, now)
    pass_over(tx, claimed, now, opened_for=claimed.run_time, table_id=table.id, empty=empty, trouble="")
    return [other.id, table.id] if other else [table.id]


def _empty_nights(tx: Transaction, night: Schedule) -> int:
    """One that was cancelled, or never shown, is neither empty nor well attended. Any play ends a rest."""
    empty, last = night.empty, store.by_id(tx, night.table_id) if night.table_id else None
    if last and (last.state is not None or last.phase is Phase.IDLE):
        empty = empty + 1 if last.state is None else 0
    return 0 if empty >= MOST_EMPTY and activity.last_played(tx, night.guild_id) > night.opened_for else empty


def _close(tx: Transaction, lobby: Table, now: float) -> None:
    turns.close(tx, lobby, Phase.CANCELLED, now)
    store.save(tx, lobby, now)


def _lobby(claimed: Schedule, server: Settings, role_id: int | None, now: float) -> Table:
    return Table(
        id=store.new_id(),
        kind=COMPETITION.kind,
        location=InChannel(claimed.channel_id),
        guild_id=claimed.guild_id,
        chosen=IN_A_MATCH,
        rules=COMPETITION.rules_in(server, IN_A_MATCH),
        options=msgspec.convert(server, TableOptions),
        language=settings.shared_language(server, claimed.language),
        players=[],
        mode=Match.of(claimed.games),
        seed=chance.new_seed(),
        starts_at=start_of(claimed.run_time, now),
        is_game_night=True,
        pinged_role=role_id,
    )
