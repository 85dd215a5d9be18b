"""Reads and sets what Discord knows about this application: its switches, its invite link and its commands."""

import asyncio
import logging
from contextlib import suppress
from typing import NamedTuple

import discord
from discord import app_commands
from discord.app_commands import TranslationContextLocation as Part

from bot import i18n
from bot.messaging import gateway
from bot.messaging.layout import Markup
from bot.messaging.reply import Reply, RequestFailed
from bot.messaging.sender import UPLOAD_TIMEOUT, HttpRequest, Sender

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    attach_files=True,
    read_message_history=True,
    send_messages_in_threads=True,
)
SWITCH_ON_WORDS = (
    "Message Content is off, so servers play by buttons, commands and @mentions. For typed words, turn on "
    "Developer Portal > Bot > Message Content Intent, then restart."
)
FEW_LOGINS = 200  # With fewer logins left today, each start is delayed.
SPARE_LOGINS = 10  # Logins kept back for the connections that a running bot has to make afresh.
ENTRY_POINT = 4  # The type of the command that launches an Activity.
ENTRY_POINT_LEFT_OUT = 50240  # Discord's error code for a registration that would remove the Entry Point command.
LONGEST_PAUSE = 900  # Seconds between tries at registering.
# Commands and their options keep their English names.
TRANSLATED_PARTS = (Part.command_description, Part.group_description, Part.parameter_description, Part.choice_name)


class Logins(NamedTuple):
    """Holds how many logins are left today.

    Discord allows 1,000 a day, one for each shard that connects, and resets the token of a bot that uses them up.
    """

    remaining: int
    reset_after: float  # Seconds until Discord allows more.
    shards: int  # As many as Discord recommends.

    @property
    def are_few(self) -> bool:
        return self.remaining < FEW_LOGINS

    def seconds_to_wait(self, needed: int) -> float:
        """Returns the seconds to delay a start that takes `needed` logins, so that the rest last until the reset."""
        spare = self.remaining - SPARE_LOGINS
        if needed > spare:
            return self.reset_after
        return self.reset_after * needed / spare if self.are_few else 0


async def log_in(client: discord.Client, token: str) -> tuple[discord.AppInfo, Logins]:
    """Logs a client in without connecting to the gateway, and returns the application and the logins left today.

    Intents cannot be changed on a client, so a throw-away one calls this first to learn which we may have.
    """
    await client.login(token)
    assert client.application
    return client.application, Logins(*await gateway.logins(client))


def reads_words(app: discord.AppInfo) -> bool:
    """Says whether the application has the Message Content intent, and so may read what is typed in servers."""
    return app.flags.gateway_message_content or app.flags.gateway_message_content_limited


def allows_user_install(app: discord.AppInfo) -> bool:
    """Says whether people may install the app on their own account. If Discord lists no kind of install, they may.

    Discord rejects commands for a kind of install that is switched off in the Portal.
    """
    return app.user_integration_config is not None or app.guild_integration_config is None


def lacking(granted: discord.Permissions) -> str:
    """Returns the permissions that the bot needs and is not granted, as Discord names them, with commas between.

    The text is empty if none is missing, as for an administrator.
    """
    missing = [name for name, wanted in PERMISSIONS if wanted and not getattr(granted, name)]
    names = ["View Channel" if name == "read_messages" else name.replace("_", " ").title() for name in missing]
    return "" if granted.administrator else ", ".join(names)


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


class Translator(app_commands.Translator):
    """Gives discord.py our catalogues' translations of the commands' descriptions and choices."""

    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        if locale.value not in i18n.TRANSLATED or not is_translated(context):
            return None
        return i18n.translator(locale.value).catalogue.gettext(string.message)


def is_translated(context: app_commands.TranslationContextTypes) -> bool:
    """Says whether this part of a command is to be translated: descriptions and choices are, and names are not.

    A choice of language is left in that language, so that its readers can find it.
    """
    names_a_language = context.location is Part.choice_name and context.data.value in i18n.ALL
    return context.location in TRANSLATED_PARTS and not names_a_language


async def register_commands(tree: app_commands.CommandTree, sender: Sender, markup: Markup, *, register: bool) -> None:
    """Registers the slash commands if `register` is set, and puts their ids in `markup.command_ids`.

    It tries until that has worked, translations and all. If Discord refuses them twice, the commands are registered in
    English meanwhile. Only one process may register them; the others wait for the ids.
    """
    pause, refusals = 1, 0
    while True:
        failure = await _register(tree, sender, Translator()) if register else None
        if failure and failure.status == 400:
            refusals += 1
        if failure and refusals == 2:
            failure_in_english = await _register(tree, sender, None)
            if failure_in_english:
                refusals = 1  # So English is tried again after the next refusal.
            else:
                log.warning("The commands are registered in English only, since Discord refuses a translation.")
                pause = LONGEST_PAUSE
        with suppress(RequestFailed):
            listed = await sender.call("list the commands", tree.fetch_commands)
            slash = discord.AppCommandType.chat_input
            markup.command_ids = by_whole_name(tree, {each.name: each.id for each in listed if each.type is slash})
            if markup.command_ids and not failure:
                return
        await asyncio.sleep(max(pause, sender.ban_left))
        pause = min(2 * pause, LONGEST_PAUSE)


async def _register(tree: app_commands.CommandTree, sender: Sender, translator: Translator | None) -> Reply | None:
    """Sets the tree's translator, and registers its commands. Returns Discord's reply if that fails, or else None."""

    async def sync() -> bool:
        """Syncs the tree. Returns False if Discord refuses because its Entry Point command was left out."""
        try:
            await tree.sync()
        except discord.HTTPException as refusal:
            if refusal.code == ENTRY_POINT_LEFT_OUT:
                return False
            raise
        return True

    await tree.set_translator(translator)
    try:
        if not await sender.call("register the commands", sync, limit=UPLOAD_TIMEOUT):
            await _register_beside_an_entry_point(tree, sender)
    except RequestFailed as failure:
        return failure.reply
    return None


async def _register_beside_an_entry_point(tree: app_commands.CommandTree, sender: Sender) -> None:
    """Registers our commands by a request of our own, which keeps the application's Entry Point command.

    `tree.sync` cannot list such a command, and it is not ours to delete.
    """
    listing = HttpRequest("register the commands", "GET", f"/applications/{tree.client.application_id}/commands")
    theirs = [command for command in await sender.send_with_retries(listing) if command.get("type") == ENTRY_POINT]
    ours = [
        await command.get_translated_payload(tree, tree.translator) if tree.translator else command.to_dict(tree)
        for command in tree.get_commands()
    ]
    await sender.send_with_retries(listing._replace(method="PUT", body=ours + theirs))


def by_whole_name(tree: app_commands.CommandTree, ids: dict[str, int]) -> dict[str, int]:
    """Maps each slash command's qualified name to the id to mention it by, given the top-level commands' `ids`.

    A subcommand has its group's id. A command whose id is not given is left out.
    """
    names = [each.qualified_name for each in tree.walk_commands() if isinstance(each, app_commands.Command)]
    return {name: ids[name.split()[0]] for name in names if name.split()[0] in ids}
