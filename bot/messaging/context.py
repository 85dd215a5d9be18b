"""Describes one typed word, click or command: who it is from, and the ways to answer it."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import discord

from bot import i18n, text
from bot.discord_time import now
from bot.messaging import layout
from bot.messaging.fallback import in_some_form
from bot.messaging.reply import UNKNOWN_MESSAGE, Reply, RequestFailed
from bot.messaging.responder import Responder
from bot.messaging.sender import HttpRequest, Sender
from bot.screen import Note, Screen, plain
from bot.tables.request import Person, Request, Via

STALE_AFTER = 30  # Seconds after which the answer to a typed word is no longer worth sending.
BOARD_IS_BELOW = i18n.later("The board is in the channel.")


def person(user: discord.User | discord.Member) -> Person:
    """Returns a Discord user as a `Person`, with their display name made safe to store.

    Discord lets a name end in half an emoji, which no database would store. That and any NUL are dropped.
    """
    return Person(user.id, str(user.display_name).encode(errors="ignore").decode().replace("\0", ""), bool(user.bot))


class Context:
    """Holds who sent one typed word, click or command and from where, and answers it in their language."""

    def __init__(self, event: discord.Interaction | discord.Message, sender: Sender, markup: layout.Markup) -> None:
        """Reads the event's sender, place, permissions and language into a `Request`. Nothing is sent.

        Raises `TypeError` for an interaction without a token, since no answer to it could be addressed.
        """
        if isinstance(event, discord.Interaction) and not isinstance(event.token, str):
            raise TypeError("An interaction's token must be text")
        self.interaction = event if isinstance(event, discord.Interaction) else None
        self.clicked = self.interaction.message if self.interaction else None  # The message that the button is on.
        if isinstance(event, discord.Interaction):
            user, guild_id, via, locale = event.user, event.guild_id, Via.COMMAND, event.locale.value
            self.in_dm = not guild_id and not event.context.private_channel
            # A guest can only answer: it came by a person's own install, or the server has only its commands.
            self.bot_is_a_guest = not self.in_dm and (
                _is_own_install(event) or not event.client.get_guild(guild_id or 0)
            )
            self.permissions = event.permissions
        else:
            user, guild_id, via, locale = event.author, server_of(event), Via.WORD, i18n.DEFAULT
            self.in_dm, self.bot_is_a_guest, self.permissions = not guild_id, False, _authors_permissions(event)
        in_thread = isinstance(event.channel, discord.Thread)
        can_write = self.permissions.send_messages_in_threads if in_thread else self.permissions.send_messages
        is_interaction_in_server = bool(guild_id and self.interaction)
        self.request = Request(
            event.id,
            user.id,
            person(user).name,
            None if self.bot_is_a_guest else guild_id,
            event.channel.id if event.channel else 0,
            now(),
            via,
            moderator=self.permissions.manage_messages,
            in_thread=in_thread,
            in_dm=self.in_dm,
            can_write=can_write or not is_interaction_in_server,
            language=i18n.of_locale(locale),
        )
        self.say = i18n.translator(self.request.language)
        self._is_in_use = not self.is_command  # A slash command may never ask for its context, and respond by itself.
        self._once_in_use: Callable[[], object] | None = None
        self.unshown: int | None = None  # A table whose board was to be the answer, and was not.
        self._what = f"answer {_name_of(event)} in {place(self.request.channel_id, guild_id)}"
        self._sender, self._markup = sender, markup
        self.responder = Responder(self.interaction, sender, markup, self._what) if self.interaction else None

    @staticmethod
    def of(interaction: discord.Interaction) -> "Context":
        """Returns the context of a slash command of our `Cog`. From then on, a slow answer is deferred for it."""
        ctx: Context = interaction.extras["context"]
        ctx._is_in_use = True
        waiting, ctx._once_in_use = ctx._once_in_use, None
        if waiting:
            waiting()
        return ctx

    def once_in_use(self, action: Callable[[], object]) -> None:
        """Calls `action` now or, for a slash command that has not yet asked for its context, when it does."""
        if self._is_in_use:
            action()
        else:
            self._once_in_use = action

    def set_language(self, name: str) -> None:
        """Sets the language of this event's answers, and of its `request`, to the one with this name."""
        self.say = i18n.translator(name)
        self.request = self.request._replace(language=name)

    @property
    def can_attach(self) -> bool:
        """Says whether the bot may attach files to its answer. Only an interaction in a server can say no."""
        if self.interaction and self.request.guild_id:
            return self.interaction.app_permissions.attach_files
        return True

    @property
    def is_command(self) -> bool:
        """Says whether the event is a slash command, rather than a click or a typed word."""
        return self.interaction is not None and self.clicked is None

    @property
    def clicked_own(self) -> bool:
        """Says whether the clicked button is on an answer to this same person, or on a message that only they see."""
        asked = self.clicked and self.clicked.interaction_metadata
        return bool(asked and asked.user.id == self.request.user_id) or self.clicked_in_private

    @property
    def clicked_in_private(self) -> bool:
        """Says whether the event is a click on a message in a DM, or on an ephemeral one."""
        return self.clicked is not None and (self.in_dm or self.clicked.flags.ephemeral)

    @property
    def clicked_table(self) -> int | None:
        """Returns the id that the clicked button carries, which on a board is its table's, or None without a click."""
        return self.request.click.subject if self.request.click else None

    @property
    def dm_id(self) -> int | None:
        """Returns the id of the DM that the event came from, or None elsewhere, where a private board is ephemeral."""
        return self.request.channel_id if self.in_dm else None

    @property
    def unanswered(self) -> bool:
        """Says whether the event is an interaction with no response yet, which can still be answered in public."""
        return self.responder is not None and not self.responder.has_begun

    async def tell(self, sentence: str, /, **gaps: object) -> None:
        """Answers with one sentence, in the person's language."""
        await self.answer(plain(self.say(sentence, **gaps)))

    async def answer(self, screen: Screen, *, public: bool = False) -> None:
        """Answers with a screen: an interaction privately unless `public`, and a typed word in its channel.

        If Discord takes no form of the screen, the person is told so if possible. The failure is not raised, since no
        game depends on these answers.
        """
        try:
            await in_some_form(screen, self.say, partial(self._send, public=public))
        except RequestFailed:
            with suppress(RequestFailed):
                await self._send(plain(self.say("Discord wouldn't take my answer, so I can't show it just now.")))

    async def answer_in_place(self, screen: Screen) -> None:
        """Edits the clicked message to show this screen. If there is none, or that fails, sends a private answer."""
        if self.responder and self.clicked:
            with suppress(RequestFailed):
                await in_some_form(screen, self.say, self.responder.replace)
                return
        await self.answer(screen)

    async def answer_in_a_dm(self, screen: Screen) -> None:
        """Posts a screen in the person's DM, for a word that cannot be answered in its channel. It may fail."""
        open_dm = partial(self._sender.client.create_dm, discord.Object(self.request.user_id))
        with suppress(RequestFailed):
            await self._send_in_channel(screen, (await self._sender.call(self._what, open_dm)).id)

    async def defer(self) -> None:
        """Defers an interaction, to meet Discord's three seconds and leave the real answer for later.

        It does nothing for a typed word, and raises no failure. If the clicked message has been deleted, the person is
        told that the board is in the channel.
        """
        try:
            if self.responder:
                await self.responder.defer()
        except RequestFailed as failure:
            if failure.reply.code == UNKNOWN_MESSAGE and self.clicked:  # The clicked board has just been deleted.
                await self.tell(BOARD_IS_BELOW)

    async def _send(self, screen: Screen, *, public: bool = False) -> None:
        """Sends a screen as the interaction's answer, or else posts it where the word was typed."""
        if self.responder:
            await self.responder.send(screen, public=public)
        else:
            await self._send_in_channel(screen if self.in_dm else self._addressed(screen), self.request.channel_id)

    def _addressed(self, screen: Screen) -> Screen:
        """Returns the screen with the person's name at its head, for a whole channel to read."""
        name = f"**{text.someone(self.request.name, self.say)}**"
        first, *rest = screen.blocks
        if isinstance(first, Note):
            return screen._replace(blocks=[Note(f"{name} · {first.text}"), *rest])
        return screen.with_note(name)

    async def _send_in_channel(self, screen: Screen, channel_id: int) -> None:
        """Posts a screen in a channel. Raises `RequestFailed` if that fails or takes too long to matter."""
        body = layout.as_json(layout.new_message(screen, self._markup), nonce=self.request.event_id)
        request = HttpRequest(self._what, "POST", f"/channels/{channel_id}/messages", body, screen.files, channel_id)
        try:
            async with asyncio.timeout(STALE_AFTER):
                await self._sender.send_with_retries(request)
        except TimeoutError:
            raise self._sender.note_failure(
                self._what, Reply(None, fault="its turn under the rate limit never came")
            ) from None


