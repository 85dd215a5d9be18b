"""The requests that put one table's board on the screen."""

import asyncio
import hashlib
import logging
from contextlib import suppress
from typing import Any

import discord

from bot.chat import render
from bot.chat.call import DISCORD_FAULTS, Call, describe
from bot.play.view import View
from bot.screens import buttons, dice
from bot.screens.screen import Screen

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

    def __init__(self, client: discord.Client, view: View) -> None:
        self.client, self.view, self.board = client, view, view.table.board
        self.drawn = 0 if view.table.behind else view.table.version
        self.lost = view.missed  # An earlier draw never finished, so we do not know what is on the screen.
        self.lock = asyncio.Lock()
        self.callers = 0
        self.stamp = 0  # When the board last changed, by Discord's clock, as an id.

    async def answer(self, call: Call, screen: Screen, anew: int | None) -> bool:
        """Draw through the interaction if it can. That is one request, and outside the channel's rate limit."""
        here, clicked = call.request.channel_id, call.clicked
        try:
            if anew == 0 or (anew == here and call.unanswered):
                self._move(anew, await call.send(screen, public=bool(anew)))
                return True
            if anew is None and clicked:
                if not self.view.table.private and self.board.message_id not in (0, clicked.id):
                    self._outdate((here, clicked.id))
                    return False
                await call.replace(screen)
                self._move(0 if clicked.flags.ephemeral else here, clicked.id)
                self.stamp = call.request.event_id >> 22 << 22  # Only its time: the id is personal data.
                return True
        except DISCORD_FAULTS as fault:
            log.warning("Table %d could not be drawn by its interaction (%s)", self.view.table.id, describe(fault))
            if anew:
                await self.search()
        return False

    async def edit(self, screen: Screen) -> None:
        if self.board.message_id:
            try:
                edited = await self._message(*self.board[:2]).edit(**render.for_edit(screen))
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
        self.board = self.board._replace(posts=posts + 1)
        if [(embed.description or "").split() for embed in message.embeds] != [render.spaced(screen.body).split()]:
            await message.edit(**render.for_edit(screen))

    async def search(self) -> None:
        """After a fault, a board may have been posted that we never heard of. Keep the newest, retire the rest."""
        if not (channel_id := self.board.channel_id):
            return
        with suppress(discord.Forbidden):  # Without Read Message History, the nonce is the only guard.
            found = [
                message.id
                async for message in self.client.get_partial_messageable(channel_id).history(limit=30)
                if message.author == self.client.user and _table_of(message) == self.view.table.id
            ]
            if found and found[0] > self.board.message_id:
                self._move(channel_id, found[0])
            self._outdate(*((channel_id, message_id) for message_id in found))

    async def retire_old_boards(self) -> None:
        """A channel stays tidy; a DM keeps its history, without the buttons."""
        for old in set(map(tuple, self.board.old)) - {self.board[:2]}:
            try:
                await (self._message(*old).edit(view=None) if self.view.table.private else self._message(*old).delete())
            except discord.HTTPException as fault:
                if not unreachable(fault) and fault.code not in _POST_INSTEAD:
                    raise
        self.board = self.board._replace(old=())

    async def send_notices(self, view: View) -> None:
        table, channel_id = view.table, self.board.channel_id
        with suppress(discord.Forbidden):
            if table.open and table.resumed != self.board.resumed:
                await self._send(channel_id, dice.resumed_notice(table), f"resumed {table.resumed}")
                self.board = self.board._replace(resumed=table.resumed)
            if (notice := dice.turn_notice(table)) and notice[0] != self.board.turn:
                await self._send(channel_id, notice[1], f"turn {notice[0]}")
                self.board = self.board._replace(turn=notice[0])

    def _move(self, channel_id: int, message_id: int) -> None:
        self.stamp = message_id
        place = channel_id, message_id if channel_id else 0
        if place != self.board[:2]:
            if self.board.message_id:
                self._outdate(self.board[:2])
            self.board = self.board._replace(channel_id=place[0], message_id=place[1], posts=self.board.posts + 1)

    def _outdate(self, *places: tuple[int, int]) -> None:
        self.board = self.board._replace(old=tuple({*map(tuple, self.board.old), *places}))

    async def _send(self, channel_id: int, screen: Screen, purpose: str) -> discord.Message:
        # Discord posts once for each nonce, however often we or another process try.
        nonce = hashlib.sha256(f"{self.view.table.id} {purpose}".encode()).hexdigest()[:24]
        return await self.client.get_partial_messageable(channel_id).send(**render.for_send(screen), nonce=nonce)

    def _message(self, channel_id: int, message_id: int) -> discord.PartialMessage:
        return self.client.get_partial_messageable(channel_id).get_partial_message(message_id)


def _table_of(message: discord.Message) -> int | None:
    rows: list[Any] = message.components
    click = buttons.parse(rows[0].children[0].custom_id or "") if rows else None
    return click.subject if click else None
