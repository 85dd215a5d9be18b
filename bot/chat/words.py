"""Reading what people type, as phones type it."""

import re
import unicodedata
from collections.abc import Iterable

from bot.core.clicks import TableAction
from bot.core.game import Setup
from bot.games import GAMES

HELP, STATS = "help", "stats"
LONGEST = 200
_PADDING = " .,!?¿¡…。*_~`|"  # Punctuation, and Discord's signs for bold and the like.
_CUSTOM_EMOJI = re.compile(r"<a?:\w+:\d+>")
_DRESSING = ("So", "Sk", "Mn", "Me", "Cf")  # Unicode's names for emoji, accents and what is invisible.


def in_channels() -> set[str]:
    moves = {word for game in GAMES.values() if game.multiplayer for word in game.words}
    return moves | {TableAction.JOIN, TableAction.START, TableAction.LEAVE}


def in_dms() -> set[str]:
    moves = {word for game in GAMES.values() if 1 in game.seats for word in game.words}
    return moves | {TableAction.HINT, TableAction.QUIT, TableAction.AGAIN, TableAction.REVIEW, STATS, HELP}


def without_mention(text: str, bot_id: int, role_ids: Iterable[int] = ()) -> str:
    """Phones offer the bot's role beside the bot itself, under the same name."""
    for mention in (f"<@{bot_id}>", f"<@!{bot_id}>", *(f"<@&{role_id}>" for role_id in role_ids)):
        text = text.strip().removeprefix(mention)
    return text.strip()


def parse(text: str, *, in_dm: bool) -> str | Setup | None:
    """A known word, or in a DM the game that is asked for. Only a whole message counts: `roll call at 5` is chat."""
    if len(text) > LONGEST:
        return None
    text = _undressed(text)
    if not in_dm and ("?" in text or "¿" in text):  # In a channel, `Start?` asks the others.
        return None
    first, *rest = text.strip(_PADDING).split() or [""]
    if in_dm:
        first = first.removeprefix("/")  # A command that was sent as plain text.
        for game in GAMES.values():
            if setup := game.asked_for([first, *rest]):
                return setup
    return first if not rest and first in (in_dms() if in_dm else in_channels()) else None


def _undressed(text: str) -> str:
    """In lower case, without emoji or accents. A Turkish keyboard's i's, with and without their dot, are plain ones."""
    if not text.isascii() or "<" in text:
        letters = unicodedata.normalize("NFKD", _CUSTOM_EMOJI.sub(" ", text).casefold()).replace("ı", "i")
        text = "".join(letter for letter in letters if unicodedata.category(letter) not in _DRESSING)
    return " ".join(text.lower().split())
