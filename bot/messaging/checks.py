"""Commands that go wrong outside the dispatcher: those of other cogs, and those that Discord garbles."""

import logging
from contextlib import suppress

import discord
from discord import AppCommandOptionType as OptionType
from discord import app_commands
from discord.ext import commands

from bot import i18n
from bot.i18n import Translator

log = logging.getLogger(__name__)

COMMAND_FAILED = i18n.later("Something went wrong with that command.")
_TYPES = {OptionType.integer: int, OptionType.string: str, OptionType.boolean: bool}


async def slash_command_failed(interaction: discord.Interaction, error: app_commands.AppCommandError) -> None:
    say = i18n.translator(i18n.of_locale(interaction.locale.value))
    is_refusal = isinstance(error, app_commands.CheckFailure)
    if not is_refusal:
        log.error("The command /%s failed", interaction.command and interaction.command.qualified_name, exc_info=error)
    if not interaction.response.is_done():  # The cog's own handler may have answered.
        with suppress(discord.HTTPException):
            answer = _refusal(error, say) if is_refusal else say(COMMAND_FAILED)
            await interaction.response.send_message(answer, ephemeral=True)
    elif not is_refusal and interaction.response.type is discord.InteractionResponseType.deferred_channel_message:
        await interaction.followup.send(say(COMMAND_FAILED), ephemeral=True)


async def prefix_command_failed(context: commands.Context[commands.Bot], error: commands.CommandError) -> None:
    """Dicejack has none of its own, so `@Dicejack roll` is no fault."""
    if not context.command or context.command.has_error_handler() or (context.cog and context.cog.has_error_handler()):
        return
    if isinstance(error, commands.CheckFailure | commands.CommandOnCooldown):
        answer = _refusal(error, i18n.ENGLISH)
    elif isinstance(error, commands.UserInputError):
        answer = f"{context.command.qualified_name} {context.command.signature}"
    else:
        log.error("The command %s failed", context.command.qualified_name, exc_info=error)
        answer = COMMAND_FAILED
    await context.send(answer, ephemeral=True)


def _refusal(error: Exception, say: Translator) -> str:
    match error:
        case app_commands.MissingPermissions() | commands.MissingPermissions():
            return say("For that you need: {names}.", names=_named(error.missing_permissions, say))
        case app_commands.BotMissingPermissions() | commands.BotMissingPermissions():
            return say("For that I need: {names}. Ask an admin.", names=_named(error.missing_permissions, say))
        case app_commands.CommandOnCooldown() | commands.CommandOnCooldown():
            return say("Not so fast. Try again in {number} s.", number=int(error.retry_after) + 1)
        case _:
            return say("You can't use that command here.")


def _named(permissions: list[str], say: Translator) -> str:
    return say.all_of([name.replace("guild", "server").replace("_", " ").title() for name in permissions])


def options_fit(interaction: discord.Interaction) -> bool:
    """discord.py trusts Discord to keep to each option's type and range. What does not must never be stored."""
    command = interaction.command
    for option in command.parameters if isinstance(command, app_commands.Command) else ():
        if option.name not in interaction.namespace:
            continue
        value = interaction.namespace[option.name]
        if option.type in _TYPES and type(value) is not _TYPES[option.type]:
            return False
        if option.choices and value not in [choice.value for choice in option.choices]:
            return False
        if type(value) is int and not (option.min_value or 0) <= value <= (option.max_value or value):
            return False
    return True
