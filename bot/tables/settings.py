"""Stores a server's settings. Only those that it has changed are stored, so the rest follow the host's defaults."""

import json

from sqlalchemy import bindparam, select

from bot.db.schema import servers
from bot.db.transaction import Transaction, upsert
from bot.games.game import Settings
from bot.i18n import AUTO

_this = servers.c.id == bindparam("id")
_GET = select(servers.c.settings).where(_this)
_PUT = upsert(servers, replacing=["settings"])


def _stored(tx: Transaction, guild_id: int) -> Settings:
    """Returns the settings that a server has changed."""
    row = tx.row(_GET, id=guild_id)
    return dict(json.loads(row[0])) if row else {}


def _store(tx: Transaction, guild_id: int, settings: Settings) -> None:
    """Saves the settings that a server has changed, in place of those stored before."""
    tx.run(_PUT, id=guild_id, settings=json.dumps(settings))


def of_server(tx: Transaction, guild_id: int | None, defaults: Settings) -> Settings:
    """Returns the settings in force in a server: its own over the host's defaults.

    Outside one, it returns the defaults.
    """
    return {**defaults, **_stored(tx, guild_id)} if guild_id else defaults


def shared_language(in_force: Settings, openers: str) -> str:
    """Returns the language for what a whole channel reads: the server's if it has set one, and otherwise `openers`."""
    language = in_force.get("language", AUTO)
    return openers if language == AUTO else str(language)


def change(tx: Transaction, guild_id: int, defaults: Settings, changes: Settings) -> Settings:
    """Saves some changes to a server's settings, and returns all that are then in force."""
    if changes:
        _store(tx, guild_id, {**_stored(tx, guild_id), **changes})
    return of_server(tx, guild_id, defaults)
