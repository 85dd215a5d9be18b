"""Reading what people type, as phones type it."""

import unicodedata

from bot.core.clicks import TableAction
from bot.core.game import Setup
from bot.games import GAMES

HELP = "help"
LONGEST = 200
_PADDING = " .,!?…。\u200b\u200e\u200f\ufeff"


def in_channels() -> set[str]:
    moves = {word for game in GAMES.values() if game.multiplayer for word in game.words}
    return moves | {TableAction.JOIN, TableAction.START}


def in_dms() -> set[str]:
    moves = {word for game in GAMES.values() if 1 in game.seats for word in game.words}
    return moves | {TableAction.HINT, TableAction.QUIT, HELP}


def without_mention(text: str, bot_id: int) -> str:
    return text.strip().removeprefix(f"<@{bot_id}>").removeprefix(f"<@!{bot_id}>").strip()


def parse(text: str, *, in_dm: bool) -> str | Setup | None:
    """A known word, or in a DM the game that is asked for. Only a whole message counts: `roll call at 5` is chat."""
    if len(text) > LONGEST:
        return None
    first, *rest = unicodedata.normalize("NFKC", text).casefold().strip().strip(_PADDING).split() or [""]
    if in_dm:
        first = first.removeprefix("/")  # A command that was sent as plain text.
        for game in GAMES.values():
            if setup := game.asked_for([first, *rest]):
                return setup
    return first if not rest and first in (in_dms() if in_dm else in_channels()) else None
