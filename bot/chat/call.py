"""One word, click or command, and the ways to answer it."""

import asyncio
import logging

import discord

from bot.chat import render
from bot.chat.sources import THREADS, Source
from bot.chat.wire import Http, Reply, Wire
from bot.core import language
from bot.core.game import Json
from bot.core.screen import Screen, plain
from bot.play.request import Request, Via
from bot.screens import replies

log = logging.getLogger(__name__)

NEW_MESSAGE, THINKING, ACKNOWLEDGED, EDIT = 4, 5, 6, 7  # The kinds of first answer to an interaction.
UNKNOWN_MESSAGE, ALREADY_ANSWERED = 10008, 40060
EXPIRED = 404
TRIES = 3
STALE_AFTER = 30  # Seconds after which the answer to a typed word is no longer worth sending.


def now() -> float:
    return discord.utils.utcnow().timestamp()


class Call:
    def __init__(self, source: Source, wire: Wire, markup: render.Markup) -> None:
        self.source, self.interaction, self.in_dm = source, source.interaction, source.in_dm
        self.clicked = source.interaction and source.interaction.clicked
        self.request = Request(
            source.event_id,
            source.user_id,
            source.name,
            source.guild_id,
            source.channel_id,
            now(),
            via=Via.COMMAND if self.interaction else Via.WORD,
            moderator=source.permissions.manage_messages,
            in_thread=source.channel_type in THREADS,
            language=language.of_locale(self.interaction.locale) if self.interaction else language.DEFAULT,
        )
        self.say = language.translator(self.request.language)
        self.answered_at: float | None = None
        self.told = False  # An answer in words, or a new board, has reached it, or none ever can.
        self._wire, self._markup = wire, markup
        self._answering = asyncio.Lock()
        self._tried = False  # A first answer was sent, and may have got through.
        self._thinking = False  # Discord shows a placeholder, which the real answer replaces.

    def speak(self, name: str) -> None:
        """Sets the language of its answers."""
        self.say = language.translator(name)
        self.request = self.request._replace(language=name)

    @property
    def can_attach(self) -> bool:
        return not (self.interaction and self.request.guild_id) or self.interaction.app_permissions.attach_files

    @property
    def is_command(self) -> bool:
        return self.interaction is not None and self.clicked is None

    @property
    def clicked_table(self) -> int | None:
        return self.request.click.table_id if self.request.click else None

    @property
    def dm_id(self) -> int | None:
        """Where a private board can go. With None, it can only be ephemeral."""
        return self.request.channel_id if self.in_dm else None

    @property
    def unanswered(self) -> bool:
        return self.interaction is not None and not self._tried

    async def tell(self, sentence: str) -> None:
        await self.answer(plain(self.say(sentence)))

    async def answer(self, screen: Screen, *, public: bool = False) -> None:
        """Answer, privately unless asked. No game depends on these answers, so a failure is owned up to and left."""
        reply = await (self.send(screen, public=public) if self.interaction else self._send_in_channel(screen))
        if not reply.ok:
            log.warning("An answer was not delivered (%s)", reply)
            if self.interaction and reply.status != EXPIRED:
                await self.send(plain(self.say(replies.NOT_DELIVERED)), public=False)

    async def send(self, screen: Screen, *, public: bool) -> Reply:
        """Answer an interaction with a new message, which is the reply's body."""
        reply = await self._send_as_answer(screen, public=public)
        self.told |= reply.ok or reply.status == EXPIRED
        return reply

    async def _send_as_answer(self, screen: Screen, *, public: bool) -> Reply:
        body, files = render.new_message(screen, self._markup, 0 if public else render.EPHEMERAL), render.files(screen)
        async with self._answering:
            if self.answered_at is None:
                first_try = not self._tried
                reply = await self._answer_first(NEW_MESSAGE, body, screen)
                if reply.code != ALREADY_ANSWERED:
                    return Reply(reply.status, reply.body["resource"]["message"]) if reply.ok else reply
                if first_try:  # Then this very answer got through, and only Discord's reply was lost.
                    return await self.insist(Http("GET", self._original))
            if self._thinking:
                body["flags"] &= ~render.EPHEMERAL  # That was settled with the placeholder.
                self._thinking = False  # Even an edit that fails may have landed, and must not be written over.
                return await self.insist(Http("PATCH", self._original, body, files))
            return await self.insist(Http("POST", f"{self._webhook}?wait=true", body, files), repeatable=False)

    async def replace(self, screen: Screen) -> Reply:
        """Edit the message that was clicked."""
        body = render.edit(screen, self._markup)
        async with self._answering:
            if self.answered_at is None and (reply := await self._answer_first(EDIT, body)).code != ALREADY_ANSWERED:
                return reply
            return await self.insist(Http("PATCH", self._original, body), repeatable=False)

    async def acknowledge(self) -> None:
        """Meet Discord's three seconds, and leave the real answer for later."""
        if not self.interaction or self.answered_at is not None or self._answering.locked():
            return
        async with self._answering:
            if self.clicked:
                reply = await self._answer_first(ACKNOWLEDGED)
            else:
                reply = await self._answer_first(THINKING, {"flags": render.EPHEMERAL})
                self._thinking = reply.ok
        if reply.code == UNKNOWN_MESSAGE:  # The board that was clicked has just been deleted.
            await self.tell(replies.BOARD_IS_BELOW)
        elif not reply.ok and reply.code != ALREADY_ANSWERED:
            log.warning("An interaction was not acknowledged (%s)", reply)

    @property
    def _webhook(self) -> str:
        assert self.interaction
        return f"/webhooks/{self.interaction.application_id}/{self.interaction.token}"

    @property
    def _original(self) -> str:
        return f"{self._webhook}/messages/@original"

    async def _answer_first(self, kind: int, data: Json | None = None, new: Screen | None = None) -> Reply:
        """Discord takes only one of these for an interaction, so it is safe to repeat."""
        assert self.interaction
        self._tried = True
        path = f"/interactions/{self.request.event_id}/{self.interaction.token}/callback"
        body = {"type": kind, "data": data} if data else {"type": kind}
        request = (
            Http("POST", f"{path}?with_response=true", body, render.files(new)) if new else Http("POST", path, body)
        )
        reply = await self.insist(request)
        if reply.ok or reply.code == ALREADY_ANSWERED:
            self.answered_at = now()
        return reply

    async def _send_in_channel(self, screen: Screen) -> Reply:
        self.told, channel_id = True, self.request.channel_id
        screen = screen if self.in_dm else replies.addressed(screen, self.request.name)
        body = render.new_message(screen, self._markup) | {"nonce": str(self.request.event_id), "enforce_nonce": True}
        try:
            async with asyncio.timeout(STALE_AFTER):
                path = f"/channels/{channel_id}/messages"
                return await self.insist(Http("POST", path, body, render.files(screen), channel_id))
        except TimeoutError:
            return Reply(None)

    async def insist(self, request: Http, *, repeatable: bool = True) -> Reply:
        """Tries again after a rate limit and, if it does no harm to land twice, after a fault."""
        for tries_left in reversed(range(TRIES)):
            reply = await (self._wire.send if request.answers_an_interaction else self._wire.ask)(request)
            faulted = reply.status is None or reply.status >= 500
            if not tries_left or not (reply.status == 429 or (faulted and repeatable)):
                break
            await asyncio.sleep(min(reply.retry_after, STALE_AFTER) if reply.status == 429 else 0.1)
        return reply
