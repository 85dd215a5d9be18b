"""Reads what people type, as phones type it, in any of our languages."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache, cached_property
from typing import NamedTuple

from bot import i18n
from bot.games import GAMES, listed

TYPED = "typed word"  # The context of the catalogues' entries that list what players type.
LONGEST = 200  # Characters. A longer message is never a word.
_PADDING = " .,!?¿¡…。*_~`|«»"  # Punctuation, and Discord's signs for bold and the like.
_SYNONYMS_IN_DMS = {"leave": "quit", "play again": "again", "try again": "again"}
_CUSTOM_EMOJI = re.compile(r"<a?:\w+:\d+>")
_DRESSING = ("So", "Sk", "Mn", "Me", "Cf")  # Unicode's categories for emoji, accents and what is invisible.


class Word(NamedTuple):
    """Describes an English word that can be typed, and where. `word`, in bot/cog.py, makes these."""

    text: str
    in_dms: bool = True
    in_channels: bool = True
    counts: tuple[str, ...] = ()  # The names for what a number after it counts. Only the first is translated.


class Translated(NamedTuple):
    """Holds the English for a word of another language, and the languages that have that word."""

    english: str
    languages: frozenset[str]


class Vocabulary:
    """Knows some typed words, in English and in each translation."""

    def __init__(self, words: Iterable[Word]) -> None:
        words = list(words)
        self.in_dms = {word.text for word in words if word.in_dms}
        self.in_channels = {word.text for word in words if word.in_channels}
        self._synonyms = listed.synonyms()
        self._counts = {word.text: word.counts for word in words if word.in_dms and word.counts}

    def parse(self, message: str, *, in_dm: bool, only_english: bool = False) -> str | None:
        """Returns the English for a message that is a known word, or else None. `roll call` is chat, not `roll`."""
        if len(message) > LONGEST:
            return None
        text = undressed(message)
        if in_dm:
            text = text.strip(_PADDING).removeprefix("/")  # A slash command may be sent as plain text.
            return self._english_in_a_dm(text) or (None if only_english else self._translated_in_a_dm(text))
        if "?" in text or "¿" in text:  # In a channel, `Start?` asks the others.
            return None
        text = text.strip(_PADDING)
        if (english := self._synonyms.get(text, text)) in self.in_channels:
            return english
        return None if only_english else self._translated_in_a_channel(text)

    def is_a_private_move(self, message: str) -> bool:
        """Says whether a message would be a move in some game, had it been typed in a DM."""
        return self.parse(message, in_dm=True) in listed.moves()

    def languages_of(self, message: str) -> frozenset[str] | None:
        """Returns the languages that have a word which `parse` knows in a channel, or None if it is English."""
        text = bare(message)
        return None if self._synonyms.get(text, text) in self.in_channels else self._translations[text].languages

    def to_translate(self) -> list[str]:
        """Returns the English words that the catalogues list: all but a move's other names, such as `pass`."""
        actions = {str(action) for game in GAMES.values() for action in game.actions}
        other_names = listed.moves() - actions
        counted = {names[0] for names in self._counts.values()}
        return sorted((self.in_dms | self.in_channels | counted) - other_names)

    def find_double_meaning(self) -> tuple[str, str] | None:
        """Returns a word that is also a synonym or a translation of another, and that other. None means all is well."""
        for synonym, meaning in (_SYNONYMS_IN_DMS | self._synonyms).items():
            if synonym in self.in_dms:
                return synonym, meaning
        english_words = self.to_translate()
        for english in english_words:
            for spelling in _spellings(english):
                if spelling != english and spelling in english_words:
                    return spelling, english
        return None

    def _english_in_a_dm(self, text: str) -> str | None:
        """Returns the known word that an English text is, with the number that follows it if it takes one."""
        # These are all one: `blackjack 10`, `blackjack 10 hands`, and `blackjack rounds:10` as the command is written.
        first, *rest = text.replace(":", " ").replace("=", " ").split() or [""]
        if first in self._counts:
            number = [each for each in rest if each not in self._counts[first]]
            if len(number) <= 1:
                return " ".join([first, *number])
        text = _SYNONYMS_IN_DMS.get(text) or self._synonyms.get(text, text)
        return text if text in self.in_dms else None

    def _translated_in_a_dm(self, text: str) -> str | None:
        """Returns the English for a text of another language, which is translated whole or else word by word."""
        if whole := self._translations.get(text):
            return self._english_in_a_dm(whole.english)
        english = [self._translations[each].english if each in self._translations else each for each in text.split()]
        return self._english_in_a_dm(" ".join(english))

    def _translated_in_a_channel(self, text: str) -> str | None:
        """Returns the English for a word of another language, if it is one that a channel knows."""
        translated = self._translations.get(text)
        if not translated or translated.english not in self.in_channels:
            return None
        # Dice takes `stay` for `stand`. But a translation of `stay` means "enough", which in a channel is chat.
        return None if _is_a_moves_other_name(translated.english) else translated.english

    @cached_property
    def _translations(self) -> dict[str, Translated]:
        """Maps each spelling, in any of our languages, to the English word that it stands for."""
        return {
            spelling: Translated(english, languages)
            for english in self.to_translate()
            for spelling, languages in _spellings(english).items()
        }


@cache
def _spellings(english: str) -> dict[str, frozenset[str]]:
    """Maps each way that the catalogues list of typing an English word to the languages that list it."""
    found: dict[str, frozenset[str]] = {}
    for language in i18n.TRANSLATED:
        entry = i18n.translator(language).catalogue.pgettext(TYPED, english)  # With no entry, this is the English.
        for spelling in [english] if entry == english else map(undressed, entry.split(",")):
            found[spelling] = found.get(spelling, frozenset()) | {language}
    return found


def _is_a_moves_other_name(word: str) -> bool:
    """Says whether a channel's game takes this word only as another name for one of its own moves."""
    return any(game.words.get(word, word) != word for game in GAMES.values() if game.multiplayer)


def without_mention(text: str, bot_id: int, role_ids: Iterable[int] = ()) -> str:
    """Returns a message without a leading mention of the bot, or of its role, which phones offer by the same name."""
    for mention in (f"<@{bot_id}>", f"<@!{bot_id}>", *(f"<@&{role_id}>" for role_id in role_ids)):
        text = text.strip().removeprefix(mention)
    return text.strip()


def bare(text: str) -> str:
    """Returns a text as words are compared: `undressed`, and with no punctuation or markup around it."""
    return undressed(text).strip(_PADDING)


def undressed(text: str) -> str:
    """Returns a text in lower case, with single spaces, and without emoji or accents. Turkish i's become plain ones."""
    if not text.isascii() or "<" in text:
        letters = unicodedata.normalize("NFKD", _CUSTOM_EMOJI.sub(" ", text).casefold()).replace("ı", "i")
        text = "".join(letter for letter in letters if unicodedata.category(letter) not in _DRESSING)
    return " ".join(text.lower().replace("’", "'").split())
