"""The one filter between a table and everything that can be read: screens, exports, logs."""

from copy import copy
from typing import NamedTuple

from bot.games.blackjack import Hand
from bot.games.chance import seed_hash
from bot.games.record import Move
from bot.play.automatic import stand_ends_game
from bot.play.table import Table


class View(NamedTuple):
    table: Table  # Without a live seed or a hidden card.
    seed_hash: str
    stand_ends_game: bool  # Worked out here, off the event loop, since it can ask the solver.
    missed: bool  # The board was already behind when the table was loaded.


def view(table: Table) -> View:
    public = copy(table)
    public.seed = "" if table.open else table.seed
    public.moves = [] if table.private else _news(table)  # A deal holds the hidden card.
    public.past = [past._replace(hand=past.hand.public()) for past in table.past]
    if isinstance(table.game, Hand):
        public.game = table.game.public()
    competing = table.phase == "playing" and not table.private
    return View(public, seed_hash(table.seed), competing and stand_ends_game(table), table.behind is not None)


def _news(table: Table) -> list[Move]:
    """The latest move that a person chose, unless one has been made for them since."""
    overtaken = set()
    for move in reversed(table.moves[-30:]):
        if move.by in ("player", "hint"):
            return [] if move.seat in overtaken else [move]
        overtaken.add(move.seat)
    return []
