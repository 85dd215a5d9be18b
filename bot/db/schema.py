"""Defines the database's tables in the newest format. A change here needs a migration; a test compares the two."""

import hashlib

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    Index,
    Integer,
    MetaData,
    Table,
    Text,
    text,
)

NEWEST = 2**63 - 1  # An id above all others.


def id_hash(user_id: int) -> str:
    """Returns the hash of a person's Discord id, under which the deletion of their data is recorded."""
    return hashlib.sha256(str(user_id).encode()).hexdigest()


metadata = MetaData()


def _key(name: str) -> Column[int]:
    """Returns a 64-bit integer column that is, or is part of, its table's primary key."""
    # In SQLite only INTEGER makes a key the row's own id.
    return Column(name, BigInteger().with_variant(Integer, "sqlite"), primary_key=True, autoincrement=False)


def _numbers(*names: str) -> list[Column[int]]:
    """Returns a 64-bit integer column for each name, none of which can be NULL."""
    return [Column(name, BigInteger, nullable=False) for name in names]


def _sparse(table: str, column: str, *more: str, unique: bool = False) -> Index:
    """Returns an index of only the rows where `column` is set, so that idle and finished games cost nothing to skip."""
    where = text(f"{column} IS NOT NULL")
    return Index(f"{table}_{column}", column, *more, unique=unique, sqlite_where=where, postgresql_where=where)


# Each row is a table at which people play. `state` and `board_state` are JSON.
# The other columns repeat what is searched for.
tables = Table(
    "tables",
    metadata,
    _key("id"),
    Column("kind", Text, nullable=False, server_default=""),
    Column("open_channel", BigInteger),  # Set while a channel's table is open: one per channel.
    Column("open_user", BigInteger),  # Set while a private game is open: one per person and slot.
    Column("slot", Text, nullable=False, server_default=""),  # Set if it can be open beside others: see `Mode`.
    Column("guild_id", BigInteger, nullable=False),  # The server whose shard serves it; 0 for a private game.
    Column("version", BigInteger, nullable=False),
    Column("deadline", Double),  # When the table times out. Not set while its board is behind.
    Column("refresh_at", Double),  # When the clock is to see to the table's board, if there is anything to do.
    Column("remove_at", Double),  # When to delete a table with no result: a practice, or a lobby that never started.
    Column("state", Text, nullable=False),
    Column("board_state", Text, nullable=False),
    _sparse("tables", "open_channel", unique=True),
    _sparse("tables", "open_user", "slot", unique=True),
    _sparse("tables", "deadline"),
    _sparse("tables", "refresh_at"),
    _sparse("tables", "remove_at"),
)

seats = Table("seats", metadata, _key("user_id"), _key("table_id"), sqlite_with_rowid=False)

# The Discord messages and interactions that have been acted on, since Discord can send one twice.
events = Table("events", metadata, _key("id"), *_numbers("user_id"), Index("events_user_id", "user_id"))

games = Table("games", metadata, _key("id"), Column("record", Text, nullable=False))

results = Table(
    "results",
    metadata,
    _key("user_id"),
    _key("game_id"),
    Column("kind", Text, nullable=False),
    *_numbers("table_id", "guild_id", "seat", "ended", "share", "expected"),
    Column("counted", BigInteger, nullable=False, server_default="1"),  # 0 if the result is in no tally.
    sqlite_with_rowid=False,
)

tallies = Table(
    "tallies",
    metadata,
    _key("user_id"),
    _key("guild_id"),  # 0 for the person's overall tally.
    Column("kind", Text, primary_key=True),
    *_numbers("wins", "shared", "losses", "share", "expected", "cost", "graded", "sound", "streak", "best_streak"),
    Column("counts", Text, nullable=False),  # JSON: the game's own figures.
    sqlite_with_rowid=False,
)

standings = Table(
    "standings",
    metadata,
    _key("user_id"),
    _key("guild_id"),
    Column("kind", Text, primary_key=True),
    Column("period", Text, primary_key=True),
    Column("name", Text, nullable=False),
    *_numbers("wins", "losses", "played", "score"),
    Column("titles", BigInteger, nullable=False, server_default="0"),
    Index("standings_score", "guild_id", "kind", "period", "score", "user_id"),
    sqlite_with_rowid=False,
)

# A match has the id of its table.
matches = Table("matches", metadata, _key("id"), Column("record", Text, nullable=False))

match_results = Table(
    "match_results",
    metadata,
    _key("user_id"),
    _key("match_id"),
    *_numbers("guild_id", "seat", "ended", "won"),
    sqlite_with_rowid=False,
)

