"""A server's defaults. Only what it has changed is stored, so the rest follows the host's."""

from typing import Any

from bot.play.table import House
from bot.storage import servers
from bot.storage.transaction import Transaction


def _given(changes: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in changes.items() if value is not None}


def changed(house: House, changes: dict[str, Any]) -> House:
    return house._replace(**_given(changes))


def of_server(tx: Transaction, guild_id: int, defaults: House) -> House:
    return changed(defaults, servers.get(tx, guild_id)) if guild_id else defaults


def change(tx: Transaction, /, guild_id: int, defaults: House, **changes: Any) -> House:
    if given := _given(changes):
        servers.put(tx, guild_id, servers.get(tx, guild_id) | given)
    return of_server(tx, guild_id, defaults)
