"""A server's defaults. Only what it has changed is stored, so the rest follows the host's."""

from bot.db.transaction import Transaction
from bot.games.game import Settings
from bot.i18n import AUTO
from bot.storage import servers


def of_server(tx: Transaction, guild_id: int | None, defaults: Settings) -> Settings:
    return {**defaults, **servers.get(tx, guild_id)} if guild_id else defaults


def shared_language(in_force: Settings, openers: str) -> str:
    """For whatever a whole channel reads."""
    return openers if (language := in_force.get("language", AUTO)) == AUTO else str(language)


def change(tx: Transaction, guild_id: int, defaults: Settings, changes: Settings) -> Settings:
    if changes:
        servers.put(tx, guild_id, {**servers.get(tx, guild_id), **changes})
    return of_server(tx, guild_id, defaults)
