"""What Discord knows about this application: its switches, its invite link and its commands."""

import logging
from collections.abc import Iterator
from typing import NamedTuple

import aiohttp
import discord
from discord import app_commands
from discord.ext import commands

from bot.core import language
from bot.core.game import Json

log = logging.getLogger(__name__)

DISCORD_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)
PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    send_messages_in_threads=True,
)
SWITCH_ON_WORDS = (
    "Message Content is off, so servers play by buttons, commands and @mentions. For typed words, turn on "
    "Developer Portal > Bot > Message Content Intent, then restart."
)
FEW_LOGINS = 200
SPARE_LOGINS = 10  # For the connections that a running bot has to make afresh.
ENTRY_POINT = 4  # The type of the command that launches an Activity.
_COMPARED = ("name", "description", "type", "required", "min_value", "max_value", "value", "default_member_permissions")


def describe(fault: Exception) -> str:
    """For the log. A fault's own text can hold a URL with a token in it."""
    return (
        f"HTTP {fault.status}, code {fault.code}" if isinstance(fault, discord.HTTPException) else type(fault).__name__
    )


class Logins(NamedTuple):
    """Discord allows 1,000 a day, one for each shard that connects, and resets the token of a bot that uses them up."""

    remaining: int
    reset_after: float  # Seconds.
    shards: int  # As many as Discord recommends.

    @property
    def are_few(self) -> bool:
        return self.remaining < FEW_LOGINS

    def wait(self, needed: int) -> float:
        """Seconds to hold this start back, so that those which are left last until there are more."""
        spare = self.remaining - SPARE_LOGINS
        if needed > spare:
            return self.reset_after
        return self.reset_after * needed / spare if self.are_few else 0


async def application(token: str) -> tuple[discord.AppInfo, Logins]:
    """Intents cannot be changed on a client, so a throw-away one asks first which we may have."""
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        await client.login(token)
        shards, _, limit = await client.http.get_bot_gateway()
        assert client.application
        return client.application, Logins(limit["remaining"], limit["reset_after"] / 1000, shards)


def reads_words(app: discord.AppInfo) -> bool:
    return app.flags.gateway_message_content or app.flags.gateway_message_content_limited


def allows_user_install(app: discord.AppInfo) -> bool:
    """Discord rejects commands for a kind of install that is switched off in the Portal."""
    return app.user_integration_config is not None or app.guild_integration_config is None


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


def are_current(theirs: list[Json], ours: list[Json]) -> bool:
    others = entry_points(theirs)
    return sorted(_essence(each) for each in theirs if each not in others) == sorted(map(_essence, ours))


def entry_points(theirs: list[Json]) -> list[Json]:
    return [command for command in theirs if command.get("type") == ENTRY_POINT]


async def command_ids(bot: commands.AutoShardedBot, *, register: bool) -> dict[str, int]:
    """The id to mention each command by. If asked, it first registers the commands, should they have changed."""
    application_id = bot.application_id or 0
    theirs = await registered(bot, application_id)
    if register and not are_current(theirs, ours := translated(bot)):
        # Discord refuses a list that leaves out an Entry Point command.
        theirs = await bot.http.request(_route("PUT", application_id), json=ours + entry_points(theirs))
        log.info("Registered %d commands", len(theirs))
    ids = {command["name"]: int(command["id"]) for command in theirs if command.get("type", 1) == 1}
    names = [each.qualified_name for each in bot.tree.walk_commands() if isinstance(each, app_commands.Command)]
    return {name: ids[name.split()[0]] for name in names if name.split()[0] in ids}


def texts_in(part: Json) -> Iterator[tuple[Json, str]]:
    """Each part of a command that is translated, with its key. Commands and options keep their English names."""
    yield part, "description"
    for choice in part.get("choices", []):
        if choice["value"] not in (language.DEFAULT, *language.TRANSLATED):  # A language is named in itself.
            yield choice, "name"
    for option in part.get("options", []):
        yield from texts_in(option)


def translated(bot: commands.AutoShardedBot) -> list[Json]:
    """Our commands as Discord is to have them."""
    ours = [command.to_dict(bot.tree) for command in bot.tree.get_commands()]
    texts = [text for command in ours for text in texts_in(command)]
    for name in language.TRANSLATED:
        catalogue = language.read(name)
        for part, key in texts:
            part.setdefault(f"{key}_localizations", {})[name] = catalogue.gettext(part[key])
    return ours


async def registered(bot: commands.AutoShardedBot, application_id: int) -> list[Json]:
    """discord.py's own call for this leaves out the translations."""
    listed: list[Json] = await bot.http.request(_route("GET", application_id), params={"with_localizations": "true"})
    return listed


def _route(method: str, application_id: int) -> discord.http.Route:
    return discord.http.Route(method, "/applications/{application_id}/commands", application_id=application_id)


def _essence(part: Json) -> str:
    """Discord adds ids and drops defaults, so only what we set is compared."""
    own = [str(part.get(key) or "") for key in _COMPARED]
    places = [sorted(part.get(key) or []) for key in ("contexts", "integration_types")]
    translations = [sorted((part.get(f"{key}_localizations") or {}).items()) for key in ("name", "description")]
    inner = [_essence(each) for key in ("options", "choices") for each in part.get(key) or []]
    return repr([own, places, translations, inner])
