"""Putting a backup back, with the deletions and the blocks of the database that it replaces."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, NamedTuple

from sqlalchemy import Engine, Table, insert, inspect, select, union

from bot.db import backups, copy, drafts, locks, replaced
from bot.db.connection import StorageError, connected, engine_of, explained, file_of
from bot.db.copy import Progress
from bot.db.migrate import migrate, revision_of
from bot.db.schema import blocks, forgotten, id_hash, metadata

Rows = dict[Table, set[tuple[Any, ...]]]
Erase = Callable[[Engine, list[int]], None]
"""Deletes these people from that database."""


class Restored(NamedTuple):
    kept: Path | None  # The copy of what it replaced, if there was anything.
    deletions: int  # Those that the backup did not record.
    blocks: int
    knows_all: bool  # Whether the database that it replaced could say what has happened since.


def restore(file: Path, target: Engine, erase: Erase, progress: Progress) -> Restored:
    backup, database = engine_of(file), file_of(target)
    if database == file.resolve():
        raise StorageError(f"{file} is the database itself. Name a backup.")
    backups.check(file)
    with locks.one_command(target), locks.bot_stopped(target):
        if database and database.exists():
            drafts.make_one_file(database)  # From here on, what cannot be read is damaged, and not merely busy.
        recorded, _ = _deletions_and_blocks(backup)
        latest, is_whole = _deletions_and_blocks(target)
        # A bot that has lost its database makes a new one, which knows nothing.
        is_the_same = backups.identity_of(backup) in (None, backups.identity_of(target))
        missing = {table: rows - recorded[table] for table, rows in latest.items()}

        def prepare(draft: Path) -> None:
            copy.into_file(backup, draft, progress)
            with explained(str(draft)):
                backups.set_mark(draft, 0, 0)
            if any(missing.values()):  # Otherwise it keeps its format, so that an upgrade can be undone.
                _carry_over(engine_of(draft), missing, erase)

        kept = _replace_file(database, prepare) if database else _replace_tables(target, file.parent, prepare, progress)
    return Restored(kept, len(missing[forgotten]), len(missing[blocks]), is_whole and is_the_same)


def _deletions_and_blocks(engine: Engine) -> tuple[Rows, bool]:
    """And whether that is all of them. A format from before one of these tables has none."""
    found: Rows = {forgotten: set(), blocks: set()}
    if (file := file_of(engine)) and not file.exists():
        return found, False
    is_whole = True
    for table, rows in found.items():
        try:
            with connected(engine) as connection:
                names = inspect(connection).get_table_names()
                is_whole &= "alembic_version" in names
                rows.update(map(tuple, connection.execute(select(table))) if table.name in names else ())
        except StorageError:
            if not file:  # On a server, that is a fault which will pass.
                raise
            is_whole = False
    return found, is_whole


def _carry_over(draft: Engine, missing: Rows, erase: Erase) -> None:
    migrate(draft)
    hashes = {hashed for hashed, _ in missing[forgotten]}
    with_people = [table for table in metadata.tables.values() if "user_id" in table.c and table is not blocks]
    with connected(draft) as connection:
        everyone = connection.scalars(union(*(select(table.c.user_id) for table in with_people)))
        people = [user_id for user_id in everyone if id_hash(user_id) in hashes]
        connection.exec_driver_sql("BEGIN IMMEDIATE")
        for table, rows in missing.items():
            for row in rows:
                connection.execute(insert(table).prefix_with("OR IGNORE").values(row))
        connection.commit()
    erase(draft, people)
    drafts.make_one_file(Path(str(draft.url.database)))


def _replace_file(database: Path, prepare: Callable[[Path], None]) -> Path | None:
    with drafts.draft_of(database) as draft:
        prepare(draft)
        return replaced.keep_file(database) if database.exists() else None


def _replace_tables(target: Engine, folder: Path, prepare: Callable[[Path], None], progress: Progress) -> Path | None:
    with connected(target) as connection:
        has_tables = revision_of(connection) is not None
    with drafts.scratch_file(folder) as draft, ExitStack() as on_failure:
        prepare(draft)
        kept = backups.back_up(target, folder, progress, replaced.PREFIX) if has_tables else None
        if kept:
            on_failure.callback(kept.unlink)
        with connected(target) as writing:
            found = copy.tables_of(writing)
            ours = [table for name, table in found.tables.items() if name in (*metadata.tables, "alembic_version")]
            found.drop_all(writing, ours)
            copy.copy_rows(engine_of(draft), writing, progress)
            if kept:
                replaced.note_folder(writing, kept.parent)
            on_failure.pop_all()  # A commit that fails may have happened.
            writing.commit()
    return kept
