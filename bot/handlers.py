"""Keeps track of which cog's method handles each button and each typed word, and refuses a clash."""

import inspect
from collections.abc import Awaitable, Callable, Iterator
from typing import Any, TypeVar

import discord
from discord.ext import commands

from bot import clicks
from bot.clicks import Click
from bot.errors import Reason, Refused
from bot.messaging.context import Context
from bot.messaging.words import Vocabulary, Word

ButtonHandler = Callable[[Context, Click], Awaitable[None]]
WordHandler = Callable[[Context, str], Awaitable[None]]
Method = TypeVar("Method", bound=Callable[..., object])
Mark = str | Word  # What a method is marked as handling: a button's action, or a typed word.
_MARKS = "__dicejack_marks__"


class Clash(discord.ClientException):
    """A cog cannot be loaded, since one of its buttons or words is taken, or could never be used."""


def marking(*marks: Mark) -> Callable[[Method], Method]:
    """Returns a decorator that marks a cog's method as the handler of these buttons or words."""

    def mark(method: Method) -> Method:
        setattr(method, _MARKS, (*getattr(method, _MARKS, ()), *marks))
        return method

    return mark


class Handlers:
    """Holds the handlers of some cogs. It never changes: the bot makes a new one when a cog comes or goes."""

    def __init__(self, *cogs: commands.Cog) -> None:
        """Collects the marked methods of these cogs. Raises `Clash` if they do not fit together."""
        self.buttons: dict[str, ButtonHandler] = {}
        self._in_dms: dict[str, WordHandler] = {}
        self._in_channels: dict[str, WordHandler] = {}
        words = []
        for mark, handler in (each for cog in cogs for each in _marked_methods(cog)):
            if isinstance(mark, Word):
                self._add_word(mark, handler)
                words.append(mark)
            else:
                self._add_button(mark, handler)
        self.vocabulary = Vocabulary(words)
        if taken := self.vocabulary.find_double_meaning():
            word, meaning = taken
            raise Clash(f"The typed word `{word}` already means `{meaning}`")

    def of_button(self, action: str) -> ButtonHandler:
        """Returns the handler of a button's action. Raises `Refused` if no loaded cog has one."""
        if action not in self.buttons:
            raise Refused(Reason.UNKNOWN_BUTTON)
        return self.buttons[action]

    def of_word(self, meaning: str, *, in_dm: bool) -> WordHandler:
        """Returns the handler of something that the vocabulary has parsed, such as `roll` or `blackjack 5`."""
        handlers = self._in_dms if in_dm else self._in_channels
        without_number, _, _ = meaning.rpartition(" ")
        return handlers.get(meaning) or handlers[without_number]

    def _add_button(self, action: str, handler: ButtonHandler) -> None:
        if not clicks.is_an_action(action):
            raise Clash(f"`{action}` cannot be a button's action, which is 1 to 40 of a-z, 0-9, _ and -")
        _put_unless_taken(self.buttons, "button", action, handler)

    def _add_word(self, word: Word, handler: WordHandler) -> None:
        if not word.text:
            raise Clash(f"What {handler.__qualname__} listens for cannot be a typed word: it is only signs or emoji")
        if word.in_dms:
            _put_unless_taken(self._in_dms, "word", word.text, handler)
        if word.in_channels:
            _put_unless_taken(self._in_channels, "word", word.text, handler)


def _marked_methods(cog: commands.Cog) -> Iterator[tuple[Mark, Any]]:
    """Yields each button and word that a cog handles, with the bound method that handles it."""
    for name, function in inspect.getmembers(type(cog), inspect.isfunction):
        for mark in getattr(function, _MARKS, ()):
            yield mark, getattr(cog, name)


def _put_unless_taken(handlers: dict[str, Method], what: str, name: str, handler: Method) -> None:
    """Adds a handler under a name. Raises `Clash` if another has it. `what` is "button" or "word", for the message."""
    first = handlers.setdefault(name, handler)
    if first != handler:
        raise Clash(f"{handler.__qualname__} cannot have the {what} `{name}`, which is {first.__qualname__}'s")
