"""What an export holds. Its keys are a public format, so each is named here."""

from contextlib import suppress
from datetime import UTC, date, datetime

import msgspec

from bot.core.records import FORMAT
from bot.core.tally import Tally
from bot.db.transaction import Transaction
from bot.games import GAMES
from bot.games.coach import WIN
from bot.games.game import AnyGame, Json
from bot.games.view import Phase
from bot.play import store
from bot.play.table import Table
from bot.storage import blocks, entries, matches, people, results, schedules, standings, tables, tallies
from bot.storage.matches import MatchResult
from bot.storage.results import Result
from bot.storage.standings import Ladder, Standing

AT_ONCE, MOST_BYTES = 50, 100_000  # In one piece.


def summary(tx: Transaction, user_id: int, today: date) -> tuple[Json, dict[str, list[Json]], int]:
    """The document's fields, its short lists by name, and the id of the last game that they count."""
    theirs = tallies.of_person(tx, user_id)
    counted = {kind: game for kind, game in GAMES.items() if game.has_winners or game.figures}
    overall = {
        kind: _tally(game, theirs.get((tallies.OVERALL, kind), Tally()), today) for kind, game in counted.items()
    }
    by_server = [
        {"server": _id(scope), "game": kind} | _tally(GAMES[kind], tally, today)
        for (scope, kind), tally in theirs.items()
        if scope != tallies.OVERALL
    ]
    ladders = standings.of_person(tx, user_id)
    ranks = [_standing(ladder, standing) for ladder, standing in ladders if GAMES[ladder.kind].has_winners]
    solves = [
        _on(ladder, standing) | {"days_solved": standing.wins, "tries": standing.ranked}
        for ladder, standing in ladders
        if not GAMES[ladder.kind].has_winners
    ]
    # A rival's name and id are their own data, not this person's.
    rivals = [{"wins": rival.wins, "losses": rival.losses} for rival in matches.rivals_of(tx, user_id)]
    blocked_in = list(map(str, blocks.servers_of(tx, user_id)))
    about = {"tallies": overall, "blocked_in": blocked_in, "language": people.language(tx, user_id)}
    fields = {"format": FORMAT, "user_id": str(user_id), **about}
    days = [
        {
            "game": entry.kind,
            "date": str(date.fromordinal(entry.day)),
            "server": _id(entry.guild_id),
            "your_name": entry.name,
        }
        | ({"tries": entry.tries, "seconds": entry.seconds, "streak": entry.streak} if entry.tries else {})
        for entry in entries.of_person(tx, user_id)
    ]
    lists = {"server_tallies": by_server, "standings": ranks, "head_to_head": rivals, "recent_days": days}
    roles = [{"server": _id(guild_id), "role": _id(role_id)} for guild_id, role_id in schedules.roles_of(tx, user_id)]
    lists |= {"puzzle_standings": solves, "champion_roles": roles}
    last_game = max((result.game_id for result in results.newest(tx, user_id, 1)), default=0)
    return fields, lists, last_game


def some_tables(tx: Transaction, user_id: int, before: int) -> tuple[list[Json], int]:
    """This and the next two also return where to go on from."""
    table_ids = tables.of_person(tx, user_id, AT_ONCE, before)
    items = []
    for table_id in table_ids:
        with suppress(store.Unreadable):  # It must not keep them from all the rest.
            if table := store.by_id(tx, table_id):
                items.append(_seat_at(tx, table, user_id))
    return items, min(table_ids, default=0)


def some_matches(tx: Transaction, user_id: int, after: int) -> tuple[list[Json], int]:
    theirs = matches.oldest(tx, user_id, AT_ONCE, after)
    items = [(matches.record(tx, result.match_id) or {}) | _own_part(result) for result in theirs]
    return items, theirs[-1].match_id if theirs else after


def some_games(tx: Transaction, user_id: int, after: int, last: int) -> tuple[list[Json], int]:
    theirs = [result for result in results.oldest(tx, user_id, AT_ONCE, after) if result.game_id <= last]
    items, size = list[Json](), 0
    for result in theirs:
        text = results.record_text(tx, result.game_id)
        items.append(msgspec.json.decode(text) | _own_part(result))
        if (size := size + len(text)) > MOST_BYTES:
            break
    return items, theirs[len(items) - 1].game_id if items else last


def _id(number: int | None) -> str | None:
    """As text, since many JSON readers round numbers this large."""
    return str(number) if number else None


def _tally(game: AnyGame, tally: Tally, today: date) -> Json:
    own = game.figures.exported(tally.counts, today) if game.figures else {}
    if not game.has_winners:
        return own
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
        **own,
    }


def _on(ladder: Ladder, standing: Standing) -> Json:
    return {"server": _id(ladder.guild_id), "game": ladder.kind, "period": ladder.period, "your_name": standing.name}


def _standing(ladder: Ladder, standing: Standing) -> Json:
    return _on(ladder, standing) | {
        "wins": standing.wins,
        "losses": standing.losses,
        "ranked_games": standing.ranked,
        "rating": None if standing.provisional else standing.score * 100 / WIN,
        "titles": standing.titles,
    }


def _own_part(result: Result | MatchResult) -> Json:
    ended = datetime.fromtimestamp(result.ended, UTC).isoformat()
    return {"your_seat": result.seat, "server": _id(result.guild_id), "ended": ended}


def _seat_at(tx: Transaction, table: Table, user_id: int) -> Json:
    snapshot, seat, player = store.snapshot(tx, table), table.seat_of(user_id), table.person(user_id)
    view, live = snapshot.view, snapshot.delivery.live
    entry: Json = {
        "game": view.kind,
        "state": view.phase.value,
        "your_name": player and player.name,
        "server": _id(table.guild_id or (view.day.asked_in if view.day else None)),
        "channel": _id(snapshot.delivery.channel_id),
        "message": _id(live.message.message_id if live else None),
    }
    if view.day and view.day.seconds:
        entry["seconds"] = view.day.seconds
    if view.phase is Phase.PLAYING and seat is not None:
        entry |= {"hash": view.seed_hash} | table.game.holding(view.state, seat)
    return entry
