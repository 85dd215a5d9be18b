"""Answering an interaction. Discord takes one response, within three seconds, and after it edits and follow-ups."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import TypeVar

import discord
from discord import InteractionResponseType as Response

from bot.messaging import layout
from bot.messaging.reply import ALREADY_ANSWERED, DISCORD_FAULTS, UNKNOWN_INTERACTION, Reply, RequestFailed, reply_of
from bot.messaging.sender import TIMEOUT, UPLOAD_TIMEOUT, Sender
from bot.screen import Screen

T = TypeVar("T")
FIRST_RETRY = 1  # Seconds that discord.py waits before it repeats a request.


class Responder:
    """Chooses between `interaction.response` and `followup`. Its methods raise `RequestFailed`."""

    def __init__(self, interaction: discord.Interaction, sender: Sender, markup: layout.Markup, what: str) -> None:
        self.responded_at: float | None = None  # By the event loop's clock.
        self.has_sent = False  # A new message has reached the person.
        self.has_expired = False
        self.was_deferred = False  # So its answer may be an edit of a placeholder, which is older than the answer.
        self.last_message: discord.Message | None = None  # The one that it last sent or edited.
        self._interaction, self._sender, self._markup, self._what = interaction, sender, markup, what
        self._response: Response | None = None  # The one that Discord has or, before `responded_at`, may have.
        self._turn = asyncio.Lock()

    @property
    def has_begun(self) -> bool:
        return self._response is not None

    async def send(self, screen: Screen, *, public: bool) -> discord.Message:
        async with self._turn:
            if screen.files:  # An upload may take longer than Discord waits for a response.
                with suppress(RequestFailed):
                    await self._think(ephemeral=not public)
            message = await self._send_as_response(screen, public) or await self._send_later(screen, public)
        self.has_sent, self.last_message = True, message
        return message

    async def replace(self, screen: Screen) -> discord.Message | None:
        """Edits the message that was clicked, and returns it as it is now, if Discord says."""
        interaction, edit = self._interaction, layout.edit(screen, self._markup)
        self.last_message = interaction.message
        async with self._turn:
            if response := await self._respond(
                Response.message_update, lambda: interaction.response.edit_message(**edit)
            ):
                return response.resource if isinstance(response.resource, discord.Message) else None
            return await self._request(lambda: interaction.edit_original_response(**edit))

    async def edit_last(self, screen: Screen) -> None:
        interaction, message, edit = self._interaction, self.last_message, layout.edit(screen, self._markup)
        assert message
        editing = interaction.edit_original_response if message is interaction.message else message.edit
        await self._request(lambda: editing(**edit))

    async def defer(self) -> None:
        if self.responded_at is not None or self._turn.locked():
            return
        async with self._turn:
            try:
                await self._defer()
            except RequestFailed as failure:
                if not failure.reply.refuses_the_content:
                    raise
                await self._defer()  # Discord sometimes refuses a valid body, and this one has no simpler form.

    async def _defer(self) -> None:
        if self._interaction.message:
            await self._respond(Response.deferred_message_update, self._interaction.response.defer)
        else:
            await self._think(ephemeral=True)

    async def _think(self, *, ephemeral: bool) -> None:
        defer, self.was_deferred = self._interaction.response.defer, True
        await self._respond(Response.deferred_channel_message, lambda: defer(ephemeral=ephemeral, thinking=True))

    async def _send_as_response(self, screen: Screen, public: bool) -> discord.Message | None:
        """None if Discord has another response already."""
        interaction = self._interaction
        response = await self._respond(
            Response.channel_message,
            lambda: interaction.response.send_message(**layout.new_message(screen, self._markup), ephemeral=not public),
        )
        if response and isinstance(response.resource, discord.Message):
            return response.resource
        if self._response is Response.channel_message and not self.has_sent:  # Only Discord's reply was lost.
            return await self._request(interaction.original_response)
        return None

    async def _send_later(self, screen: Screen, public: bool) -> discord.Message:
        interaction, message = self._interaction, layout.new_message(screen, self._markup)
        limit = UPLOAD_TIMEOUT if screen.files else TIMEOUT
        if self._response is not Response.deferred_channel_message:
            sent: discord.Message = await self._request(
                lambda: interaction.followup.send(**message, ephemeral=not public, wait=True), limit
            )
            return sent
        message["attachments"] = message.pop("files", [])
        self._response = Response.message_update  # Its placeholder must not be written over twice.
        try:
            return await self._request(lambda: interaction.edit_original_response(**message), limit)
        except RequestFailed as failure:
            if failure.reply.status in (400, 403, 413):  # Only then is it sure to be empty still.
                self._response = Response.deferred_channel_message
            raise

    async def _respond(self, kind: Response, method: Callable[[], Awaitable[T]], tries: int = 2) -> T | None:
        """Sends the response, or returns None if Discord had one. It takes only one, so this is safe to repeat."""
        if self.responded_at is not None:
            return None
        if self._interaction.response.is_done():  # A command has responded through its interaction, not through us.
            self._response, self.has_sent = self._interaction.response.type, True
            self.responded_at = asyncio.get_running_loop().time()
            return None
        unconfirmed, self._response = self._response, self._response or kind
        began = asyncio.get_running_loop().time()
        try:
            response = await self._request(method)
        except RequestFailed as failure:
            if failure.reply.code == ALREADY_ANSWERED:
                self.responded_at = asyncio.get_running_loop().time()
                if not unconfirmed and self.responded_at - began < FIRST_RETRY:  # So the answer was not ours.
                    self._sender.failures.note_a_second_copy("it answered a tap or a command first")
                return None
            if not failure.reply.is_a_fault:
                self._response = unconfirmed
            elif tries > 1 and failure.reply.fault != TimeoutError.__name__:  # discord.py retries no cut connection.
                return await self._respond(kind, method, tries - 1)
            raise
        self._response, self.responded_at = kind, asyncio.get_running_loop().time()
        return response

    async def _request(self, method: Callable[[], Awaitable[T]], limit: float = TIMEOUT) -> T:
        if self.has_expired:
            raise RequestFailed(Reply(404, {"code": UNKNOWN_INTERACTION}))
        self._sender.must_not_be_banned()
        try:
            async with asyncio.timeout(limit):
                return await method()
        except DISCORD_FAULTS as fault:
            reply = reply_of(fault)
        self.has_expired = reply.code == UNKNOWN_INTERACTION
        raise self._sender.failed(self._what, reply)
