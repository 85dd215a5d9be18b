"""One word, click or command, and the ways to answer it."""

import asyncio
import logging
from collections.abc import Awaitable
from typing import Any

import aiohttp
import discord

from bot.chat import render, shortcuts
from bot.play.request import Request
from bot.screens import replies
from bot.screens.screen import Screen

log = logging.getLogger(__name__)

DISCORD_FAULTS = (discord.HTTPException, aiohttp.ClientError, OSError)
ALREADY_ANSWERED = 40060


def now() -> float:
    return discord.utils.utcnow().timestamp()


def describe(fault: Exception) -> str:
    """For the log. A fault's own text can hold a URL with an interaction's token in it."""
    return (
        f"HTTP {fault.status}, code {fault.code}" if isinstance(fault, discord.HTTPException) else type(fault).__name__
    )


def server_of(message: discord.Message) -> int:
    """0 for a DM. `message.guild` is also None in a server that Discord has yet to describe to us."""
    return message.guild.id if message.guild else getattr(message.channel, "guild_id", None) or 0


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
            guild_id, channel_id = 0 if self.guest else source.guild_id or 0, source.channel_id or 0
            moderator, allowed = source.permissions.manage_messages, source.app_permissions
            self.can_embed, self.can_attach = not guild_id or allowed.embed_links, not guild_id or allowed.attach_files
        self.request = Request(source.id, self.user.id, self.user.display_name, guild_id, channel_id, now(), moderator)

    @property
    def unanswered(self) -> bool:
        """Certainly so: an attempt that failed may have got through."""
        return self.interaction is not None and not self._attempts

    @property
    def private_place(self) -> int:
        """Where a private board can go: this DM, or else an ephemeral message."""
        return self.request.channel_id if self.in_dm else 0

    async def say(self, screen: Screen, *, public: bool = False) -> None:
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
            return render.for_send(screen, embeds=self.can_embed) | {"ephemeral": not public}

        async with self._answering:
            if self.answered_at is None:
                sent = await self._first(self.interaction.response.send_message(**arguments()))
                if sent != ALREADY_ANSWERED or self._attempts == 1:  # Then this very answer got through.
                    return getattr(sent, "message_id", None) or (await self.interaction.original_response()).id
            return (await self.interaction.followup.send(**arguments(), wait=True)).id

    async def replace(self, screen: Screen) -> None:
        """Edit the message that was clicked."""
        assert self.interaction
        async with self._answering:
            if self.answered_at is None:
                body = render.payload(screen, embeds=self.can_embed)
                if await self._first(shortcuts.update_message(self.interaction, body)) != ALREADY_ANSWERED:
                    return
            await self.interaction.edit_original_response(**render.for_edit(screen, embeds=self.can_embed))

    async def acknowledge(self) -> None:
        """Meet Discord's three seconds, and leave the real answer for later."""
        if self.interaction and self.answered_at is None and not self._answering.locked():
            async with self._answering:
                try:
                    await self._first(self.interaction.response.defer(ephemeral=True))
                except DISCORD_FAULTS as fault:
                    log.warning("An interaction was not acknowledged (%s)", describe(fault))

    async def _first(self, answer: Awaitable[Any]) -> Any:
        """Returns ALREADY_ANSWERED if this attempt or an earlier one worked, and Discord's reply to it was lost."""
        self._attempts += 1
        try:
            result = await answer
        except discord.HTTPException as fault:
            if fault.code != ALREADY_ANSWERED:
                raise
            result = ALREADY_ANSWERED
        self.answered_at = now()
        return result
