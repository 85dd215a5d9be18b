"""What Discord knows about this application: its switches, its invite link and its commands."""

import logging
from typing import NamedTuple

import aiohttp
import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Part

from bot.chat.wire import Failure, Wire
from bot.core import language
from bot.core.game import Json

log = logging.getLogger(__name__)

DISCORD_FAULTS = (Failure, discord.HTTPException, aiohttp.ClientError, OSError)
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
ENTRY_POINT_LEFT_OUT = 50240
# Commands and their options keep their English names.
TRANSLATED_PARTS = (Part.command_description, Part.group_description, Part.parameter_description, Part.choice_name)


def describe(fault: Exception) -> str:
    """For the log. A fault's own text can hold a URL with a token in it."""
    if isinstance(fault, Failure):
        return str(fault)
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


async def application(token: str) -> discord.AppInfo:
    """Intents cannot be changed on a client, so a throw-away one asks first which we may have."""
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        await client.login(token)
        assert client.application
        return client.application


async def logins(wire: Wire) -> Logins:
    gateway = await wire.fetch("/gateway/bot")
    limit = gateway["session_start_limit"]
    return Logins(limit["remaining"], limit["reset_after"] / 1000, gateway["shards"])


def reads_words(app: discord.AppInfo) -> bool:
    return app.flags.gateway_message_content or app.flags.gateway_message_content_limited


def allows_user_install(app: discord.AppInfo) -> bool:
    """Discord rejects commands for a kind of install that is switched off in the Portal."""
    return app.user_integration_config is not None or app.guild_integration_config is None


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


class Translator(app_commands.Translator):
    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        if locale.value not in language.TRANSLATED or not is_translated(context):
            return None
        return language.translator(locale.value).catalogue.gettext(string.message)


def is_translated(context: app_commands.TranslationContextTypes) -> bool:
    """A language is named in itself, so that its readers can find it."""
    names_a_language = context.location is Part.choice_name and context.data.value in language.ALL
    return context.location in TRANSLATED_PARTS and not names_a_language


def entry_points(commands: list[Json]) -> list[Json]:
    return [command for command in commands if command.get("type") == ENTRY_POINT]


async def register(tree: app_commands.CommandTree, wire: Wire) -> None:
    await tree.set_translator(translator := Translator())
    try:
        await tree.sync()
    except discord.HTTPException as refusal:
        if refusal.code != ENTRY_POINT_LEFT_OUT:
            raise
        # `sync` cannot list such a command, and it is not ours to delete.
        path = f"/applications/{tree.client.application_id}/commands"
        ours = [await command.get_translated_payload(tree, translator) for command in tree.get_commands()]
        await wire.fetch(path, "PUT", ours + entry_points(await wire.fetch(path)))


async def command_ids(tree: app_commands.CommandTree) -> dict[str, int]:
    """The id to mention each command by, which is that of its group."""
    slash = discord.AppCommandType.chat_input
    ids = {command.name: command.id for command in await tree.fetch_commands() if command.type is slash}
    names = [each.qualified_name for each in tree.walk_commands() if isinstance(each, app_commands.Command)]
    return {name: ids[name.split()[0]] for name in names if name.split()[0] in ids}
