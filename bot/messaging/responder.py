"""Answers an interaction. Discord takes one response, within three seconds, and after it edits and follow-ups."""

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
    """Answers one interaction, choosing between its `response` and `followup`. Its methods raise `RequestFailed`."""

    def __init__(self, interaction: discord.Interaction, sender: Sender, markup: layout.Markup, what: str) -> None:
        """Prepares to answer an interaction. `what` follows "Could not" in the log if a request fails."""
        self.responded_at: float | None = None  # When Discord took the response, by the event loop's clock.
        self.has_sent = False  # Whether a new message has reached the person.
        self.has_expired = False
        # After a deferral the answer may be an edit of a placeholder, whose id is older than the answer.
        self.was_deferred = False
        self.last_message: discord.Message | None = None  # The message that was last sent or edited.
        self._interaction, self._sender, self._markup, self._what = interaction, sender, markup, what
        # The kind of response that Discord has or, until `responded_at` is set, may have.
        self._response: Response | None = None
        self._reply_was_lost = False  # Whether Discord took a response of ours, and we heard so only by trying again.
        self._lock = asyncio.Lock()

    @property
    def has_begun(self) -> bool:
        """Says whether Discord has, or may have, the interaction's one response. A deferral counts."""
        return self._response is not None

    async def send(self, screen: Screen, *, public: bool) -> discord.Message:
        """Answers with a new message, ephemeral unless `public`, and returns it. Notes it as `last_message`."""
        async with self._lock:
            if screen.files:  # An upload may take longer than Discord waits for a response.
                with suppress(RequestFailed):
                    await self._show_thinking(ephemeral=not public)
            message = await self._send_as_response(screen, public) or await self._send_later(screen, public)
        self.has_sent, self.last_message = True, message
        return message

    async def replace(self, screen: Screen) -> discord.Message | None:
        """Edits the clicked message to show this screen, and returns the edited message if Discord sends it back.

        The clicked message becomes `last_message`.
        """
        interaction, edit = self._interaction, layout.edit(screen, self._markup)
        self.last_message = interaction.message
        async with self._lock:
            is_the_first_answer = not self.has_begun
            if response := await self._respond(
                Response.message_update, lambda: interaction.response.edit_message(**edit)
            ):
                return response.resource if isinstance(response.resource, discord.Message) else None
            if is_the_first_answer and self._reply_was_lost:
                return None  # The edit was made, and a repeat could land on top of a later click's.
            return await self._request(lambda: interaction.edit_original_response(**edit))

    async def edit_last(self, screen: Screen) -> None:
        """Edits the message that this responder last sent or edited, so that it shows this screen."""
        interaction, message, edit = self._interaction, self.last_message, layout.edit(screen, self._markup)
        assert message
        editing = interaction.edit_original_response if message is interaction.message else message.edit
        await self._request(lambda: editing(**edit))

    async def defer(self) -> None:
        """Defers the interaction, unless it has its response. An answer that is being sent is waited for first."""
        if self.responded_at is not None:
            return
        async with self._lock:
            if self.responded_at is not None:  # The answer that was being sent has landed.
                return
            try:
                await self._defer()
            except RequestFailed as failure:
                if not failure.reply.refuses_the_content:
                    raise
                await self._defer()  # Discord sometimes refuses a valid body, and a deferral has no simpler form.

    async def _defer(self) -> None:
        """Defers a click with no visible sign, and a command with a private "thinking" placeholder."""
        if self._interaction.message:
            await self._respond(Response.deferred_message_update, self._interaction.response.defer)
        else:
            await self._show_thinking(ephemeral=True)

    async def _show_thinking(self, *, ephemeral: bool) -> None:
        """Responds with Discord's "thinking" placeholder, which the answer later fills, and sets `was_deferred`."""
        defer, self.was_deferred = self._interaction.response.defer, True
        await self._respond(Response.deferred_channel_message, lambda: defer(ephemeral=ephemeral, thinking=True))

    async def _send_as_response(self, screen: Screen, public: bool) -> discord.Message | None:
        """Sends a new message as the interaction's response and returns it, or None if Discord has another response."""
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
        """Sends a message after the response, and returns it.

        The message fills the "thinking" placeholder if there is an empty one, and is otherwise a follow-up.
        """
        interaction, message = self._interaction, layout.new_message(screen, self._markup)
        limit = UPLOAD_TIMEOUT if screen.files else TIMEOUT
        if self._response is not Response.deferred_channel_message:
            sent: discord.Message = await self._request(
                lambda: interaction.followup.send(**message, ephemeral=not public, wait=True), limit
            )
            return sent
        message["attachments"] = message.pop("files", [])
        message.setdefault("content", None)  # If this lands late, it must clear the apology that has been sent for it.
        self._response = Response.message_update  # Marks the placeholder as filled, so that it is not overwritten.
        try:
            return await self._request(lambda: interaction.edit_original_response(**message), limit)
        except RequestFailed as failure:
            if failure.reply.status in (400, 403, 413):  # Only these show that the placeholder is still empty.
                self._response = Response.deferred_channel_message
            raise

    async def _respond(self, kind: Response, method: Callable[[], Awaitable[T]], tries: int = 2) -> T | None:
        """Calls `method` to send the interaction's one response, and returns its result, or None if Discord had one.

        It records the response's kind and time. Discord takes only one response, so it is safe to try again after a
        fault, as this does unless the fault was a time-out.
        """
        if self.responded_at is not None:
            return None
        if self._interaction.response.is_done():  # A command has responded through its interaction, not through us.
            self._response, self.has_sent = self._interaction.response.type, True
            self.responded_at = asyncio.get_running_loop().time()
            return None
        unconfirmed = self._response  # The kind of an earlier try, which may have landed.
        self._response = unconfirmed or kind
        began = asyncio.get_running_loop().time()
        try:
            response = await self._request(method)
        except RequestFailed as failure:
            if failure.reply.code == ALREADY_ANSWERED:
                self.responded_at = asyncio.get_running_loop().time()
                self._reply_was_lost = bool(unconfirmed) or self.responded_at - began >= FIRST_RETRY
                if not self._reply_was_lost:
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
        """Awaits one of discord.py's methods for at most `limit` seconds, and returns its result.

        A failure is logged and raised as `RequestFailed`, and sets `has_expired` if Discord no longer knows the
        interaction. Nothing is sent after that, or while the host is banned.
        """
        if self.has_expired:
            raise RequestFailed(Reply(404, {"code": UNKNOWN_INTERACTION}))
        self._sender.must_not_be_banned()
        try:
            async with asyncio.timeout(limit):
                return await method()
        except DISCORD_FAULTS as fault:
            reply = reply_of(fault)
        self.has_expired = reply.code == UNKNOWN_INTERACTION
        raise self._sender.note_failure(self._what, reply)
