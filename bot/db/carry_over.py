"""Carries over into a restored backup the deletions, the blocks and the crowns that came after it."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from enum import Enum, auto
from pathlib import Path

from sqlalchemy import Connection, Engine, Table, delete, func, insert, inspect, select, union

from bot.db import backups, crowns, drafts, formats
from bot.db.connection import StorageError, connected, engine_of, file_of
from bot.db.crowns import Crowns
from bot.db.migrate import migrate
from bot.db.replaced import PREFIX as KEPT_COPY
from bot.db.schema import blocks, forgotten, id_hash, metadata, tables

TABLES_COMPARED = 1000  # How many of their earliest table ids are compared, to see if two databases share a past.

Deletion = tuple[str, int]  # The hash of a person's id, and when they were deleted.
Block = tuple[int, int]  # The ids of a server, and of a person who is blocked there.
Erase = Callable[[Engine, list[int], float], None]
"""Deletes people's data, given the database, their ids and the present time."""


class Replaced(Enum):
    """Says what a restore finds in the place of the database."""

    NOTHING = auto()
    DAMAGED = auto()
    THE_SAME = auto()  # The database that the backup was made from.
    A_SUCCESSOR = auto()  # A database that took the original's place, as when a bot loses its own and makes another.
    UNRELATED = auto()  # Another bot's database, whose deletions and blocks have nothing to do with the backup.


@dataclass
class Facts:
    """Holds what a restore needs to know of a database or a backup, as far as that can be read."""

    is_there: bool = False
    is_damaged: bool = False
    identity: str | None = None  # A format from before 2.0.0 has none.
    first_tables: set[int] = field(default_factory=set)  # The ids of the earliest tables. Ids rise with time.
    last_table: int = 0  # The id of the latest table.
    deletions: set[Deletion] = field(default_factory=set)
    blocks: set[Block] | None = None  # None if its format has none, or they cannot be read.
    crowns: Crowns = field(default_factory=dict)


@dataclass
class Changes:
    """Holds what must be done to a backup before it is played on."""

    replaced: Replaced
    deletions: set[Deletion]
    blocks: set[Block]
    unblocks: set[Block]
    crowns: Crowns


def facts_of(engine: Engine) -> Facts:
    """Reads a database's identity, deletions, blocks, crowns and the ids of its first and last tables.

    Each part is read by itself, so that one damaged page of a SQLite file hides no more than it must.
    """
    facts = Facts()
    if (file := file_of(engine)) and not drafts.has_data(file):
        return facts
    for read in (_read_tables, _read_deletions, _read_blocks, _read_crowns):
        try:
            with connected(engine) as connection:
                read(connection, facts)
        except StorageError:
            if not file:  # On PostgreSQL, a failed read is a passing fault, and not damage.
                raise
            facts.is_there = facts.is_damaged = True
    facts.identity = backups.identity_of(engine)
    return facts


def deletions_in(connection: Connection) -> Iterator[Deletion]:
    """Yields the deletions on record one by one, so that a damaged page does not hide those before it."""
    if _has_table(connection, forgotten):
        yield from ((row.id_hash, row.at) for row in connection.execute(select(forgotten)))


def changes_to(file: Path, live: Facts, others: Iterable[Path]) -> Changes:
    """Returns the deletions, blocks, unblocks and crowns to carry over into the backup in `file`. It writes nothing.

    They come from `live`, the database that is to be replaced, unless that is another bot's, and from those of the
    `others` that are backups of the same database. A backup with no identity takes from all the `others`.
    """
    backup = facts_of(engine_of(file))
    replaced = _what_is_replaced(backup, live, is_an_undo=KEPT_COPY in file.name)
    if replaced is Replaced.UNRELATED:
        live = Facts()
    known = {each: facts_of(engine_of(each)) for each in others}
    related = {each: facts for each, facts in known.items() if backup.identity in (None, facts.identity)}
    deletions = live.deletions.union(*(facts.deletions for facts in related.values())) - backup.deletions
    then, present = backup.blocks or set(), live.blocks or set()
    newest = related.get(max([file, *related], key=backups.made_at), Facts())
    present_crowns = newest.crowns | live.crowns
    if replaced is Replaced.THE_SAME and live.blocks is not None:
        return Changes(replaced, deletions, blocks=present - then, unblocks=then - present, crowns=present_crowns)
    # The live database cannot say who was unblocked, so blocks are only added: its own, and the newest backup's.
    present = present | (newest.blocks or set())
    return Changes(replaced, deletions, blocks=present - then, unblocks=set(), crowns=present_crowns)


