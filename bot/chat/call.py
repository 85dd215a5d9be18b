"""One word, click or command, and the ways to answer it."""

import asyncio
import logging

import discord

from bot.chat import render
from bot.chat.wire import Http, Reply, Wire
from bot.core import language
from bot.core.game import Json, Person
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


def server_of(message: discord.Message) -> int | None:
    """None for a DM. `message.guild` is also None in a server that Discord has yet to describe to us."""
    return message.guild.id if message.guild else getattr(message.channel, "guild_id", None)


def person(user: discord.User | discord.Member) -> Person:
    return Person(user.id, user.display_name, user.bot)


class Call:
    def __init__(self, source: discord.Interaction | discord.Message, wire: Wire, markup: render.Markup) -> None:
        self.answered_at: float | None = None
        self.told = False  # An answer in words, or a new board, has reached it, or none ever can.
        self._wire, self._markup = wire, markup
        self._answering = asyncio.Lock()
        self._tried = False  # A first answer was sent, and may have got through.
        self._thinking = False  # Discord shows a placeholder, which the real answer replaces.
        if isinstance(source, discord.Message):
            self.interaction, self.clicked, self.user = None, None, source.author
            guild_id, channel_id = server_of(source), source.channel.id
            self.in_dm, self.guest = not guild_id, False
            moderator = isinstance(self.user, discord.Member) and self.user.guild_permissions.manage_messages
            self.can_attach = True
        else:
            self.interaction, self.clicked, self.user = source, source.message, source.user
            self.in_dm = not source.guild_id and not source.context.private_channel
            # A guest can do nothing but answer: it came by a person's own install, or the server has only its commands.
            own_install = source.is_user_integration() and not source.is_guild_integration()
            self.guest = not self.in_dm and (own_install or not source.client.get_guild(source.guild_id or 0))
            guild_id, channel_id = None if self.guest else source.guild_id, source.channel_id or 0
            moderator = source.permissions.manage_messages
            self.can_attach = not guild_id or source.app_permissions.attach_files
        via, name = Via.COMMAND if self.interaction else Via.WORD, self.user.display_name
        in_thread = isinstance(source.channel, discord.Thread)
        self.request = Request(source.id, self.user.id, name, guild_id, channel_id, now(), via, moderator, in_thread)
        self.speak(language.of_locale(self.interaction.locale.value) if self.interaction else language.DEFAULT)

    def speak(self, name: str) -> None:
        """Sets the language of its answers."""
        self.say = language.translator(name)
        if name != self.request.language:
            self.request = self.request._replace(language=name)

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
                reply = await self.insist(Http("PATCH", self._original, body, files))
                self._thinking = not reply.ok
                return reply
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
        path = f"/interactions/{self.interaction.id}/{self.interaction.token}/callback"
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
