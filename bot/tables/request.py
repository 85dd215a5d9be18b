"""What a person asks of a use case."""

from enum import Enum, auto
from typing import NamedTuple

from bot.clicks import Click
from bot.i18n import DEFAULT


class Via(Enum):
    WORD = auto()
    COMMAND = auto()


class Request(NamedTuple):
    event_id: int  # The message or interaction.
    user_id: int
    name: str
    guild_id: int | None
    channel_id: int
    now: float
    via: Via | Click = Via.COMMAND
    moderator: bool = False
    in_thread: bool = False
    in_dm: bool = False  # With the bot.
    can_write: bool = True  # In this channel. Where they cannot, the bot posts nothing for them.
    language: str = DEFAULT  # The one that the person reads.
    word_of: frozenset[str] | None = None  # For a translated word in a channel: the languages that have it.

    @property
    def click(self) -> Click | None:
        """A button says which table it is for. A word or a command leaves that to be worked out."""
        return None if isinstance(self.via, Via) else self.via

    def is_for_another_step(self, step: int) -> bool:
        return self.click is not None and self.click.number != step


class Person(NamedTuple):
    user_id: int
    name: str
    is_bot: bool = False
