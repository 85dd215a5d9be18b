"""All that is stored about a person, in one document. Its keys are a public format, so each is named here."""

from datetime import UTC, datetime

from bot.core.game import AnyGame, Json
from bot.core.tally import WIN, Tally
from bot.games import GAMES
from bot.play import store
from bot.play.table import Table
from bot.storage import results, standings, tables, tallies
from bot.storage.results import Result
from bot.storage.standings import Ladder, Standing
from bot.storage.transaction import Transaction

FORMAT = 1


def export(tx: Transaction, user_id: int) -> Json:
    theirs = tallies.of_person(tx, user_id)
    seated = (store.by_id(tx, table_id) for table_id in tables.of_person(tx, user_id))
    return {
        "format": FORMAT,
        "user_id": str(user_id),
        "tallies": {kind: _tally(game, theirs.get((tallies.OVERALL, kind), Tally())) for kind, game in GAMES.items()},
        "server_tallies": [
            {"server": _id(scope), "game": kind} | _tally(GAMES[kind], tally)
            for (scope, kind), tally in theirs.items()
            if scope != tallies.OVERALL
        ],
        "standings": [_standing(ladder, standing) for ladder, standing in standings.of_person(tx, user_id)],
        "tables": [_seat_at(tx, table, user_id) for table in seated if table],
        "games": [_game(tx, result) for result in reversed(results.newest(tx, user_id))],
    }


def _id(number: int | None) -> str | None:
    """As text, since many JSON readers round numbers this large."""
    return str(number) if number else None


def _tally(game: AnyGame, tally: Tally) -> Json:
    if not game.has_winners:
        return game.export_counts(tally.counts)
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
        **({"shared_wins": tally.shared} if game.multiplayer else {}),
        **game.export_counts(tally.counts),
    }


def _standing(ladder: Ladder, standing: Standing) -> Json:
    return {
        "server": _id(ladder.guild_id),
        "game": ladder.kind,
        "period": ladder.period,
        "your_name": standing.name,
        "wins": standing.wins,
        "losses": standing.losses,
        "ranked_games": standing.ranked,
        "rating": standing.rating * 100 / WIN if standing.ranked >= standings.QUALIFYING else None,
    }


def _game(tx: Transaction, result: Result) -> Json:
    ended = datetime.fromtimestamp(result.ended, UTC).isoformat()
    theirs = {"your_seat": result.seat, "server": _id(result.guild_id), "ended": ended}
    return results.record(tx, result.game_id) | theirs


def _seat_at(tx: Transaction, table: Table, user_id: int) -> Json:
    snapshot, seat = store.snapshot(tx, table), table.seat_of(user_id) or 0
    view, board = snapshot.view, snapshot.board
    entry: Json = {
        "game": view.kind,
        "state": view.phase.value,
        "your_name": view.players[seat].name,
        "server": _id(table.guild_id),
        "channel": _id(board.channel_id),
        "message": _id(board.message_id),
    }
    if view.open and view.state is not None:
        entry |= {"hash": view.seed_hash} | table.game.export_seat(view.state, seat)
    return entry
