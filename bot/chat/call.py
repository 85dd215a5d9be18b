"""One word, click or command, and the ways to answer it."""

import asyncio
import logging
from enum import Enum, auto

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
STALE_AFTER = 30  # Seconds after which the answer to a typed word is no longer worth sending.


class Answer(Enum):
    """How far the answer to an interaction has got. Discord takes one first answer, and then edits and follow-ups."""

    NONE = auto()
    UNCONFIRMED = auto()  # A first answer failed, but may have got through.
    THINKING = auto()  # Discord shows a placeholder, which the real answer replaces.
    ACKNOWLEDGED = auto()  # Discord has its first answer, and no new message is known to be up.
    GIVEN = auto()  # A new message has reached the person.
    EXPIRED = auto()  # None ever can.


def now() -> float:
    return discord.utils.utcnow().timestamp()


def person(user: discord.User | discord.Member) -> Person:
    return Person(user.id, user.display_name, user.bot)


class Call:
    def __init__(self, event: discord.Interaction | discord.Message, wire: Wire, markup: render.Markup) -> None:
        self.interaction = event if isinstance(event, discord.Interaction) else None
        self.clicked = self.interaction.message if self.interaction else None  # The message that the button is on.
        if isinstance(event, discord.Interaction):
            user, guild_id, via, locale = event.user, event.guild_id, Via.COMMAND, event.locale.value
            self.in_dm = not guild_id and not event.context.private_channel
            # The bot can only answer: it came by a person's own install, or the server has only its commands.
            self.guest = not self.in_dm and (_is_own_install(event) or not event.client.get_guild(guild_id or 0))
            self.permissions = event.permissions
        else:
            user, guild_id, via, locale = event.author, server_of(event), Via.WORD, language.DEFAULT
            self.in_dm, self.guest, self.permissions = not guild_id, False, _authors_permissions(event)
        self.request = Request(
            event.id,
            user.id,
            user.display_name,
            None if self.guest else guild_id,
            event.channel.id if event.channel else 0,
            now(),
            via,
            moderator=self.permissions.manage_messages,
            in_thread=isinstance(event.channel, discord.Thread),
            language=language.of_locale(locale),
        )
        self.say = language.translator(self.request.language)
        self.state = Answer.NONE
        self.latency: float | None = None  # Seconds until Discord had the first answer.
        self._wire, self._markup = wire, markup
        self._answering = asyncio.Lock()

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
        return self.interaction is not None and self.state is Answer.NONE

    async def tell(self, sentence: str) -> None:
        await self.answer(plain(self.say(sentence)))

    async def answer(self, screen: Screen, *, public: bool = False) -> None:
        """Answer, privately unless asked. No game depends on these answers, so a failure is owned up to and left."""
        reply = await (self.send(screen, public=public) if self.interaction else self._send_in_channel(screen))
        if not reply.ok:
            log.warning("An answer was not delivered (%s)", reply)
            if self.interaction and self.state is not Answer.EXPIRED:
                await self.send(plain(self.say(replies.NOT_DELIVERED)), public=False)

    async def send(self, screen: Screen, *, public: bool) -> Reply:
        """Answer an interaction with a new message, which is the reply's body."""
        body, files = render.new_message(screen, self._markup, 0 if public else render.EPHEMERAL), render.files(screen)
        async with self._answering:
            if not (self._lacks_a_first_answer and (reply := await self._send_first(body, screen))):
                if self.state is Answer.THINKING:
                    body["flags"] &= ~render.EPHEMERAL  # That was settled with the placeholder.
                    self.state = Answer.ACKNOWLEDGED  # An edit that fails may have landed, and is not written over.
                    reply = await self._wire.insist(Http("PATCH", self._original, body, files))
                else:
                    follow_up = Http("POST", f"{self._webhook}?wait=true", body, files)
                    reply = await self._wire.insist(follow_up, repeatable=False)
            if reply.ok:
                self.state = Answer.GIVEN
        return reply

    async def replace(self, screen: Screen) -> Reply:
        """Edit the message that was clicked."""
        body = render.edit(screen, self._markup)
        async with self._answering:
            if self._lacks_a_first_answer and (reply := await self._answer_first(EDIT, body)).code != ALREADY_ANSWERED:
                return reply
            return await self._wire.insist(Http("PATCH", self._original, body), repeatable=False)

    async def acknowledge(self) -> None:
        """Meet Discord's three seconds, and leave the real answer for later."""
        if not self.interaction or not self._lacks_a_first_answer or self._answering.locked():
            return
        async with self._answering:
            if self.clicked:
                reply = await self._answer_first(ACKNOWLEDGED)
            elif (reply := await self._answer_first(THINKING, {"flags": render.EPHEMERAL})).ok:
                self.state = Answer.THINKING
        if reply.code == UNKNOWN_MESSAGE:  # The board that was clicked has just been deleted.
            await self.tell(replies.BOARD_IS_BELOW)
        elif not reply.ok and reply.code != ALREADY_ANSWERED:
            log.warning("An interaction was not acknowledged (%s)", reply)

    @property
    def _lacks_a_first_answer(self) -> bool:
        return self.state in (Answer.NONE, Answer.UNCONFIRMED)

    @property
    def _webhook(self) -> str:
        assert self.interaction
        return f"/webhooks/{self.interaction.application_id}/{self.interaction.token}"

    @property
    def _original(self) -> str:
        return f"{self._webhook}/messages/@original"

    async def _send_first(self, body: Json, screen: Screen) -> Reply | None:
        """None if it turns out that an earlier first answer got through."""
        is_first_try = self.state is Answer.NONE
        reply = await self._answer_first(NEW_MESSAGE, body, screen)
        if reply.code == ALREADY_ANSWERED:  # On a first try it was this very one, and only Discord's reply was lost.
            return await self._wire.insist(Http("GET", self._original)) if is_first_try else None
        if reply.status == 404:
            self.state = Answer.EXPIRED
        return Reply(reply.status, reply.body["resource"]["message"]) if reply.ok else reply

    async def _answer_first(self, kind: int, data: Json | None = None, new: Screen | None = None) -> Reply:
        """Discord takes only one of these for an interaction, so it is safe to repeat."""
        assert self.interaction
        self.state = Answer.UNCONFIRMED
        path = f"/interactions/{self.request.event_id}/{self.interaction.token}/callback"
        body = {"type": kind, "data": data} if data else {"type": kind}
        request = (
            Http("POST", f"{path}?with_response=true", body, render.files(new)) if new else Http("POST", path, body)
        )
        reply = await self._wire.insist(request)
        if reply.ok or reply.code == ALREADY_ANSWERED:
            self.state, self.latency = Answer.ACKNOWLEDGED, now() - self.request.now
        return reply

    async def _send_in_channel(self, screen: Screen) -> Reply:
        channel_id = self.request.channel_id
        screen = screen if self.in_dm else replies.addressed(screen, self.request.name)
        body = render.new_message(screen, self._markup) | {"nonce": str(self.request.event_id), "enforce_nonce": True}
        try:
            async with asyncio.timeout(STALE_AFTER):
                path = f"/channels/{channel_id}/messages"
                return await self._wire.insist(Http("POST", path, body, render.files(screen), channel_id))
        except TimeoutError:
            return Reply(None)


def server_of(message: discord.Message) -> int | None:
    """None for a DM. `message.guild` is also None in a server that Discord has yet to describe to us."""
    return message.guild.id if message.guild else getattr(message.channel, "guild_id", None)


def _is_own_install(interaction: discord.Interaction) -> bool:
    return interaction.is_user_integration() and not interaction.is_guild_integration()


def _authors_permissions(message: discord.Message) -> discord.Permissions:
    if message.guild and isinstance(message.author, discord.Member):
        return message.author.guild_permissions
    return discord.Permissions.none()
