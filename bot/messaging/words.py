"""Reading what people type, as phones type it, in any of our languages."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import NamedTuple

from bot import i18n
from bot.clicks import TableAction
from bot.games import GAMES

COMMANDS = ("help", "stats", "blackjack", "daily", "piles", "practice")  # Those that can be typed in a DM.
TYPED = "typed word"  # The context of the catalogues' entries that list what players type.
LONGEST = 200
_PADDING = " .,!?¿¡…。*_~`|«»"  # Punctuation, and Discord's signs for bold and the like.
_SYNONYMS = {"leave": "quit", "play again": "again", "try again": "again"}  # In DMs.
_CUSTOM_EMOJI = re.compile(r"<a?:\w+:\d+>")
_DRESSING = ("So", "Sk", "Mn", "Me", "Cf")  # Unicode's names for emoji, accents and what is invisible.


class Translated(NamedTuple):
    english: str
    languages: frozenset[str]


def in_channels() -> set[str]:
    moves = {word for game in GAMES.values() if game.multiplayer for word in game.words}
    return moves | {TableAction.JOIN, TableAction.START, TableAction.LEAVE, TableAction.ACCEPT, TableAction.DECLINE}


def in_dms() -> set[str]:
    moves = {word for game in GAMES.values() if 1 in game.seats for word in game.words}
    return moves | {
        TableAction.HINT,
        TableAction.QUIT,
        TableAction.AGAIN,
        TableAction.REVIEW,
        TableAction.SHARE,
        TableAction.RULES,
        *COMMANDS,
    }


def to_translate() -> list[str]:
    """All the English words, but for those that are only another name for a move."""
    moves = {word for game in GAMES.values() for word in game.words}
    actions = {str(action) for game in GAMES.values() for action in game.actions}
    return sorted(map(str, (in_channels() | in_dms() | {"hands"}) - (moves - actions)))


def without_mention(text: str, bot_id: int, role_ids: Iterable[int] = ()) -> str:
    """Phones offer the bot's role beside the bot itself, under the same name."""
    for mention in (f"<@{bot_id}>", f"<@!{bot_id}>", *(f"<@&{role_id}>" for role_id in role_ids)):
        text = text.strip().removeprefix(mention)
    return text.strip()


def parse(text: str, *, in_dm: bool, only_english: bool = False) -> str | None:
    """The English for a known word. Only a whole message counts: `roll call` is chat."""
    if len(text) > LONGEST:
        return None
    text = undressed(text)
    if not in_dm and ("?" in text or "¿" in text):  # In a channel, `Start?` asks the others.
        return None
    text = text.strip(_PADDING)
    if in_dm:
        text = text.removeprefix("/")  # A command that was sent as plain text.
    meaning = _in_english(text, in_dm)
    if meaning or only_english:
        return meaning
    if whole := _translations().get(text):
        # A translation of `stay` means something like "enough", which in a channel is chat.
        return _in_english(whole.english, in_dm) if in_dm or not _is_another_name(whole.english) else None
    if not in_dm:
        return None
    found = (_translations().get(word, Translated(word, frozenset())) for word in text.split())
    return _in_english(" ".join(word.english for word in found), in_dm)


def _is_another_name(word: str) -> bool:
    """Whether a channel's game takes it only as another name for one of its own moves."""
    return any(game.words.get(word, word) != word for game in GAMES.values() if game.multiplayer)


def is_a_private_move(text: str) -> bool:
    word = parse(text, in_dm=True)
    return any(word in game.words for game in GAMES.values())


def languages_of(text: str) -> frozenset[str] | None:
    """For a word that `parse` knows in a channel. None if it is English, which every table understands."""
    text = undressed(text).strip(_PADDING)
    return None if text in in_channels() else _translations()[text].languages


def _in_english(text: str, in_dm: bool) -> str | None:
    if not in_dm:
        return text if text in in_channels() else None
    # `blackjack 10`, `blackjack 10 hands`, or `blackjack rounds:10` as the command is written.
    first, *rest = text.replace(":", " ").replace("=", " ").split() or [""]
    rest = [word for word in rest if word not in ("round", "rounds", "hand", "hands")]
    if first == "blackjack" and len(rest) <= 1:
        return " ".join([first, *rest])
    text = _SYNONYMS.get(text, text)
    return text if text in in_dms() else None


@cache
def _translations() -> dict[str, Translated]:
    """Of each catalogue, only these few words are kept."""
    found: dict[str, Translated] = {}
    for name in i18n.TRANSLATED:
        catalogue = i18n.translator(name).catalogue
        for english in to_translate():
            for word in map(undressed, catalogue.pgettext(TYPED, english).split(",")):
                also_in = found[word].languages if word in found else frozenset()
                found[word] = Translated(english, also_in | {name})
    return found


def undressed(text: str) -> str:
    """In lower case, without emoji or accents. A Turkish keyboard's i's, with and without their dot, are plain ones."""
    if not text.isascii() or "<" in text:
        letters = unicodedata.normalize("NFKD", _CUSTOM_EMOJI.sub(" ", text).casefold()).replace("ı", "i")
        text = "".join(letter for letter in letters if unicodedata.category(letter) not in _DRESSING)
    return " ".join(text.lower().replace("’", "'").split())
