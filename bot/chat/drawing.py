"""The requests that put one table's board on the screen."""

import asyncio
import hashlib
import logging
from contextlib import suppress

import discord
from msgspec.structs import replace

from bot.chat import render
from bot.chat.call import DISCORD_FAULTS, Call, describe
from bot.chat.placing import Ephemeral, InPlace, Place, PostIn
from bot.core import clicks, language
from bot.core.screen import Screen
from bot.play.board import Posted, Snapshot
from bot.screens import boards

log = logging.getLogger(__name__)

_POST_INSTEAD = (10008, 30046, 50083)  # The message is gone, too old to edit again, or in an archived thread.
_SHUT_OUT = (50007, 50278, 160005)  # Closed DMs and locked threads do not always come as a 403.


def unreachable(fault: Exception) -> bool:
    """Whether Discord says that the channel is lost to us, and not just one message. A proxy's error has no code."""
    if not isinstance(fault, discord.HTTPException) or not fault.code or fault.code in _POST_INSTEAD:
        return False
    return fault.status in (403, 404) or fault.code in _SHUT_OUT


class Drawing:
    """Exists only while someone is drawing this table or waiting to."""

    def __init__(self, client: discord.Client, snapshot: Snapshot) -> None:
        self.client, self.snapshot, self.board = client, snapshot, snapshot.board
        self.drawn = 0 if snapshot.behind else snapshot.version
        self.lost = snapshot.missed  # An earlier draw never finished, so we do not know what is on the screen.
        self.lock = asyncio.Lock()
        self.callers = 0
        self.stamp = 0  # When the board last changed, by Discord's clock, as an id.

    async def answer(self, call: Call, screen: Screen, place: Place) -> bool:
        """Draw through the interaction if it can. That is one request, and outside the channel's rate limit."""
        here, clicked = call.request.channel_id, call.clicked
        try:
            if place == Ephemeral() or (place == PostIn(here) and call.unanswered):
                public = isinstance(place, PostIn)
                self._move(here if public else None, await call.send(screen, public=public))
                return True
            if place == InPlace() and clicked:
                if not self.snapshot.view.private and self.board.message_id not in (None, clicked.id):
                    self._outdate(Posted(here, clicked.id))
                    return False
                await call.replace(screen)
                self._move(None if clicked.flags.ephemeral else here, clicked.id)
                self.stamp = call.request.event_id >> 22 << 22  # Only its time: the id is personal data.
                return True
        except DISCORD_FAULTS as fault:
            log.warning(
                "Table %d could not be drawn by its interaction (%s)", self.snapshot.view.table_id, describe(fault)
            )
            if isinstance(place, PostIn):
                await self.search()
        return False

    async def edit(self, screen: Screen) -> None:
        assert self.board.channel_id
        if self.board.posted:
            try:
                edited = await self._message(self.board.posted).edit(**render.for_edit(screen))
                self.stamp = discord.utils.time_snowflake(edited.edited_at or edited.created_at)
                return
            except discord.HTTPException as fault:
                if fault.code not in _POST_INSTEAD:
                    raise
        await self.post(screen, self.board.channel_id)

    async def post(self, screen: Screen, channel_id: int) -> None:
        posts = self.board.posts
        message = await self._send(channel_id, screen, f"board {posts}")
        self._move(channel_id, message.id)
        # The nonce is spent even if it brought back an earlier attempt, which may be stale or since deleted.
        self.board = replace(self.board, posts=posts + 1)
        if [(embed.description or "").split() for embed in message.embeds] != [render.description(screen).split()]:
            await message.edit(**render.for_edit(screen))

    async def search(self) -> None:
        """After a fault, a board may have been posted that we never heard of. Keep the newest, retire the rest."""
        if not (channel_id := self.board.channel_id):
            return
        with suppress(discord.Forbidden):  # Without Read Message History, the nonce is the only guard.
            found = [
                message.id
                async for message in self.client.get_partial_messageable(channel_id).history(limit=30)
                if message.author == self.client.user and _table_of(message) == self.snapshot.view.table_id
            ]
            if found and found[0] > (self.board.message_id or 0):
                self._move(channel_id, found[0])
            self._outdate(*(Posted(channel_id, message_id) for message_id in found))

    async def retire_old_boards(self) -> None:
        """A channel stays tidy; a DM keeps its history, without the buttons."""
        for old in {old for old in self.board.old if old != self.board.posted}:
            try:
                await (
                    self._message(old).edit(view=None) if self.snapshot.view.private else self._message(old).delete()
                )
            except discord.HTTPException as fault:
                if not unreachable(fault) and fault.code not in _POST_INSTEAD:
                    raise
        self.board = replace(self.board, old=())

    async def send_notices(self, snapshot: Snapshot) -> None:
        view, channel_id, say = snapshot.view, self.board.channel_id, language.ENGLISH
        if not channel_id:
            return
        with suppress(discord.Forbidden):
            if view.open and snapshot.resumed != self.board.resumed:
                await self._send(channel_id, boards.resumed_notice(view, say), f"resumed {snapshot.resumed}")
                self.board = replace(self.board, resumed=snapshot.resumed)
            if (notice := boards.turn_notice(view, say)) and (
                turn := view.step * 100 + view.awaited[0]
            ) != self.board.turn:
                await self._send(channel_id, notice, f"turn {turn}")
                self.board = replace(self.board, turn=turn)

    def _move(self, channel_id: int | None, message_id: int) -> None:
        self.stamp = message_id
        moved = replace(self.board, channel_id=channel_id, message_id=message_id if channel_id else None)
        if moved != self.board:
            left, self.board = self.board.posted, replace(moved, posts=self.board.posts + 1)
            if left:
                self._outdate(left)

    def _outdate(self, *places: Posted) -> None:
        self.board = replace(self.board, old=tuple({*self.board.old, *places}))

    async def _send(self, channel_id: int, screen: Screen, purpose: str) -> discord.Message:
        # Discord posts once for each nonce, however often we or another process try.
        nonce = hashlib.sha256(f"{self.snapshot.view.table_id} {purpose}".encode()).hexdigest()[:24]
        return await self.client.get_partial_messageable(channel_id).send(**render.for_send(screen), nonce=nonce)

    def _message(self, posted: Posted) -> discord.PartialMessage:
        return self.client.get_partial_messageable(posted.channel_id).get_partial_message(posted.message_id)


def _table_of(message: discord.Message) -> int | None:
    row = message.components[0] if message.components else None
    click = clicks.parse(row.children[0].custom_id or "") if isinstance(row, discord.ActionRow) else None
    return click.table_id if isinstance(click, clicks.TableClick) else None
