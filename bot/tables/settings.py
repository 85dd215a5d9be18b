"""A server's defaults. Only what it has changed is stored, so the rest follows the host's."""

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
    row = tx.row(_GET, id=guild_id)
    return dict(json.loads(row[0])) if row else {}


def _store(tx: Transaction, guild_id: int, settings: Settings) -> None:
    tx.run(_PUT, id=guild_id, settings=json.dumps(settings))


def of_server(tx: Transaction, guild_id: int | None, defaults: Settings) -> Settings:
    return {**defaults, **_stored(tx, guild_id)} if guild_id else defaults


def shared_language(in_force: Settings, openers: str) -> str:
    """For whatever a whole channel reads."""
    return openers if (language := in_force.get("language", AUTO)) == AUTO else str(language)


def change(tx: Transaction, guild_id: int, defaults: Settings, changes: Settings) -> Settings:
    if changes:
        _store(tx, guild_id, {**_stored(tx, guild_id), **changes})
    return of_server(tx, guild_id, defaults)
