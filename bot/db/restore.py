"""Puts a backup in the place of the database, and keeps a copy of what it replaces."""

import stat
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from sqlalchemy import Connection, Engine, inspect, update

from bot import owners
from bot.db import backups, carry_over, copy, drafts, formats, heartbeats, last_seen, locks, replaced, schema
from bot.db.carry_over import Changes, Erase, Facts
from bot.db.connection import StorageError, connected, engine_of, explained, file_of, name_of
from bot.db.copy import Progress


class Restored(NamedTuple):
    """Holds what a restore did, for the command to report."""

    changes: Changes
    damaged_backups: list[Path]  # Other backups that are damaged, so that their deletions could not be read.
    was_upgraded: bool
    kept: Path | None  # The copy of the database that was replaced, if there was one.


def restore(file: Path, target: Engine, erase: Erase, progress: Progress) -> Restored:
    """Replaces the `target` database with the backup in `file`, and keeps a copy of what was there.

    The deletions and blocks that came after the backup are carried over, so that a restore brings nobody's data back.
    The backup itself is not changed. Raises `InUse` if a bot is running.
    """
    backup, database = engine_of(file), file_of(target)
    if database == file.resolve():
        raise StorageError(f"{file} is the database itself. Name a backup.")
    backups.check(file)
    with locks.one_command(target), locks.bot_stopped(target):
        _must_be_replaceable(target, backup)
        if database and drafts.has_data(database):
            drafts.make_one_file(database)  # From here on, what cannot be read is damaged, and not merely busy.
        live, now = carry_over.facts_of(target), last_seen.time_for_a_command(target, backup)
        others, damaged = _other_backups(file, target)
        changes = carry_over.changes_to(file, live, others)
        # On SQLite, the draft takes the database's place as this block ends. On PostgreSQL, its rows are copied.
        drafting = drafts.draft_of(database, owned_like=database) if database else drafts.scratch_file(file.parent)
        with drafting as draft:
            copy.into_file(backup, draft, progress)
            with explained(str(draft)):
                backups.set_mark(draft, 0, 0)
            was_upgraded = carry_over.apply(changes, draft, erase, now)
            _keep_the_later_time(draft, now)
            if database:
                kept = _keep_copy_and_permissions(database, draft, now)
            else:
                kept = _replace_tables(target, live, draft, file, now, progress)
    return Restored(changes, damaged, was_upgraded, kept)


def _must_be_replaceable(target: Engine, backup: Engine) -> None:
    """Raises `StorageError` if a restore into `target` could remove something that is not Dicejack's.

    On PostgreSQL it also refuses the format of a newer release.
    """
    if not (database := file_of(target)):
        with connected(target) as connection:
            formats.must_be_ours(connection)
            formats.revision_of(connection)  # This raises if the format is a newer release's.
        return
    with connected(backup) as connection:
        backed_up = formats.other_tables(connection)  # A cog may keep tables in the file, and its backups have them.
    others: list[str] = []
    if drafts.has_data(database):
        # A file that is too damaged to read may be replaced, since a whole copy of it is kept.
        with suppress(StorageError), connected(target) as connection:
            if not formats.own_tables(connection):
                others = formats.other_tables(connection)
            elif formats.stored_revision(connection) in formats.revisions():  # A newer version has tables of its own.
                others = [name for name in formats.other_tables(connection) if name not in backed_up]
    if others:
        raise StorageError(
            f"The database {database} was left as it is: its table {others[-1]!a} may be another program's, and a "
            "restore replaces the whole file. Check DATABASE_URL, or move that file away first."
        )


def _other_backups(file: Path, target: Engine) -> tuple[list[Path], list[Path]]:
    """Returns two lists of the other files that may record deletions: the sound ones, and the damaged backups.

    It looks at the backups beside `file` and in the bot's own folder, and at the copies that earlier restores kept.
    """
    database = file_of(target)
    folders = {file.parent, file.resolve().parent, *([backups.own_folder(database)] if database else [])}
    found = {each.resolve() for folder in folders for each in backups.all_in(folder)}
    found = {each for each in found if each not in (file.resolve(), database)}
    kept = {each.file for each in replaced.copies(target) if not replaced.why_it_stays(each.file)} - {file.resolve()}
    sound = kept | set(filter(backups.is_intact, found))
    return sorted(sound), sorted(found - sound)


def _keep_the_later_time(draft: Path, now: float) -> None:
    """Writes `now` into the draft's `last_seen` row, if `now` is ahead of this machine's clock.

    Otherwise, on a machine whose clock is slow, the next command would go by the backup's older time.
    """
    with connected(engine_of(draft)) as connection:
        if now > time.time() and inspect(connection).has_table(schema.last_seen.name):
            connection.execute(update(schema.last_seen).values(at=now))


def _keep_copy_and_permissions(database: Path, draft: Path, now: float) -> Path | None:
    """Copies a SQLite file that is about to be replaced, and returns the copy, or None if there was nothing to copy.

    It also gives `draft` the file's permissions, except that the owner can always read and write, and others cannot.
    """
    if drafts.has_data(database):
        draft.chmod(stat.S_IMODE(database.stat().st_mode) & ~stat.S_IRWXO | stat.S_IRUSR | stat.S_IWUSR)
    return replaced.keep_file(database, now)


def _replace_tables(
    target: Engine, live: Facts, draft: Path, file: Path, now: float, progress: Progress
) -> Path | None:
    """Replaces Dicejack's tables in PostgreSQL with those of `draft`, in one transaction.

    It first backs up the present tables into the folder of `file`, and returns that copy, or None if there were none.
    """
    with ExitStack() as on_failure:
        kept = backups.back_up(target, file.parent, now, progress, replaced.PREFIX) if live.is_there else None
        if kept:
            on_failure.callback(kept.unlink)
            owners.give(kept, like=file)
        with connected(target) as writing:
            if ours := sorted(formats.own_tables(writing)):
                writing.exec_driver_sql(f"LOCK TABLE {', '.join(ours)}")
                _must_be_unchanged(writing, ours, live)
                writing.exec_driver_sql(f"DROP TABLE {', '.join(ours)}")
            copy.copy_rows(engine_of(draft), writing, progress)
            if kept:
                replaced.note(writing, kept)
            on_failure.pop_all()  # The copy stays from here on, since a commit that fails may still have happened.
            writing.commit()
    return kept


def _must_be_unchanged(connection: Connection, ours: list[str], live: Facts) -> None:
    """Raises `StorageError` if a bot has started, or someone has been deleted, since `live` was read.

    Behind a pooler, no lock prevents either.
    """
    has_a_bot = schema.heartbeats.name in ours and heartbeats.fresh(connection)
    if has_a_bot or set(carry_over.deletions_in(connection)) != live.deletions:
        raise StorageError(
            f"Dicejack was run on {name_of(connection.engine)} during the restore, so nothing was changed. "
            "Stop it, and restore again."
        )