def apply(changes: Changes, draft: Path, erase: Erase, now: float) -> bool:
    """Writes the changes into `draft`, a copy of the backup, and erases the deleted people's data from it.

    Returns whether the draft had to be upgraded to the newest format for that.
    """
    engine = engine_of(draft)
    with connected(engine) as connection:
        is_old = formats.revision_of(connection) != formats.revisions()[0]
        needs_todays_format = bool(changes.deletions) or (bool(changes.blocks) and not _has_table(connection, blocks))
    if needs_todays_format:  # Otherwise the draft keeps its format, so that a restore can undo an upgrade.
        migrate(engine)
    with connected(engine) as connection:
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        for guild_id, user_id in changes.unblocks:
            connection.execute(delete(blocks).where(blocks.c.guild_id == guild_id, blocks.c.user_id == user_id))
        for table, rows in ((blocks, changes.blocks), (forgotten, changes.deletions)):
            for row in rows:
                connection.execute(insert(table).prefix_with("OR IGNORE").values(row))
        crowns.carry_into(connection, changes.crowns)
        connection.commit()
    if changes.deletions:
        erase(engine, _people_in(engine, {hashed for hashed, _ in changes.deletions}), now)
    drafts.make_one_file(draft)
    return is_old and needs_todays_format


def _what_is_replaced(backup: Facts, live: Facts, *, is_an_undo: bool) -> Replaced:
    """Returns how the live database is related to the backup, going by their identities and the ids of their tables.

    `is_an_undo` says that the backup is a copy which an earlier restore kept. Then a database is not taken for a
    successor merely because it began later.
    """
    if not live.is_there:
        return Replaced.NOTHING
    if live.is_damaged:
        return Replaced.DAMAGED
    began_later = all(table_id > backup.last_table for table_id in live.first_tables)
    if not (backup.identity and live.identity):  # With no identity, a backup is taken to be this bot's.
        return Replaced.A_SUCCESSOR if backup.last_table and began_later else Replaced.THE_SAME
    if backup.identity == live.identity:
        return Replaced.THE_SAME
    has_the_same_past = bool(backup.first_tables & live.first_tables)  # Restoring an old backup gives a new identity.
    return Replaced.A_SUCCESSOR if has_the_same_past or (began_later and not is_an_undo) else Replaced.UNRELATED


def _people_in(engine: Engine, hashes: set[str]) -> list[int]:
    """Returns the ids of the people who have data in a database, and whose ids have one of these hashes."""
    with_people = [table for table in metadata.tables.values() if "user_id" in table.c and table is not blocks]
    with connected(engine) as connection:
        everyone = connection.scalars(union(*(select(table.c.user_id) for table in with_people)))
        return [user_id for user_id in everyone if id_hash(user_id) in hashes]


def _read_tables(connection: Connection, facts: Facts) -> None:
    """Sets `is_there`, `first_tables` and `last_table` in `facts`, from the database."""
    facts.is_there = inspect(connection).has_table(formats.VERSION_TABLE)
    if _has_table(connection, tables):
        facts.first_tables = set(connection.scalars(select(tables.c.id).order_by(tables.c.id).limit(TABLES_COMPARED)))
        facts.last_table = connection.scalar(select(func.max(tables.c.id))) or 0


def _read_deletions(connection: Connection, facts: Facts) -> None:
    """Adds the database's deletions to `facts`."""
    facts.deletions.update(deletions_in(connection))


def _read_blocks(connection: Connection, facts: Facts) -> None:
    """Sets `facts.blocks` from the database, unless its format has no blocks."""
    if _has_table(connection, blocks):
        facts.blocks = {(row.guild_id, row.user_id) for row in connection.execute(select(blocks))}


def _read_crowns(connection: Connection, facts: Facts) -> None:
    """Sets `facts.crowns` from the database."""
    facts.crowns = crowns.read(connection)


def _has_table(connection: Connection, table: Table) -> bool:
    return inspect(connection).has_table(table.name)
