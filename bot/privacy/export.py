"""All that is stored about a person, as JSON. docs/fairness.md describes its format, which is public."""

import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, date, datetime
from functools import partial

import msgspec

from bot.days import entries, week
from bot.days.puzzle import Day
from bot.days.week import WeekRun
from bot.db import schema
from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.games import GAMES
from bot.games.coach import WIN
from bot.games.daily import DAILY
from bot.games.game import AnyGame, Json
from bot.games.piles import PILES
from bot.games.view import Phase
from bot.matches import queries as match_queries
from bot.matches.queries import MatchResult
from bot.messaging import locales
from bot.periods import today
from bot.privacy.export_files import Document
from bot.results import history, leaderboards, tallies
from bot.results.history import Result
from bot.results.leaderboards import LeaderboardKey, Standing
from bot.results.records import FORMAT
from bot.results.tallies import Tally
from bot.tables import blocks, queries, store
from bot.tables.table import Table

AT_ONCE, MOST_BYTES = 50, 100_000  # In one piece.


def summary(tx: Transaction, user_id: int, today: date) -> tuple[Json, dict[str, list[Json]], int]:
    """The document's fields, its short lists by name, and the id of the last game that they count."""
    theirs = tallies.of_person(tx, user_id)
    counted = {kind: game for kind, game in GAMES.items() if game.is_counted}
    overall = {
        kind: _tally(game, theirs.get((tallies.OVERALL, kind), Tally()), today) for kind, game in counted.items()
    }
    by_server = [
        {"server": _id(scope), "game": kind} | _tally(GAMES[kind], tally, today)
        for (scope, kind), tally in theirs.items()
        if scope != tallies.OVERALL
    ]
    keys = leaderboards.of_person(tx, user_id)
    ranks = [_standing(key, standing) for key, standing in keys if GAMES[key.kind].has_winners]
    solves = [
        _on(key, standing) | {"days_solved": standing.wins, "tries": standing.tries}
        for key, standing in keys
        if key.kind == DAILY.kind
    ]
    totals = [
        _on(key, standing) | {"runs": standing.tries, "total": standing.score}
        for key, standing in keys
        if key.kind == PILES.kind
    ]
    # A rival's name and id are their own data, not this person's.
    rivals = [{"wins": rival.wins, "losses": rival.losses} for rival in match_queries.rivals_of(tx, user_id)]
    blocked_in = list(map(str, blocks.servers_of(tx, user_id)))
    about = {"tallies": overall, "blocked_in": blocked_in, "language": locales.language(tx, user_id)}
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
    if latest := week.latest(tx, user_id):
        servers = [{"server": _id(guild_id), "your_name": name} for guild_id, name in latest.servers.items()]
        fields["piles_week"] = {
            "monday": str(latest.monday),
            "runs": latest.runs,
            "total": latest.total,
            "servers": servers,
        }
    lists |= {"puzzle_standings": solves, "piles_standings": totals}
    last_game = max((result.game_id for result in history.newest(tx, user_id, 1)), default=0)
    return fields, lists, last_game


def some_tables(tx: Transaction, user_id: int, before: int) -> tuple[list[Json], int]:
    """This and the next two also return where to go on from."""
    table_ids = queries.of_person(tx, user_id, AT_ONCE, before)
    items = []
    for table_id in table_ids:
        with suppress(store.Unreadable):  # It must not keep them from all the rest.
            if table := store.by_id(tx, table_id):
                items.append(_seat_at(tx, table, user_id))
    return items, min(table_ids, default=0)


def some_matches(tx: Transaction, user_id: int, after: int) -> tuple[list[Json], int]:
    theirs = match_queries.oldest(tx, user_id, AT_ONCE, after)
    items = [(match_queries.record(tx, result.match_id) or {}) | _own_part(result) for result in theirs]
    return items, theirs[-1].match_id if theirs else after


def some_games(tx: Transaction, user_id: int, after: int, last: int) -> tuple[list[Json], int]:
    theirs = [result for result in history.oldest(tx, user_id, AT_ONCE, after) if result.game_id <= last]
    items, size = list[Json](), 0
    for result in theirs:
        text = history.record_text(tx, result.game_id)
        items.append(msgspec.json.decode(text) | _own_part(result) | ({} if result.counted else {"counted": False}))
        if (size := size + len(text)) > MOST_BYTES:
            break
    return items, theirs[len(items) - 1].game_id if items else last


def _id(number: int | None) -> str | None:
    """As text, since many JSON readers round numbers this large."""
    return str(number) if number else None


def _tally(game: AnyGame, tally: Tally, today: date) -> Json:
    own = game.export_counts(tally.counts, today)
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


def _on(key: LeaderboardKey, standing: Standing) -> Json:
    return {"server": _id(key.guild_id), "game": key.kind, "period": key.period, "your_name": standing.name}


def _standing(key: LeaderboardKey, standing: Standing) -> Json:
    return _on(key, standing) | {
        "wins": standing.wins,
        "losses": standing.losses,
        "titles": standing.titles,
    }


def _own_part(result: Result | MatchResult) -> Json:
    ended = datetime.fromtimestamp(result.ended, UTC).isoformat()
    return {"your_seat": result.seat, "server": _id(result.guild_id), "ended": ended}


def _seat_at(tx: Transaction, table: Table, user_id: int) -> Json:
    snapshot, seat, player = store.snapshot(tx, table), table.seat_of(user_id), table.person(user_id)
    view, live = snapshot.view, snapshot.board_state.live
    day = table.mode if isinstance(table.mode, Day | WeekRun) else None
    entry: Json = {
        "game": view.kind,
        "state": view.phase.value,
        "your_name": player and player.name,
        "server": _id(table.guild_id or (day.asked_in if day else None)),
        "channel": _id(snapshot.board_state.channel_id),
        "message": _id(live.message.message_id if live else None),
    }
    if isinstance(day, Day) and day.seconds:
        entry["seconds"] = day.seconds
    if view.phase is Phase.PLAYING and seat is not None:
        entry |= {"hash": view.seed_hash} | table.game.holding(view.state, seat)
    return entry


@asynccontextmanager
async def export_of(db: Database, user_id: int, now: float) -> AsyncIterator[Document]:
    """It is read a little at a time and waits on disk, so a long history takes little memory and holds nobody up."""
    head, short_lists, last_game = await db.read(summary, user_id, today(now))
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:
        document = Document(head, spool)
        for name, items in short_lists.items():
            document.add(name, items)
        for name, read, position in (
            ("tables", some_tables, schema.NEWEST),
            ("matches", some_matches, 0),
            # Games that end meanwhile are left out, since the tallies do not count them.
            ("games", partial(some_games, last=last_game), 0),
        ):
            while True:
                items, position = await db.read(read, user_id, position)
                document.add(name, items)
                if not items:
                    break
                await db.breathe()
        yield document
