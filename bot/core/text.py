"""Making what people write harmless, and the few phrases that every game uses."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from bot.core.language import Translator
from bot.core.view import AnyView, Player

_MARKUP = re.compile(r"[\\*_~`|<>\[\]:#]|^-")
_JOINERS = "\u200c\u200d"  # Emoji and several scripts need these.


@lru_cache(maxsize=2048)
def inert(text: str, most: int = 24) -> str:
    """One short line that formats nothing, links nowhere, pings nobody and cannot turn its row around."""
    kept = (c for c in " ".join(text.split()) if unicodedata.category(c) not in ("Cc", "Cf", "Cs") or c in _JOINERS)
    text = "".join(kept).strip()
    if len(text) > most:
        text = text[: most - 1] + "…"
    text = _MARKUP.sub(r"\\\g<0>", text).replace("@", "@\u200b")
    right_to_left = any(unicodedata.bidirectional(c) in ("R", "AL") for c in text)
    return f"\u200e\u2068{text}\u2069" if right_to_left else text


def name(player: Player, say: Translator) -> str:
    return inert(player.name) or say("Someone")


def names(players: Sequence[Player], say: Translator, most: int = 4) -> str:
    if len(players) <= most:
        return say.all_of([name(player, say) for player in players])
    first = ", ".join(name(player, say) for player in players[: most - 1])
    return say.plural("{names} and {number} more", "{names} and {number} more", len(players) - most + 1, names=first)


def tally(wins: int, losses: int, say: Translator) -> str:
    won = say.plural("{number} win", "{number} wins", wins)
    lost = say.plural("{number} loss", "{number} losses", losses)
    return f"{won}, {lost}"


def odds(better: float, worse: float, say: Translator) -> tuple[str, str]:
    """Two chances, with decimals if whole numbers would hide which is the better."""
    if say.percent(better) == say.percent(worse) and better - worse > 1e-9:
        return say.number(better, ".2%"), say.number(worse, ".2%")
    return say.percent(better), say.percent(worse)


def countdown(view: AnyView) -> str:
    """Discord shows this as "in 40 seconds", in each reader's language."""
    return f"<t:{int(view.deadline or 0)}:R>"


def proof(view: AnyView, say: Translator) -> str:
    hashed = say("Fair-play hash {hash}", hash=view.seed_hash)
    return hashed + "\n" + say("Seed {seed}", seed=view.seed) if view.seed else hashed