def place(channel_id: int, guild_id: int | None) -> str:
    """Returns the log's words for a channel, and for its server if it has one."""
    return f"channel {channel_id} of server {guild_id}" if guild_id else f"channel {channel_id}"


def _name_of(event: discord.Interaction | discord.Message) -> str:
    """Returns the log's words for an event: "a typed word", "a tap" or the command's name."""
    if isinstance(event, discord.Message):
        return "a typed word"
    return f"/{event.command.qualified_name}" if event.command else "a tap"


def server_of(message: discord.Message) -> int | None:
    """Returns the id of a message's server, or None for a DM.

    `message.guild` will not do: it is also None in a server that Discord has yet to describe to us.
    """
    return message.guild.id if message.guild else getattr(message.channel, "guild_id", None)


def _is_own_install(interaction: discord.Interaction) -> bool:
    """Says whether an interaction came only through a person's own install of the app, and not the server's."""
    return interaction.is_user_integration() and not interaction.is_guild_integration()


def _authors_permissions(message: discord.Message) -> discord.Permissions:
    """Returns the permissions of a message's author, with the channel's overrides, as an interaction has them.

    If those cannot be worked out, it returns their permissions in the server. In a DM they have none.
    """
    if isinstance(message.author, discord.Member):
        with suppress(discord.ClientException):  # Raised for a thread whose channel we have not been told of.
            return message.channel.permissions_for(message.author) or message.author.guild_permissions
        return message.author.guild_permissions
    return discord.Permissions.none()
