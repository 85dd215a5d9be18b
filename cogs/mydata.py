"""Provides `/mydata`, by which a person gets all their data in a file, or has it deleted."""

import asyncio
import logging
from contextlib import suppress

from discord import Interaction, app_commands
from discord.ext import commands

from bot.clicks import Click
from bot.client import Dicejack
from bot.cog import Cog, ask_to_confirm, button, must_be_confirmed_in_time
from bot.db.connection import StorageError, file_of
from bot.discord_time import now
from bot.errors import Reason, Refused
from bot.i18n import Translator
from bot.job_queue import JobQueue
from bot.messaging.context import Context
from bot.privacy import deletion
from bot.privacy.export import export_of
from bot.privacy.export_files import Packing
from bot.screen import File, Note, Screen, plain
from bot.tables import blocks

log = logging.getLogger(__name__)

LARGEST_FILE = 10 << 20  # No file of an export has more bytes than this, whatever a server allows.


class MyData(Cog):
    mydata = app_commands.Group(name="mydata", description="Your data")

    def __init__(self, bot: Dicejack) -> None:
        super().__init__(bot)
        self._queue = JobQueue(at_once=2)
        self._finishing: asyncio.Task[None] | None = None
        self._logged_as_unreadable: set[int] = set()

    @mydata.command(description="Get your data")
    async def export(self, interaction: Interaction) -> None:
        """Sends the person their export, privately, in as many files as it takes."""
        ctx, user_id = Context.of(interaction), interaction.user.id
        if not ctx.can_attach:
            return await ctx.tell(
                "To send your data here I need Attach Files. Use `/mydata export` in a DM with me instead."
            )
        await ctx.defer()
        async with self._queue.turn(user_id), export_of(self.db, user_id, now()) as document:
            packing = await asyncio.to_thread(document.packing, min(interaction.filesize_limit, LARGEST_FILE))
            files = document.files(packing)
            for number in range(1, packing.files + 1):  # No two files are ever in memory at once.
                data = await asyncio.to_thread(files.__next__)
                await ctx.answer(_part(data, number, packing, ctx.say, is_whole=not document.unreadable))

    @mydata.command(description="Delete your data")
    async def delete(self, interaction: Interaction) -> None:
        """Warns the person of what deleting their data does, and asks them to confirm. It deletes nothing by itself."""
        ctx = Context.of(interaction)
        warning = ctx.say(
            "This deletes all your games and scores, and your name from every leaderboard, "
            "and takes you out of any open game. It can't be undone. To keep a copy, use `/mydata export` first."
        )
        warning += "\n\n" + ctx.say(
            "Messages that I have already posted stay. "
            "Today's and yesterday's puzzles, and this week's Piles, become practice for you."
        )
        await ask_to_confirm(ctx, f"{warning}\n\n{self._about_backups(ctx.say)}", Click("forget", interaction.user.id))

    def _about_backups(self, say: Translator) -> str:
        """Returns the sentence that says which backups will still hold a deleted person's data."""
        if file_of(self.db.engine):
            return say(
                "Your data stays in my two daily backups until they are replaced, in about two days, "
                "and in any backup that my host has made."
            )
        return say("Your data stays in any backup that my host has made.")

    @button("forget")
    async def confirm_deletion(self, ctx: Context, click: Click) -> None:
        """Deletes all the data of the person who clicked Confirm, and then tells them what stays."""
        if (user_id := click.subject) != ctx.request.user_id:
            raise Refused(Reason.NOT_YOURS)
        must_be_confirmed_in_time(ctx)
        for table_id in await self.db.write(deletion.begin, user_id, now()):
            self.bot.boards.refresh(table_id)
        self.bot.dispatcher.locales.forget(user_id)
        await self._finish_deletion(user_id)
        told = [
            ctx.say("Done. I keep a code made from your id, so that restoring an older backup deletes you again."),
            self._about_backups(ctx.say),
        ]
        if await self.db.read(blocks.servers_of, user_id):
            told.append(ctx.say("Your id also stays on the list of a server that has blocked you."))
        if unreadable := await self.db.read(deletion.unreadable_tables, user_id):
            self._log_unreadable(unreadable)
            told.append(
                ctx.say("Your name stays in a damaged game that you shared with others, until I can read it again.")
            )
        await ctx.answer_in_place(plain("\n\n".join(told)))

    def _log_unreadable(self, table_ids: list[int]) -> None:
        """Logs a warning for each of these tables that a deletion could not read, but only once for each."""
        for table_id in sorted(set(table_ids) - self._logged_as_unreadable):
            log.warning("%s", deletion.LEFT_UNREAD.format(table_id))
        self._logged_as_unreadable.update(table_ids)

    async def _finish_deletion(self, user_id: int) -> None:
        """Deletes the rest of a person's history, once it is their turn among the exports and deletions."""
        async with self._queue.turn(user_id):
            await deletion.finish(self.db, user_id, now())

    async def cog_load(self) -> None:
        if self.bot.is_ready():  # The cog is being reloaded, so no connection is to come.
            self._keep_finishing_deletions()

    @commands.Cog.listener()
    async def on_shard_connect(self, shard: int) -> None:
        self._keep_finishing_deletions()

    def _keep_finishing_deletions(self) -> None:
        """Starts the task that finishes deletions each minute, unless it runs already or is another process's job."""
        if not self._finishing and 0 in (self.bot.shard_ids or [0]):
            self._finishing = self.every(60, self.finish_deletions)

    async def finish_deletions(self) -> None:
        """Finishes the deletions that a crash, a fault or an unreadable table cut short."""
        with suppress(StorageError):  # The clock logs that the database is away.
            for user_id in await self.db.read(deletion.unfinished):
                try:
                    await self._finish_deletion(user_id)
                except Exception:  # One person's deletion must not hold up the others'.
                    log.exception("A deletion could not be finished, and is tried again in a minute")
            self._log_unreadable(await self.db.write(deletion.retry_unreadable, now()))


def _part(data: bytes, number: int, packing: Packing, say: Translator, *, is_whole: bool) -> Screen:
    """Returns the message with one file of an export. It says which part that is, or whether any data is damaged."""
    ending = "json.gz" if packing.compressed else "json"
    if packing.files > 1:
        note = Note(say("Your data, part {number} of {files}.", number=number, files=packing.files))
        return Screen([note, File(f"dicejack-data-{number}.{ending}", data)])
    if is_whole:
        note = Note(say("Here is everything I store about you."))
    else:
        note = Note(say("Here is your data. Some of it is damaged, and the file names what I couldn't read."))
    return Screen([note, File(f"dicejack-data.{ending}", data)])


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(MyData(bot))
