"""Queries for the language that a person was last seen to read. English is the default, so it is not stored."""

from sqlalchemy import bindparam, delete, select

from bot.db.schema import people
from bot.db.transaction import Transaction, upsert
from bot.i18n import DEFAULT

_them = people.c.user_id == bindparam("user_id")
_LANGUAGE = select(people.c.language).where(_them)
_ERASE = delete(people).where(_them)
_PUT = upsert(people, replacing=["language"])


def language(tx: Transaction, user_id: int) -> str:
    row = tx.row(_LANGUAGE, user_id=user_id)
    return str(row[0]) if row else DEFAULT


def note_language(tx: Transaction, user_id: int, language: str) -> None:
    tx.run(_ERASE if language == DEFAULT else _PUT, user_id=user_id, language=language)


def erase(tx: Transaction, user_id: int) -> None:
    tx.run(_ERASE, user_id=user_id)
