"""Passes the slash commands of our `Cog` through the dispatcher, and answers any command that fails."""

import asyncio
from typing import Any

import discord
from discord import Interaction, app_commands

from bot.dispatcher import Dispatcher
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
        """Leaves what a handler of our `Cog` raised to the dispatcher. Answers anything else, such as a cooldown."""
        if "context" in interaction.extras and isinstance(error, app_commands.CommandInvokeError):
            interaction.extras["raised"] = error.original
        else:
            await checks.slash_command_failed(interaction, error)


def _wants_a_context(interaction: Interaction) -> bool:
    """Says whether an interaction runs a slash command of a `bot.cog.Cog`, and is not just its autocomplete."""
    if interaction.type is not discord.InteractionType.application_command:
        return False
    cog = getattr(interaction.command, "binding", None)
    return getattr(cog, "commands_get_a_context", False)
