"""Describes who is asking a use case for something, where, and in what way. It knows nothing of discord.py."""

from enum import Enum, auto
from typing import NamedTuple

from bot.clicks import Click
from bot.i18n import DEFAULT


class Via(Enum):
    """Lists the ways to ask for something, other than a click on a board."""

    WORD = auto()
    COMMAND = auto()  # A button that is not on a board counts as a command.


class Request(NamedTuple):
    """Holds the facts about one typed word, click or slash command."""

    event_id: int  # The id of the message or the interaction.
    user_id: int
    name: str
    guild_id: int | None  # It is None outside a server that has added the bot.
    channel_id: int
    now: float
    via: Via | Click = Via.COMMAND
    moderator: bool = False  # The person has Manage Messages here.
    in_thread: bool = False
    in_dm: bool = False  # This is the person's DM with the bot.
    can_write: bool = True  # The person can write in this channel. Where they cannot, the bot posts nothing for them.
    language: str = DEFAULT  # The language that the person reads.
    word_of: frozenset[str] | None = None  # For a translated word in a channel, the languages that have that word.

    @property
    def click(self) -> Click | None:
        """Returns the click on a board, which names its table. For a word or a command it returns None."""
        return None if isinstance(self.via, Via) else self.via

    @property
    def is_typed_in_a_server(self) -> bool:
        """Says whether this is a word in a server's channel, which is only ever meant for that channel's game."""
        return self.via is Via.WORD and self.guild_id is not None

    def is_for_another_step(self, step: int) -> bool:
        """Says whether this is a click on a button that was drawn for some other step of its table."""
        return self.click is not None and self.click.number != step


class Person(NamedTuple):
    """Names a Discord user other than the one who is asking."""

    user_id: int
    name: str
    is_bot: bool = False
