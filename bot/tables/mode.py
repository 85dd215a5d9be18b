"""How many games a table plays, and what it does around them. Matches and days add modes of their own."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, ClassVar

from msgspec import Struct

from bot.clicks import TableAction
from bot.db.transaction import Transaction
from bot.errors import Reason
from bot.games.game import MOST_SEATS, Settings
from bot.games.moves import Outcome
from bot.games.view import Player
from bot.results.records import InMatch
from bot.tables.request import Person, Request

if TYPE_CHECKING:
    from bot.tables.opening import Setup
    from bot.tables.table import Table


class Mode(Struct, tag_field="type"):
    """It is stored with its table, under its `tag`. A mode must define `goes_on` and `afresh`."""

    most_seats: ClassVar[int] = MOST_SEATS  # However many its game allows.
    pauses: ClassVar[bool] = False  # A result stays up before the next game begins.
    needs_everyone: ClassVar[bool] = False  # Its lobby closes if anyone leaves.

    def goes_on(self, played: int) -> bool:
        """Whether another game follows, now that this many are over."""
        raise NotImplementedError

    def afresh(self) -> "Mode":
        """What Play again opens."""
        raise NotImplementedError

    # Opening

    @property
    def slot(self) -> str:
        """A person has one private table open for each slot of each game, and one in all that has none."""
        return ""

    def instead(self, tx: Transaction, request: Request) -> "Setup | None":
        """What this person gets, if it is not just what they asked for. It may raise `Refused`."""
        return None

    def table_to_return_to(self, tx: Transaction, request: Request) -> "Table | None":
        """For a mode that has a slot: the person's table, if they have one already."""
        return None

    def set_up(
        self, tx: Transaction, request: Request, table: "Table", server: Settings, invited: Sequence[Person]
    ) -> None:
        """For a new table, before it is stored. It may raise `Refused`."""

    def asked_for(self, tx: Transaction, request: Request, table: "Table") -> None:
        """Each time that someone opens the table, or returns to it."""

    def to_invite_again(self, old: "Table", user_id: int) -> list[Player]:
        """Whom that person's Play again offers seats to."""
        return [player for player in old.roster if player.user_id not in (None, user_id) and not player.removed]

    def follows(self, table: "Table", old: "Table") -> bool:
        """Whether Play again at the old table is to take a seat at this one."""
        return table.kind == old.kind

    def in_lobby(self, table: "Table", request: Request, action: TableAction) -> Reason | Sequence[TableAction] | None:
        """What someone's action comes to. With None, the usual permissions hold."""
        return None

    # Play

    def line_up(self, tx: Transaction, table: "Table", now: float) -> None:
        """Before each game. It may change who has its seats."""

    def why_out(self, player: Player) -> Reason | None:
        """For someone who has dropped out of the games to come."""
        return None

    def is_playing(self, table: "Table", player: Player) -> bool:
        """At an open table that has started: whether they may yet have a move to make."""
        return any(each is player and not table.game.is_out(table.state, n) for n, each in enumerate(table.players))

    def drop(self, player: Player) -> bool:
        """Takes someone out of the games to come. Returns whether they were in them."""
        return False

    def quit(self) -> None:
        """Its one player has asked to stop."""

    def is_decided(self) -> bool:
        """Whether the rest of the game in hand can no longer matter."""
        return False

    def why_lapsed(self, table: "Table", now: float) -> Reason | None:
        """For an open table that can no longer be played."""
        return None

    def counts(self, tx: Transaction, table: "Table", now: float) -> bool:
        """Says whether a game that ends now is stored with its players' results."""
        return True

    def in_match(self, table: "Table") -> InMatch | None:
        """What the record of the game in hand says of its match."""
        return None

    def game_over(self, table: "Table", outcome: Outcome) -> None:
        pass

    def closed(self, tx: Transaction, table: "Table", now: float) -> None:
        """The table's phase says how."""


class OneGame(Mode, tag="game"):
    def goes_on(self, played: int) -> bool:
        return False

    def afresh(self) -> Mode:
        return OneGame()


class Sitting(Mode, tag="sitting"):
    """The hands of blackjack that a player asked for."""

    rounds: int
    won: int = 0
    quitting: bool = False  # A dealt hand is never thrown away, so quitting makes it the last.

    def goes_on(self, played: int) -> bool:
        return played < self.rounds and not self.quitting

    def afresh(self) -> Mode:
        return Sitting(self.rounds)

    def quit(self) -> None:
        self.quitting = True

    def game_over(self, table: "Table", outcome: Outcome) -> None:
        self.won += bool(outcome.winners)
