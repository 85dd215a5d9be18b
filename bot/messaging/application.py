"""What Discord knows about this application: its switches, its invite link and its commands."""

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
FEW_LOGINS = 200
SPARE_LOGINS = 10  # For the connections that a running bot has to make afresh.
ENTRY_POINT = 4  # The type of the command that launches an Activity.
ENTRY_POINT_LEFT_OUT = 50240
LONGEST_PAUSE = 900  # Seconds between tries at registering.
# Commands and their options keep their English names.
TRANSLATED_PARTS = (Part.command_description, Part.group_description, Part.parameter_description, Part.choice_name)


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


async def log_in(client: discord.Client, token: str) -> tuple[discord.AppInfo, Logins]:
    """Without connecting. Intents cannot be changed on a client, so a throw-away one asks first which we may have."""
    await client.login(token)
    assert client.application
    return client.application, Logins(*await gateway.logins(client))


def reads_words(app: discord.AppInfo) -> bool:
    return app.flags.gateway_message_content or app.flags.gateway_message_content_limited


def allows_user_install(app: discord.AppInfo) -> bool:
    """Discord rejects commands for a kind of install that is switched off in the Portal."""
    return app.user_integration_config is not None or app.guild_integration_config is None


def lacking(granted: discord.Permissions) -> str:
    """Those that the bot needs and has not got, as Discord names them."""
    missing = [name for name, wanted in PERMISSIONS if wanted and not getattr(granted, name)]
    names = ["View Channel" if name == "read_messages" else name.replace("_", " ").title() for name in missing]
    return "" if granted.administrator else ", ".join(names)


def invite_link(application_id: int) -> str:
    return discord.utils.oauth_url(application_id, permissions=PERMISSIONS)


class Translator(app_commands.Translator):
    async def translate(
        self, string: app_commands.locale_str, locale: discord.Locale, context: app_commands.TranslationContextTypes
    ) -> str | None:
        if locale.value not in i18n.TRANSLATED or not is_translated(context):
            return None
        return i18n.translator(locale.value).catalogue.gettext(string.message)


def is_translated(context: app_commands.TranslationContextTypes) -> bool:
    """A language is named in itself, so that its readers can find it."""
    names_a_language = context.location is Part.choice_name and context.data.value in i18n.ALL
    return context.location in TRANSLATED_PARTS and not names_a_language


async def provide(tree: app_commands.CommandTree, sender: Sender, markup: Markup, *, register: bool) -> None:
    """Goes on until the commands are registered, translations and all. Only one process may `register` them."""
    pause, refusals = 1, 0
    while True:
        failure = await _register(tree, sender, Translator()) if register else None
        refusals += bool(failure and failure.status == 400)
        if failure and refusals == 2:
            if await _register(tree, sender, None):
                refusals = 1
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
    """Returns the reply if it is a failure."""

    async def sync() -> bool:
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
    """`sync` cannot list such a command, and it is not ours to delete."""
    listing = HttpRequest("register the commands", "GET", f"/applications/{tree.client.application_id}/commands")
    theirs = [command for command in await sender.send_with_retries(listing) if command.get("type") == ENTRY_POINT]
    ours = [
        await command.get_translated_payload(tree, tree.translator) if tree.translator else command.to_dict(tree)
        for command in tree.get_commands()
    ]
    await sender.send_with_retries(listing._replace(method="PUT", body=ours + theirs))


def by_whole_name(tree: app_commands.CommandTree, ids: dict[str, int]) -> dict[str, int]:
    """The id to mention each command by, which is that of its group."""
    names = [each.qualified_name for each in tree.walk_commands() if isinstance(each, app_commands.Command)]
    return {name: ids[name.split()[0]] for name in names if name.split()[0] in ids}
