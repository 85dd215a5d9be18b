"""Gathers all that is stored about a person, as JSON. docs/fairness.md describes the format, which is public."""

import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import UTC, date, datetime
from functools import partial
from typing import NamedTuple

import msgspec

from bot.db import schema
from bot.db.database import Database
from bot.db.transaction import Transaction
from bot.games import GAMES, listed
from bot.games.coach import WIN
from bot.games.game import AnyGame, Json, exported_id
from bot.games.view import Phase
from bot.matches import queries as match_queries
from bot.matches.queries import MatchResult
from bot.messaging import locales
from bot.modes import GAME_DATA
from bot.periods import today
from bot.privacy import deletion
from bot.privacy.export_files import Document
from bot.results import history, leaderboards, tallies
from bot.results.history import Result
from bot.results.records import FORMAT
from bot.results.tallies import Tally
from bot.tables import blocks, queries, store
from bot.tables.table import Table

AT_ONCE, MOST_BYTES = 50, 100_000  # One read takes at most this many items, and about this many bytes of records.
SPOOLED_IN_MEMORY = 1 << 20  # An export of fewer bytes needs no disk, which a read-only container may not have.


class Piece(NamedTuple):
    """Holds some of the items of a long list, as one read returns them."""

    items: list[Json]
    reached: int | None  # The id to go on from, or None at the end of the list.


class Unreadable(set[tuple[str, str]]):
    """Collects the stored things that an export could not read, each as what it is and its id."""

    @contextmanager
    def naming(self, what: str, key: object) -> Iterator[None]:
        """Swallows an error from reading a damaged row, and notes that thing, so that the rest is still exported."""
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
    standings = _standings(tx, user_id, unreadable)
    lists = {
        "server_tallies": by_server,
        "standings": standings.pop("standings", []),
        # A rival's name and id are their own data, not this person's.
        "head_to_head": [{"wins": each.wins, "losses": each.losses} for each in match_queries.rivals_of(tx, user_id)],
    }
    for data in GAME_DATA.values():
        with unreadable.naming(data.export_name, user_id):
            stored = data.export(tx, user_id)
            if isinstance(stored, list):
                lists[data.export_name] = stored
            elif stored is not None:
                fields[data.export_name] = stored
    lists |= standings
    unreadable.update(("table", str(table_id)) for table_id in deletion.unreadable_tables(tx, user_id))
    last_game = max((result.game_id for result in history.newest(tx, user_id, 1)), default=0)
    return fields, lists, last_game


def some_tables(tx: Transaction, user_id: int, before: int, unreadable: Unreadable) -> Piece:
    """Returns the next few of a person's tables, the newest first, from those whose ids are below `before`."""
    table_ids, items = queries.of_person(tx, user_id, AT_ONCE, before), []
    for table_id in table_ids:
        with unreadable.naming("table", table_id):
            if table := store.by_id(tx, table_id):
                items.append(_seat_at(tx, table, user_id))
    return Piece(items, min(table_ids, default=None))


def some_matches(tx: Transaction, user_id: int, after: int, unreadable: Unreadable) -> Piece:
    """Returns the next few of a person's finished matches, the oldest first, from those with ids above `after`."""
    theirs, items = match_queries.oldest(tx, user_id, AT_ONCE, after), []
    for result in theirs:
        with unreadable.naming("match", result.match_id):
            if not (record := match_queries.record(tx, result.match_id)):
                raise store.Unreadable("a match with a result has no record")
            items.append(record | _own_part(result))
    return Piece(items, theirs[-1].match_id if theirs else None)


def some_games(tx: Transaction, user_id: int, after: int, unreadable: Unreadable, last: int) -> Piece:
    """Returns the next few of a person's finished games, the oldest first, with ids above `after` and up to `last`."""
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
                by_server.append({"server": exported_id(scope), "game": kind} | figures)
    return overall, by_server


def _standings(tx: Transaction, user_id: int, unreadable: Unreadable) -> dict[str, list[Json]]:
    """Returns a person's leaderboard rows, in the lists that their games' rankings name. Some lists may be empty."""
    rankings = listed.rankings()
    lists: dict[str, list[Json]] = {rankings[kind].export_name: [] for kind in sorted(rankings)}
    for key, standing in leaderboards.of_person(tx, user_id):
        if ranking := rankings.get(key.kind):
            where = {"server": exported_id(key.guild_id), "game": key.kind, "period": key.period}
            lists[ranking.export_name].append({**where, "your_name": standing.name, **ranking.export(standing)})
        else:
            unreadable.add(("standing", f"{key.kind} {key.period} in {key.guild_id}"))
    return lists


def _tally(game: AnyGame, tally: Tally, today: date) -> Json:
    """Returns a tally as an export has it: the game's own counts, after its wins and losses if it has those."""
    own = game.export_counts(tally.counts, today)
    if not game.has_winners:
        return own
    in_wins = {"expected": tally.expected / WIN, "mistakes": tally.cost / WIN, "luck": tally.luck / WIN}
    return {
        "wins": tally.wins,
        "losses": tally.losses,
        "streak": tally.streak,
        "longest_streak": tally.best_streak,
        **({"points_lost": tally.cost / WIN} if game.coach.grades_in_points else in_wins),
        "graded_moves": tally.graded,
        "best_moves": tally.sound,
        **({"shared_wins": tally.shared} if game.multiplayer else {}),
        **own,
    }


def _own_part(result: Result | MatchResult) -> Json:
    """Returns what an export adds to a game's or a match's record: the person's seat, the server and the time."""
    ended = datetime.fromtimestamp(result.ended, UTC).isoformat()
    return {"your_seat": result.seat, "server": exported_id(result.guild_id), "ended": ended}


def _seat_at(tx: Transaction, table: Table, user_id: int) -> Json:
    """Returns a table as a person's export has it: its place, their name, and what they hold in an open game."""
    snapshot, seat, player = store.snapshot(tx, table), table.seat_of(user_id), table.person(user_id)
    view, live = snapshot.view, snapshot.board_state.live
    entry: Json = {
        "game": view.kind,
        "state": view.phase.value,
        "your_name": player and player.name,
        "server": exported_id(table.guild_id),
        "channel": exported_id(snapshot.board_state.channel_id),
        "message": exported_id(live.message.message_id if live else None),
    }
    entry |= table.mode.export()
    if view.phase is Phase.PLAYING and seat is not None:
        entry |= {"hash": view.seed_hash} | table.game.holding(view.state, seat)
    return entry


@asynccontextmanager
async def export_of(db: Database, user_id: int, now: float) -> AsyncIterator[Document]:
    """Yields a person's whole export. It is read in pieces and kept on disk, so a long history holds nobody up."""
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