rivals = Table(
    "rivals",
    metadata,
    _key("user_id"),
    _key("rival_id"),
    Column("name", Text, nullable=False),  # The rival's name.
    *_numbers("wins", "losses"),
    sqlite_with_rowid=False,
)

# Until when something counts against a limit. The id is a hash of what, who and where.
cooldowns = Table("cooldowns", metadata, _key("id"), Column("until", Double, nullable=False))

# Who has asked for a day's game, and in which servers. Server 0 is anywhere. `tries` is 0 until it is solved.
entries = Table(
    "entries",
    metadata,
    _key("user_id"),
    _key("day"),
    _key("guild_id"),
    Column("kind", Text, primary_key=True),
    Column("name", Text, nullable=False),
    *_numbers("table_id"),
    *(Column(name, BigInteger, nullable=False, server_default="0") for name in ("tries", "seconds", "streak")),
    Index("entries_day", "day", "guild_id"),
    sqlite_with_rowid=False,
)

# Each person's latest week of Piles. `monday` is a date's ordinal. The rest is JSON: their name in each server, and
# their finished runs.
weeks = Table(
    "weeks",
    metadata,
    _key("user_id"),
    *_numbers("monday"),
    Column("servers", Text, nullable=False),
    Column("played", Text, nullable=False, server_default="[]"),
)

# Each person's runs of Piles today and yesterday, in each server where their week shows. `scores` is JSON.
day_scores = Table(
    "day_scores",
    metadata,
    _key("user_id"),
    _key("day"),
    _key("guild_id"),
    *_numbers("best", "is_flawless"),
    Column("scores", Text, nullable=False),
    Index("day_scores_best", "day", "guild_id", "best", "is_flawless", "user_id"),
    sqlite_with_rowid=False,
)

# Each server's latest game night that was played to its end.
nights = Table("nights", metadata, _key("guild_id"), *_numbers("table_id"), Column("ended", Double, nullable=False))

# The private table that each person last touched, and that their words go to.
focus = Table("focus", metadata, _key("user_id"), *_numbers("table_id"))

activity = Table(
    "activity",
    metadata,
    _key("guild_id"),
    _key("day"),
    *_numbers("last_played", "games", "solved"),
    Column("last_kind", Text, nullable=False, server_default=""),  # The last game that counted on a leaderboard.
    sqlite_with_rowid=False,
)

# What the bot does unasked in a server. `state` is JSON.
schedules = Table(
    "schedules",
    metadata,
    _key("guild_id"),
    Column("job", Text, primary_key=True),
    Column("due_at", Double),  # Not set once the job is stopped.
    Column("state", Text, nullable=False),
    _sparse("schedules", "due_at"),
)

# Who still has a champion's role that an admin chose in release 1.2.0. Each row goes as that role is taken back.
champions = Table("champions", metadata, _key("guild_id"), _key("user_id"), _key("role_id"), sqlite_with_rowid=False)

blocks = Table("blocks", metadata, _key("guild_id"), _key("user_id"), sqlite_with_rowid=False)

# The people whose data is being deleted, and the id below which their tables and games are to go.
deletions = Table("deletions", metadata, _key("user_id"), *_numbers("before_id"))

# The shared tables that still name a deleted person, because they could not be read. The bot keeps trying them.
unerased = Table("unerased", metadata, _key("user_id"), _key("table_id"), sqlite_with_rowid=False)

# All that a deletion leaves: a hash of the id, and a time in milliseconds that tells it from the person's others.
forgotten = Table("forgotten", metadata, Column("id_hash", Text, primary_key=True), _key("at"), sqlite_with_rowid=False)

# The servers that the bot cannot see.
absences = Table("absences", metadata, _key("guild_id"), Column("since", Double, nullable=False))

# One random id, which tells this database's backups from another's.
identity = Table("identity", metadata, Column("id", Text, primary_key=True))

# On PostgreSQL, the bots that are running: their shards, as in "0,1" or "" for all, and the server's time just now.
heartbeats = Table(
    "heartbeats", metadata, _key("id"), Column("shards", Text, nullable=False), Column("at", Double, nullable=False)
)

# One row, with Discord's time when the bot last ran.
last_seen = Table("last_seen", metadata, _key("id"), Column("at", Double, nullable=False))

people = Table("people", metadata, _key("user_id"), Column("language", Text, nullable=False))

servers = Table("servers", metadata, _key("id"), Column("settings", Text, nullable=False))
