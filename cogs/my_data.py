"""The slash commands for a person's own data."""

import asyncio
import logging
from contextlib import suppress

from discord import Interaction, app_commands
from discord.ext import commands, tasks

from bot.chat import personal
from bot.chat.call import now
from bot.chat.client import Dicejack
from bot.db import replaced
from bot.db.connection import StorageError
from bot.storage import deletions

log = logging.getLogger(__name__)


class MyData(commands.Cog):
    mydata = app_commands.Group(name="mydata", description="Your data")

    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    async def cog_unload(self) -> None:
        self.finish_deletions.cancel()
        self.remove_old_copies.cancel()

    @commands.Cog.listener()
    async def on_shard_connect(self, shard: int) -> None:
        if shard == 0 and not self.finish_deletions.is_running():
            self.finish_deletions.start()
        if not self.remove_old_copies.is_running():
            self.remove_old_copies.start()

    @tasks.loop(minutes=1)
    async def finish_deletions(self) -> None:
        """Those that a crash or a fault cut short."""
        with suppress(StorageError):  # The clock logs it.
            for user_id in await self.bot.db.read(deletions.unfinished):
                try:
                    await personal.finish_forgetting(self.bot, user_id)
                except Exception:  # A loop ends at its first exception.
                    log.exception("A deletion could not be finished, and is tried again in a minute")

    @tasks.loop(hours=1)
    async def remove_old_copies(self) -> None:
        with suppress(StorageError):
            for file in await asyncio.to_thread(replaced.remove_old, self.bot.db.engine, now()):
                log.info("Removed %s, which a restore replaced %d days ago", file, replaced.KEPT_FOR.days)

    @mydata.command(description="Get your data")
    async def export(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, personal.send_export, interaction.filesize_limit)

    @mydata.command(description="Delete your data")
    async def delete(self, interaction: Interaction) -> None:
        await self.bot.serve(interaction, personal.ask_before_forgetting)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(MyData(bot))
