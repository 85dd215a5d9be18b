"""The one filter between a table and everything that can be read: screens, exports, logs."""

from copy import copy
from typing import NamedTuple

from bot.games.blackjack import Hand
from bot.games.chance import seed_hash
from bot.play.table import Table


class View(NamedTuple):
    table: Table  # Without a live seed or a hidden card.
    seed_hash: str


def view(table: Table) -> View:
    public = copy(table)
    public.seed = "" if table.open else table.seed
    # A deal holds the hidden card. Of a dice game, the latest move by a person is news.
    public.moves = [] if table.private else [move for move in table.moves[-30:] if move.by in ("player", "hint")][-1:]
    public.past = [past._replace(hand=past.hand.public()) for past in table.past]
    if isinstance(table.game, Hand):
        public.game = table.game.public()
    return View(public, seed_hash(table.seed))
