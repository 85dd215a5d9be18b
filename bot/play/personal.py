"""A person's own data: all of it in a file, or none of it anywhere."""

from datetime import UTC, datetime
from typing import Any

from bot.games.blackjack import Hand
from bot.games.record import FORMAT
from bot.play import lobby, store
from bot.play.table import Player
from bot.play.view import View, view
from bot.storage import results, standings, tables
from bot.storage.results import Tally
from bot.storage.transaction import Transaction


def export(tx: Transaction, user_id: int) -> dict[str, Any]:
    tallies = results.tallies_of(tx, user_id)
    seated = (store.by_id(tx, table_id, lock=False) for table_id in tables.of_person(tx, user_id))
    return {
        "format": FORMAT,
        "user_id": str(user_id),
        "tallies": {kind: tallies.get((0, kind), Tally())._asdict() for kind in ("dice", "blackjack", "solo")},
        "server_tallies": [
            {"server": str(guild), "game": kind, **tally._asdict()} for (guild, kind), tally in tallies.items() if guild
        ],
        "standings": [
            {name: str(value) if name.endswith("_id") else value for name, value in row.items()}
            for row in standings.of_person(tx, user_id)
        ],
        "tables": [_seat_at(view(table), user_id) for table in seated if table],
        "games": [
            results.record(tx, result.game_id)
            | {"your_seat": result.seat, "ended": datetime.fromtimestamp(result.ended, UTC).isoformat()}
            for result in reversed(results.newest(tx, user_id))
        ],
    }


def _seat_at(public: View, user_id: int) -> dict[str, Any]:
    table = public.table
    seat = table.seat_of(user_id) or 0
    entry: dict[str, Any] = {
        "game": table.kind,
        "state": table.phase,
        "your_name": table.players[seat].name,
        "server": str(table.guild_id),
        "channel": str(table.board.channel_id),
        "message": str(table.board.message_id),
    }
    if table.open and isinstance(table.game, Hand):
        entry |= {"hash": public.seed_hash, "your_cards": table.game.cards, "dealer_shows": table.game.dealer[0]}
    elif table.open and table.game:
        entry |= {"hash": public.seed_hash, "your_dice": table.dice.seats[seat].dice}
    return entry


def forget(tx: Transaction, user_id: int, now: float) -> list[View]:
    """Returns the competitions that carry on without the person, which need a redraw."""
    changed = []
    for table_id in tables.of_person(tx, user_id):
        table = store.by_id(tx, table_id)
        if not table or table.private:
            tables.remove(tx, table_id)
            continue
        seat, was_open = table.seat_of(user_id), table.open
        assert seat is not None
        table.players[seat] = Player("")
        if table.phase == "lobby" or (was_open and seat in table.dice.still_in):
            lobby.leave(tx, table, seat, now)
        saved = store.save(tx, table, now, visible=was_open)
        if was_open:
            changed.append(saved)
    results.erase(tx, user_id)
    return changed
