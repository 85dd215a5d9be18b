"""Queries for the language that a person was last seen to read. English is the default, so it is not stored."""

from sqlalchemy import Executable, bindparam, delete, select

from bot.core.language import DEFAULT
from bot.storage.schema import people
from bot.storage.transaction import Insert, Transaction, parameters

_them = people.c.user_id == bindparam("user_id")
_LANGUAGE = select(people.c.language).where(_them)
_ERASE = delete(people).where(_them)


def _put(insert: Insert) -> Executable:
    add = insert(people).values(parameters("user_id", "language"))
    return add.on_conflict_do_update(index_elements=people.primary_key, set_={"language": add.excluded.language})


def language(tx: Transaction, user_id: int) -> str:
    row = tx.row(_LANGUAGE, user_id=user_id)
    return str(row[0]) if row else DEFAULT


def note_language(tx: Transaction, user_id: int, language: str) -> None:
    tx.run(_ERASE if language == DEFAULT else _put, user_id=user_id, language=language)


def erase(tx: Transaction, user_id: int) -> None:
    tx.run(_ERASE, user_id=user_id)
