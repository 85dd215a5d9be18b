"""All that is stored about a person, as JSON. docs/fairness.md describes its format, which is public."""

import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import UTC, date, datetime
from functools import partial
from typing import NamedTuple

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
from bot.privacy import deletion
from bot.privacy.export_files import Document
from bot.results import history, leaderboards, tallies
from bot.results.history import Result
from bot.results.records import FORMAT
from bot.results.tallies import Tally
from bot.tables import blocks, queries, store
from bot.tables.table import Table

AT_ONCE, MOST_BYTES = 50, 100_000  # In one piece.
SPOOLED_IN_MEMORY = 1 << 20  # Bytes. A smaller export needs no disk, which a read-only container may not have.


class Piece(NamedTuple):
    """Some of the items of a long list."""

    items: list[Json]
    reached: int | None  # The id to go on from, or None at the end of the list.


class Unreadable(set[tuple[str, str]]):
    """The stored things that an export could not read, each as its kind and its id."""

    @contextmanager
    def naming(self, what: str, key: object) -> Iterator[None]:
        """Notes the thing if reading it fails, so that it keeps nobody from the rest of their data."""
        try:
            yield
        except store.DAMAGE:
            self.add((what, str(key)))


def summary(
    tx: Transaction, user_id: int, today: date, unreadable: Unreadable
) -> tuple[Json, dict[str, list[Json]], int]:
    """Returns the document's fields, its short lists by name, and the id of the last game that they count."""
    overall, by_server = _tallies(tx, user_id, today, unreadable)
    fields: Json = {
        "format": FORMAT,
        "user_id": str(user_id),
        "tallies": overall,
        "blocked_in": list(map(str, blocks.servers_of(tx, user_id))),
        "language": locales.language(tx, user_id),
    }
    with unreadable.naming("piles_week", user_id):
        if latest := week.latest(tx, user_id):
            fields["piles_week"] = _week(latest)
    ranks, solves, totals = _standings(tx, user_id, unreadable)
    lists = {
        "server_tallies": by_server,
        "standings": ranks,
        # A rival's name and id are their own data, not this person's.
        "head_to_head": [{"wins": each.wins, "losses": each.losses} for each in match_queries.rivals_of(tx, user_id)],
        "recent_days": list(map(_day, entries.of_person(tx, user_id))),
        "puzzle_standings": solves,
        "piles_standings": totals,
    }
    unreadable.update(("table", str(table_id)) for table_id in deletion.unreadable_tables(tx, user_id))
    last_game = max((result.game_id for result in history.newest(tx, user_id, 1)), default=0)
    return fields, lists, last_game


def some_tables(tx: Transaction, user_id: int, before: int, unreadable: Unreadable) -> Piece:
    table_ids, items = queries.of_person(tx, user_id, AT_ONCE, before), []
    for table_id in table_ids:
        with unreadable.naming("table", table_id):
            if table := store.by_id(tx, table_id):
                items.append(_seat_at(tx, table, user_id))
    return Piece(items, min(table_ids, default=None))


def some_matches(tx: Transaction, user_id: int, after: int, unreadable: Unreadable) -> Piece:
    theirs, items = match_queries.oldest(tx, user_id, AT_ONCE, after), []
    for result in theirs:
        with unreadable.naming("match", result.match_id):
            if not (record := match_queries.record(tx, result.match_id)):
                raise store.Unreadable("a match with a result has no record")
            items.append(record | _own_part(result))
    return Piece(items, theirs[-1].match_id if theirs else None)


def some_games(tx: Transaction, user_id: int, after: int, unreadable: Unreadable, last: int) -> Piece:
    items, size, reached = list[Json](), 0, None
    for result in history.oldest(tx, user_id, AT_ONCE, after):
        if result.game_id > last or size > MOST_BYTES:
            break
        reached = result.game_id
        with unreadable.naming("game", result.game_id):
            text = history.record_text(tx, result.game_id)
            items.append(msgspec.json.decode(text) | _own_part(result) | ({} if result.counted else {"counted": False}))
            size += len(text)
    return Piece(items, reached)


def _tallies(tx: Transaction, user_id: int, today: date, unreadable: Unreadable) -> tuple[Json, list[Json]]:
    """Returns a person's overall tally in each game, played or not, and their tallies in each server."""
    overall, by_server = {}, []
    in_every_game = [(tallies.OVERALL, kind) for kind, game in GAMES.items() if game.is_counted]
    for scope, kind in dict.fromkeys([*in_every_game, *tallies.keys_of(tx, user_id)]):
        with unreadable.naming("tally", kind if scope == tallies.OVERALL else f"{kind} in {scope}"):
            figures = _tally(GAMES[kind], tallies.one(tx, user_id, scope, kind), today)
            if scope == tallies.OVERALL:
                overall[kind] = figures
            else:
                by_server.append({"server": _id(scope), "game": kind} | figures)
    return overall, by_server


def _standings(tx: Transaction, user_id: int, unreadable: Unreadable) -> tuple[list[Json], list[Json], list[Json]]:
    """Returns a person's leaderboard rows: for the games that are won and lost, for the puzzle, and for Piles."""
    ranks, solves, totals = [], [], []
    for key, standing in leaderboards.of_person(tx, user_id):
        row: Json = {"server": _id(key.guild_id), "game": key.kind, "period": key.period, "your_name": standing.name}
        if key.kind == DAILY.kind:
            solves.append(row | {"days_solved": standing.wins, "tries": standing.tries})
        elif key.kind == PILES.kind:
            totals.append(row | {"runs": standing.tries, "total": standing.score})
        elif key.kind in GAMES:
            ranks.append(row | {"wins": standing.wins, "losses": standing.losses, "titles": standing.titles})
        else:
            unreadable.add(("standing", f"{key.kind} {key.period} in {key.guild_id}"))
    return ranks, solves, totals


def _day(entry: entries.Entry) -> Json:
    day = str(date.fromordinal(entry.day))
    solve = {"tries": entry.tries, "seconds": entry.seconds, "streak": entry.streak} if entry.tries else {}
    return {"game": entry.kind, "date": day, "server": _id(entry.guild_id), "your_name": entry.name, **solve}


def _week(latest: week.Week) -> Json:
    servers = [{"server": _id(guild_id), "your_name": name} for guild_id, name in latest.servers.items()]
    return {"monday": str(latest.monday), "runs": latest.runs, "total": latest.total, "servers": servers}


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
    """Gathers a person's data. It is read in pieces and waits on disk, so a long history holds nobody up."""
    unreadable = Unreadable()
    head, short_lists, last_game = await db.read(summary, user_id, today(now), unreadable)
    with tempfile.SpooledTemporaryFile(SPOOLED_IN_MEMORY, "w+", encoding="utf-8", newline="\n") as spool:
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
                piece = await db.read(read, user_id, position, unreadable)
                document.add(name, piece.items)
                if piece.reached is None:
                    break
                position = piece.reached
                await db.breathe()
        document.name_unreadable([{"what": what, "id": key} for what, key in sorted(unreadable)])
        yield document
