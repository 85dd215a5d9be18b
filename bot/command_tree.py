"""Passes the slash commands of our `Cog` through the dispatcher, and answers any command that fails."""

import asyncio
from typing import Any

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from bot.dispatcher import Dispatcher
from bot.errors import Refused
from bot.messaging import checks


class CommandTree(app_commands.CommandTree[Any]):
    """Does for every command what a cog's own hooks could, so that a cog is free to override those."""

    dispatcher: Dispatcher  # The bot sets this, since discord.py makes the tree before the bot has its parts.

    async def interaction_check(self, interaction: Interaction, /) -> bool:
        """Gives a command of our `Cog` its `Context`, and says whether it may run. Any other command always may."""
        if not _wants_a_context(interaction):
            return True
        ctx = await self.dispatcher.begin(interaction)
        if ctx is None:
            return False
        interaction.extras["context"] = ctx

        def end(command: asyncio.Task[Any]) -> None:
            if not command.cancelled():
                self.dispatcher.end_soon(ctx, interaction.extras.get("raised") or command.exception())

        # discord.py runs each command in a task of its own, and has no one event for all the ways that it can end.
        task = asyncio.current_task()
        assert task
        task.add_done_callback(end)
        return True

    async def on_error(self, interaction: Interaction, error: app_commands.AppCommandError, /) -> None:
        """Leaves what a handler of our `Cog` raised to the dispatcher. Answers anything else, such as a cooldown.

        An error that the command's or the cog's own error handler has answered is only logged.
        """
        if "context" in interaction.extras and isinstance(error, app_commands.CommandInvokeError):
            was_answered = interaction.response.is_done() and _has_an_error_handler(interaction)
            if isinstance(error.original, Refused) or not was_answered:
                interaction.extras["raised"] = error.original
                return
        await checks.slash_command_failed(interaction, error)


def _wants_a_context(interaction: Interaction[Any]) -> bool:
    """Says whether an interaction runs a command of a `bot.cog.Cog`, and is not just its autocomplete."""
    is_a_command = interaction.type is discord.InteractionType.application_command
    return is_a_command and getattr(_cog_of(interaction), "commands_get_a_context", False)


def _has_an_error_handler(interaction: Interaction[Any]) -> bool:
    """Says whether an interaction's command, or that command's cog, has an error handler of its own."""
    command, cog = interaction.command, _cog_of(interaction)
    return bool(command and command.on_error) or bool(cog and cog.has_app_command_error_handler())


def _cog_of(interaction: Interaction[Any]) -> commands.Cog | None:
    """Returns the cog that an interaction's slash command or context menu belongs to, or None if it has none."""
    command = interaction.command
    if command is None:
        return None
    if isinstance(command, app_commands.ContextMenu):
        owner = getattr(command.callback, "__self__", None)
    elif isinstance(command.binding, app_commands.Group):  # The command is a method of a group that a cog may hold.
        cogs = interaction.client.cogs.values()
        owner = next((cog for cog in cogs if command.root_parent in cog.get_app_commands()), None)
    else:
        owner = command.binding
    return owner if isinstance(owner, commands.Cog) else None
