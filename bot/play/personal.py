"""A person's own data: all of it in a file, or none of it anywhere."""

from datetime import UTC, datetime
from typing import Any, get_args

from bot.games.blackjack import Hand
from bot.games.record import FORMAT
from bot.games.review import WIN
from bot.play import lobby, store
from bot.play.table import Kind, Player
from bot.play.view import View, view
from bot.storage import results, standings, tables
from bot.storage.results import Result, Tally
from bot.storage.standings import Standing
from bot.storage.transaction import Transaction


def export(tx: Transaction, user_id: int) -> dict[str, Any]:
    """Its keys are a public format, so each is named here."""
    tallies = results.tallies_of(tx, user_id)
    seated = (store.by_id(tx, table_id, lock=False) for table_id in tables.of_person(tx, user_id))
    return {
        "format": FORMAT,
        "user_id": str(user_id),
        "tallies": {kind: _tally(kind, tallies.get((0, kind), Tally())) for kind in get_args(Kind)},
        "server_tallies": [
            {"server": _id(guild), "game": kind} | _tally(kind, tally)
            for (guild, kind), tally in tallies.items()
            if guild
        ],
        "standings": [
            {"server": _id(guild), "game": kind, "period": period} | _standing(standing)
            for guild, kind, period, standing in standings.of_person(tx, user_id)
        ],
        "tables": [_seat_at(view(table), user_id) for table in seated if table],
        "games": [_game(tx, result) for result in reversed(results.newest(tx, user_id))],
    }


def _id(number: int) -> str | None:
    """As text, since many JSON readers round numbers this large."""
    return str(number) if number else None


def _tally(kind: str, tally: Tally) -> dict[str, Any]:
    if kind == "solo":
        return {"short": tally.short, "at_goal": tally.exact, "exceeded": tally.exceeded, "die_faces": tally.faces}
    return {
        "wins": tally.wins,
        "losses": tally.losses,
        "streak": tally.streak,
        "longest_streak": tally.best_streak,
        "expected": tally.expected / WIN,
        "mistakes": tally.cost / WIN,
        "luck": tally.luck / WIN,
        "graded_moves": tally.graded,
        "best_moves": tally.sound,
    } | ({"shared_wins": tally.shared, "die_faces": tally.faces} if kind == "dice" else {})


def _standing(standing: Standing) -> dict[str, Any]:
    name, wins, losses, ranked, rating = standing
    shown = rating * 100 / WIN if ranked >= standings.QUALIFYING else None
    return {"your_name": name, "wins": wins, "losses": losses, "ranked_games": ranked, "rating": shown}


def _game(tx: Transaction, result: Result) -> dict[str, Any]:
    ended = datetime.fromtimestamp(result.ended, UTC).isoformat()
    mine = {"your_seat": result.seat, "server": _id(result.guild_id), "ended": ended}
    return results.record(tx, result.game_id) | mine


def _seat_at(public: View, user_id: int) -> dict[str, Any]:
    table = public.table
    seat = table.seat_of(user_id) or 0
    entry: dict[str, Any] = {
        "game": table.kind,
        "state": table.phase,
        "your_name": table.players[seat].name,
        "server": _id(table.guild_id),
        "channel": _id(table.board.channel_id),
        "message": _id(table.board.message_id),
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
        tables.rise(tx, user_id, table_id)  # One by one, so that a seat taken meanwhile can still be found.
        if not table or table.private:
            tables.remove(tx, table_id)
            continue
        seat, was_open = table.seat_of(user_id), table.open
        if seat is None:
            continue
        table.players[seat] = Player("")
        if table.phase == "lobby" or (was_open and seat in table.dice.still_in):
            lobby.leave(tx, table, seat, now)
        saved = store.save(tx, table, now, visible=was_open)
        if was_open:
            changed.append(saved)
    results.erase(tx, user_id)
    return changed
