"""Answers commands that fail outside the dispatcher, such as on a check, and spots options that Discord garbles."""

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
    """Tells the person why a check refused their command, or else logs the error and tells them that it failed."""
    say = i18n.translator(i18n.of_locale(interaction.locale.value))
    is_refusal = isinstance(error, app_commands.CheckFailure)
    if not is_refusal:
        log.error("The command /%s failed", interaction.command and interaction.command.qualified_name, exc_info=error)
    if not interaction.response.is_done():  # The cog's own error handler may have answered.
        with suppress(discord.HTTPException):
            answer = _explain_refusal(error, say) if is_refusal else say(COMMAND_FAILED)
            await interaction.response.send_message(answer, ephemeral=True)
    elif not is_refusal and interaction.response.type is discord.InteractionResponseType.deferred_channel_message:
        await interaction.followup.send(say(COMMAND_FAILED), ephemeral=True)


async def prefix_command_failed(context: commands.Context[commands.Bot], error: commands.CommandError) -> None:
    """Answers a prefix command that failed, unless it has an error handler of its own.

    A command that is not found gets no answer here, since `@Dicejack roll` is a move.
    """
    command, cog = context.command, context.cog
    if not command or command.has_error_handler() or (cog and cog.has_error_handler()):
        return
    if isinstance(error, commands.CheckFailure | commands.CommandOnCooldown):
        answer = _explain_refusal(error, i18n.ENGLISH)
    elif isinstance(error, commands.UserInputError):
        answer = f"{command.qualified_name} {command.signature}"
    else:
        log.error("The command %s failed", command.qualified_name, exc_info=error)
        answer = COMMAND_FAILED
    await context.send(answer, ephemeral=True)


def _explain_refusal(error: Exception, say: Translator) -> str:
    """Returns the sentence that says why one of discord.py's checks or cooldowns refused a command."""
    match error:
        case app_commands.MissingPermissions() | commands.MissingPermissions():
            return say("For that you need: {names}.", names=_as_discord_names(error.missing_permissions, say))
        case app_commands.BotMissingPermissions() | commands.BotMissingPermissions():
            names = _as_discord_names(error.missing_permissions, say)
            return say("For that I need: {names}. Ask an admin.", names=names)
        case app_commands.CommandOnCooldown() | commands.CommandOnCooldown():
            return say("Not so fast. Try again in {number} s.", number=int(error.retry_after) + 1)
        case _:
            return say("You can't use that command here.")


def _as_discord_names(permissions: list[str], say: Translator) -> str:
    """Lists permissions in words, as Discord's settings name them, such as "Manage Server" for `manage_guild`."""
    return say.all_of([name.replace("guild", "server").replace("_", " ").title() for name in permissions])


def options_fit(interaction: discord.Interaction) -> bool:
    """Says whether each option that a slash command was given has its declared type, choices and range.

    discord.py trusts Discord to see to that. A value that does not fit must never be stored.
    """
    command, given = interaction.command, interaction.namespace
    if not isinstance(command, app_commands.Command):
        return True
    return all(
        _fits(option, given[option.display_name]) for option in command.parameters if option.display_name in given
    )


def _fits(option: app_commands.Parameter, value: object) -> bool:
    """Says whether a value has an option's type, is one of its choices, and is within whichever bounds it has."""
    if option.type in _TYPES and type(value) is not _TYPES[option.type]:
        return False
    if option.choices and value not in [choice.value for choice in option.choices]:
        return False
    if type(value) is not int:
        return True
    is_too_low = option.min_value is not None and value < option.min_value
    is_too_high = option.max_value is not None and value > option.max_value
    return not is_too_low and not is_too_high
