"""One word, click or command, and the ways to answer it."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from enum import Enum, auto
from functools import partial

import discord

from bot import i18n
from bot.chat import render
from bot.chat.reply import ALREADY_ANSWERED, AUTOMOD, UNKNOWN_INTERACTION, UNKNOWN_MESSAGE, Reply
from bot.chat.wire import Http, Wire
from bot.games.game import Json
from bot.i18n import Translator
from bot.screen import File, Picture, Screen, plain
from bot.screens import plainer, replies
from bot.tables.request import Person, Request, Via

NEW_MESSAGE, THINKING, ACKNOWLEDGED, EDIT = 4, 5, 6, 7  # The kinds of first answer to an interaction.
STALE_AFTER = 30  # Seconds after which the answer to a typed word is no longer worth sending.

Send = Callable[[Screen], Awaitable[Reply]]
Files = Sequence[File | Picture]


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
    """Discord lets a name end in half an emoji, which no database would store."""
    return Person(user.id, str(user.display_name).encode(errors="ignore").decode().replace("\0", ""), bool(user.bot))


async def in_some_form(
    screen: Screen, say: Translator, send: Send, nameless: Callable[[Reply], Screen | None]
) -> Reply:
    """If Discord refuses a screen, it is sent without its pictures, and then as `nameless` has it, if at all."""
    reply = await send(screen)
    lost_a_file = render.files(screen) and not reply.ok and reply.status is not None
    if lost_a_file or (reply.refuses_the_content and reply.code not in AUTOMOD):
        reply = await send(screen := plainer.without_pictures(screen, say))
    if reply.refuses_the_content and (plainest := nameless(reply)):
        reply = await send(plainer.without_pictures(plainest, say))
    return reply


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
            user, guild_id, via, locale = event.author, server_of(event), Via.WORD, i18n.DEFAULT
            self.in_dm, self.guest, self.permissions = not guild_id, False, _authors_permissions(event)
        in_thread = isinstance(event.channel, discord.Thread)
        can_write = self.permissions.send_messages_in_threads if in_thread else self.permissions.send_messages
        self.request = Request(
            event.id,
            user.id,
            person(user).name,
            None if self.guest else guild_id,
            event.channel.id if event.channel else 0,
            now(),
            via,
            moderator=self.permissions.manage_messages,
            in_thread=in_thread,
            in_dm=self.in_dm,
            can_write=can_write or not (guild_id and self.interaction),
            language=i18n.of_locale(locale),
        )
        self.say = i18n.translator(self.request.language)
        self.state = Answer.NONE
        self.latency: float | None = None  # Seconds until Discord had the first answer.
        self.unshown: int | None = None  # A table whose board was to be the answer, and was not.
        self.last_shown: tuple[int, str] | None = None  # The message last sent or edited, and the path to edit it by.
        self._what = f"answer {_name_of(event)} in {place(self.request.channel_id, guild_id)}"
        self._wire, self._markup = wire, markup
        self._answering = asyncio.Lock()

    def speak(self, name: str) -> None:
        """Sets the language of its answers."""
        self.say = i18n.translator(name)
        self.request = self.request._replace(language=name)

    @property
    def can_attach(self) -> bool:
        return not (self.interaction and self.request.guild_id) or self.interaction.app_permissions.attach_files

    @property
    def is_command(self) -> bool:
        return self.interaction is not None and self.clicked is None

    @property
    def clicked_own(self) -> bool:
        """Whether the button is on an answer to this same person."""
        asked = self.clicked and self.clicked.interaction_metadata
        return bool(asked and asked.user.id == self.request.user_id) or self.clicked_in_private

    @property
    def clicked_in_private(self) -> bool:
        return self.clicked is not None and (self.in_dm or self.clicked.flags.ephemeral)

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
        if not self.interaction and not self.in_dm:
            screen = replies.addressed(screen, self.request.name, self.say)
        send = partial(self.send, public=public) if self.interaction else self._send_in_channel
        if not (await self._in_some_form(screen, send)).ok:
            apology = plain(self.say(replies.NOT_DELIVERED))
            await (self.send(apology, public=False) if self.interaction else send(apology))

    async def answer_in_place(self, screen: Screen) -> None:
        """In place of the message that was clicked, or if that cannot be, beside it."""
        if not self.clicked or not (await self._in_some_form(screen, self.replace)).ok:
            await self.answer(screen)

    async def send(self, screen: Screen, *, public: bool) -> Reply:
        """Answer an interaction with a new message, which is the reply's body."""
        flags = 0 if public else render.EPHEMERAL
        body, files = render.new_message(screen, self._markup, flags), render.files(screen)
        async with self._answering:
            if files and self._lacks_a_first_answer:  # An upload may take longer than Discord waits for one.
                await self._think(flags)
            if not (self._lacks_a_first_answer and (reply := await self._send_first(body, files))):
                reply = await self._send_later(body, files)
            if reply.ok:
                self.state = Answer.GIVEN
                self.last_shown = int(reply.body["id"]), f"{self._webhook}/messages/{reply.body['id']}"
        return reply

    async def replace(self, screen: Screen) -> Reply:
        """Edit the message that was clicked."""
        assert self.clicked
        body, self.last_shown = render.edit(screen, self._markup), (self.clicked.id, self._original)
        async with self._answering:
            if self._lacks_a_first_answer and (reply := await self._answer_first(EDIT, body)).code != ALREADY_ANSWERED:
                return reply
            return await self._request("PATCH", self._original, body, repeatable=False)

    async def acknowledge(self) -> None:
        """Meet Discord's three seconds, and leave the real answer for later."""
        if not self.interaction or not self._lacks_a_first_answer or self._answering.locked():
            return
        async with self._answering:
            for _ in range(2):  # Discord sometimes refuses a valid body, and this one has no plainer form.
                reply = await (self._answer_first(ACKNOWLEDGED) if self.clicked else self._think(render.EPHEMERAL))
                if not reply.refuses_the_content:
                    break
        if reply.code == UNKNOWN_MESSAGE and self.clicked:  # The board that was clicked has just been deleted.
            await self.tell(replies.BOARD_IS_BELOW)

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

    async def _in_some_form(self, screen: Screen, send: Send) -> Reply:
        return await in_some_form(screen, self.say, send, lambda _: plainer.without_names(screen, self.say))

    async def _think(self, flags: int) -> Reply:
        is_first_try = self.state is Answer.NONE
        reply = await self._answer_first(THINKING, {"flags": flags})
        if reply.ok or (reply.code == ALREADY_ANSWERED and is_first_try):
            self.state = Answer.THINKING
        return reply

    async def _send_first(self, body: Json, files: Files) -> Reply | None:
        """None if it turns out that an earlier first answer got through."""
        is_first_try = self.state is Answer.NONE
        reply = await self._answer_first(NEW_MESSAGE, body, files)
        if reply.code == ALREADY_ANSWERED:  # On a first try it was this very one, and only Discord's reply was lost.
            return await self._request("GET", self._original) if is_first_try else None
        return Reply(reply.status, reply.body["resource"]["message"]) if reply.ok else reply

    async def _send_later(self, body: Json, files: Files) -> Reply:
        if self.state is not Answer.THINKING:
            return await self._request("POST", f"{self._webhook}?wait=true", body, files, repeatable=False)
        body["flags"] &= ~render.EPHEMERAL  # That was settled with the placeholder.
        reply = await self._request("PATCH", self._original, body, files)
        if reply.status not in (400, 403, 413):  # Even if it failed it may have landed, and must not be written over.
            self.state = Answer.ACKNOWLEDGED
        return reply

    async def _answer_first(self, kind: int, data: Json | None = None, files: Files = ()) -> Reply:
        """Discord takes only one of these for an interaction, so it is safe to repeat."""
        assert self.interaction
        self.state = Answer.UNCONFIRMED
        path = f"/interactions/{self.request.event_id}/{self.interaction.token}/callback"
        body = {"type": kind, "data": data} if data else {"type": kind}
        reply = await self._request("POST", f"{path}?with_response=true" if kind == NEW_MESSAGE else path, body, files)
        if reply.ok or reply.code == ALREADY_ANSWERED:
            self.state, self.latency = Answer.ACKNOWLEDGED, now() - self.request.now
        elif reply.code == UNKNOWN_INTERACTION:
            self.state = Answer.EXPIRED
        return reply

    async def _request(
        self, method: str, path: str, body: Json | None = None, files: Files = (), *, repeatable: bool = True
    ) -> Reply:
        if self.state is Answer.EXPIRED:
            return Reply(404, {"code": UNKNOWN_INTERACTION})
        return await self._wire.insist(Http(self._what, method, path, body, files), repeatable=repeatable)

    async def _send_in_channel(self, screen: Screen) -> Reply:
        channel_id = self.request.channel_id
        body = render.new_message(screen, self._markup) | {"nonce": str(self.request.event_id), "enforce_nonce": True}
        request = Http(self._what, "POST", f"/channels/{channel_id}/messages", body, render.files(screen), channel_id)
        try:
            async with asyncio.timeout(STALE_AFTER):
                return await self._wire.insist(request)
        except TimeoutError:
            self._wire.failures.note(self._what, late := Reply(None, fault="its turn under the rate limit never came"))
            return late


def place(channel_id: int, guild_id: int | None) -> str:
    """For the log."""
    return f"channel {channel_id} of server {guild_id}" if guild_id else f"channel {channel_id}"


def _name_of(event: discord.Interaction | discord.Message) -> str:
    if isinstance(event, discord.Message):
        return "a typed word"
    return f"/{event.command.qualified_name}" if event.command else "a tap"


def server_of(message: discord.Message) -> int | None:
    """None for a DM. `message.guild` is also None in a server that Discord has yet to describe to us."""
    return message.guild.id if message.guild else getattr(message.channel, "guild_id", None)


def _is_own_install(interaction: discord.Interaction) -> bool:
    return interaction.is_user_integration() and not interaction.is_guild_integration()


def _authors_permissions(message: discord.Message) -> discord.Permissions:
    """With the channel's overrides, as an interaction has them."""
    if isinstance(message.author, discord.Member):
        with suppress(discord.ClientException):  # A thread whose channel we have not been told of.
            return message.channel.permissions_for(message.author) or message.author.guild_permissions
        return message.author.guild_permissions
    return discord.Permissions.none()
