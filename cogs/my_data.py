"""A person's own data: all of it in a file, or none of it anywhere."""

import asyncio
import tempfile
from contextlib import suppress

from discord import Interaction, app_commands
from discord.ext import commands, tasks

from bot.chat.call import Call, now
from bot.chat.client import Dicejack
from bot.chat.parcels import Parcels
from bot.play import export, forgetting
from bot.screens import my_data, replies
from bot.storage import deletions
from bot.storage.errors import StorageError

LARGEST_FILE = 10 << 20


class MyData(commands.Cog):
    mydata = app_commands.Group(name="mydata", description="Your data")

    def __init__(self, bot: Dicejack) -> None:
        self.bot, self.serve = bot, bot.desk.serve

    async def cog_unload(self) -> None:
        self.finish_deletions.cancel()

    @commands.Cog.listener()
    async def on_shard_connect(self, shard: int) -> None:
        if shard == 0 and not self.finish_deletions.is_running():
            self.finish_deletions.start()

    @tasks.loop(minutes=1)
    async def finish_deletions(self) -> None:
        """Those that a crash or a fault cut short."""
        with suppress(StorageError):  # The clock logs it.
            for user_id in await self.bot.db.read(deletions.unfinished):
                async with self.bot.personal_data.turn(user_id):
                    await forgetting.finish(self.bot.db, user_id, now())

    @mydata.command(name="export", description="Get your data")
    async def export_command(self, interaction: Interaction) -> None:
        await self.serve(interaction, self._export, min(interaction.filesize_limit, LARGEST_FILE))

    @mydata.command(description="Delete your data")
    async def delete(self, interaction: Interaction) -> None:
        await self.serve(interaction, self._ask_before_deleting)

    async def _ask_before_deleting(self, call: Call) -> None:
        await call.answer(my_data.confirm_deletion(call.request.user_id, call.say))

    async def _export(self, call: Call, limit: int) -> None:
        if not call.can_attach:
            return await call.tell(replies.CANNOT_ATTACH)
        await call.acknowledge()  # An upload may take longer than Discord waits for a first answer.
        async with self.bot.personal_data.turn(call.request.user_id):
            with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as spool:
                parcels = Parcels(spool, limit)
                async for piece in export.pieces(self.bot.db, call.request.user_id):
                    parcels.add(piece)
                packing = await asyncio.to_thread(parcels.packing)
                files = parcels.files(packing)
                for number in range(1, packing.files + 1):
                    data = await asyncio.to_thread(files.__next__)
                    await call.answer(my_data.parcel(data, number, *packing, call.say))
                    del data  # So that two files are never in memory at once.


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(MyData(bot))
