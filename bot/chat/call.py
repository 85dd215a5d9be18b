"""One word, click or command, and the ways to answer it."""

import asyncio
import logging
from collections.abc import Awaitable
from enum import Enum, auto
from typing import Any, TypeVar

import aiohttp
import discord

from bot.chat import render, shortcuts
from bot.chat.placing import Ephemeral, PostIn
from bot.core import language
from bot.core.screen import Screen, plain
from bot.play.request import Request, Via
from bot.screens import replies

log = logging.getLogger(__name__)

DISCORD_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)
ALREADY_ANSWERED = 40060

T = TypeVar("T")


class Lost(Enum):
    REPLY = auto()  # An answer got through, and Discord's reply to it did not.


def now() -> float:
    return discord.utils.utcnow().timestamp()


def describe(fault: Exception) -> str:
    """For the log. A fault's own text can hold a URL with an interaction's token in it."""
    return (
        f"HTTP {fault.status}, code {fault.code}" if isinstance(fault, discord.HTTPException) else type(fault).__name__
    )


def server_of(message: discord.Message) -> int | None:
    """None for a DM. `message.guild` is also None in a server that Discord has yet to describe to us."""
    return message.guild.id if message.guild else getattr(message.channel, "guild_id", None)


class Call:
    def __init__(self, source: discord.Interaction | discord.Message) -> None:
        self.source = source
        self.answered_at: float | None = None
        self.told = False
        self._answering = asyncio.Lock()
        self._attempts = 0
        if isinstance(source, discord.Message):
            self.interaction, self.clicked, self.user = None, None, source.author
            guild_id, channel_id = server_of(source), source.channel.id
            self.in_dm, self.guest, moderator = not guild_id, False, False
            self.can_embed = self.can_attach = True
        else:
            self.interaction, self.clicked, self.user = source, source.message, source.user
            self.in_dm = not source.guild_id and not source.context.private_channel
            # A guest is here through a person's own install, and can do nothing but answer.
            self.guest = not self.in_dm and source.is_user_integration() and not source.is_guild_integration()
            guild_id, channel_id = None if self.guest else source.guild_id, source.channel_id or 0
            moderator, allowed = source.permissions.manage_messages, source.app_permissions
            self.can_embed, self.can_attach = not guild_id or allowed.embed_links, not guild_id or allowed.attach_files
        via = Via.COMMAND if self.interaction else Via.WORD
        name = self.user.display_name
        self.request = Request(source.id, self.user.id, name, guild_id, channel_id, now(), via, moderator)
        self.say = language.ENGLISH

    @property
    def is_command(self) -> bool:
        return self.interaction is not None and self.clicked is None

    @property
    def unanswered(self) -> bool:
        """Certainly so: an attempt that failed may have got through."""
        return self.interaction is not None and not self._attempts

    @property
    def private_place(self) -> PostIn | Ephemeral:
        """Where a private board can go: this DM, or else an ephemeral message."""
        return PostIn(self.request.channel_id) if self.in_dm else Ephemeral()

    async def tell(self, sentence: str) -> None:
        await self.answer(plain(self.say(sentence)))

    async def answer(self, screen: Screen, *, public: bool = False) -> None:
        """Answer, privately unless asked. Nothing depends on these answers, so a failure is only logged."""
        try:
            await self.send(screen, public=public)
        except DISCORD_FAULTS as fault:
            log.warning("An answer was not delivered (%s)", describe(fault))

    async def send(self, screen: Screen, *, public: bool) -> int:
        """Returns the new message's id."""
        self.told = True
        if not self.interaction:
            screen = screen if self.in_dm else replies.addressed(screen, self.request.name)
            assert isinstance(self.source, discord.Message)
            return (await self.source.channel.send(**render.for_send(screen), nonce=self.source.id)).id

        def arguments() -> dict[str, Any]:  # Afresh for each request, which uses up the files.
            return render.for_send(screen, embeds=self.can_embed, say=self.say) | {"ephemeral": not public}

        async with self._answering:
            if self.answered_at is None:
                sent = await self._first(self.interaction.response.send_message(**arguments()))
                if sent is not Lost.REPLY or self._attempts == 1:  # Then this very answer got through.
                    return getattr(sent, "message_id", None) or (await self.interaction.original_response()).id
            return (await self.interaction.followup.send(**arguments(), wait=True)).id

    async def replace(self, screen: Screen) -> None:
        """Edit the message that was clicked."""
        assert self.interaction
        async with self._answering:
            if self.answered_at is None:
                body = render.payload(screen, embeds=self.can_embed, say=self.say)
                if await self._first(shortcuts.update_message(self.interaction, body)) is not Lost.REPLY:
                    return
            await self.interaction.edit_original_response(
                **render.for_edit(screen, embeds=self.can_embed, say=self.say)
            )

    async def acknowledge(self) -> None:
        """Meet Discord's three seconds, and leave the real answer for later."""
        if self.interaction and self.answered_at is None and not self._answering.locked():
            async with self._answering:
                try:
                    await self._first(self.interaction.response.defer(ephemeral=True))
                except DISCORD_FAULTS as fault:
                    log.warning("An interaction was not acknowledged (%s)", describe(fault))

    async def _first(self, answer: Awaitable[T]) -> T | Lost:
        self._attempts += 1
        try:
            result: T | Lost = await answer
        except discord.HTTPException as fault:
            if fault.code != ALREADY_ANSWERED:
                raise
            result = Lost.REPLY
        self.answered_at = now()
        return result
