"""All that a kind of series may have to say about its table."""

from collections.abc import Sequence

from bot.clicks import TableAction
from bot.db.transaction import Transaction
from bot.errors import Reason
from bot.games.game import Settings, Setup
from bot.games.moves import Outcome
from bot.games.view import Player, Venue
from bot.play import permissions, ratings, scoring, store
from bot.play.request import Request
from bot.play.table import Table


class Organiser:
    """This one serves a single game, and any series that needs no more than its own methods."""

    # Opening

    def table_at(self, tx: Transaction, request: Request, setup: Setup, venue: Venue) -> Table | None:
        """The table to return to, in place of opening one."""
        return store.open_at(tx, venue)

    def set_up(self, tx: Transaction, request: Request, setup: Setup, table: Table, server: Settings) -> None:
        """For a new table, before it is stored. It may raise `Refused`."""

    def asked_for(self, tx: Transaction, request: Request, table: Table) -> None:
        """Each time that someone opens the table, or returns to it."""

    def to_invite_again(self, old: Table, user_id: int) -> list[Player]:
        """Whom that person's Play again offers seats to."""
        return [player for player in old.roster if player.user_id not in (None, user_id) and not player.removed]

    def follows(self, table: Table, old: Table) -> bool:
        """Whether Play again at the old table is to take a seat at this one."""
        return table.kind == old.kind

    # The lobby

    needs_everyone = False  # The lobby closes if anyone leaves it.

    def in_lobby(self, table: Table, request: Request, action: TableAction) -> Reason | Sequence[TableAction]:
        """What someone's action comes to."""
        return permissions.in_a_lobby(table, request, action) or [action]

    # Play

    def line_up(self, tx: Transaction, table: Table, now: float) -> None:
        """Before each game. It may change who has its seats."""

    def why_out(self, table: Table, player: Player) -> Reason | None:
        """For someone who has dropped out of the series."""
        return None

    def is_playing(self, table: Table, player: Player) -> bool:
        """At an open table that has started: whether they may yet have a move to make."""
        return any(each is player and not table.game.is_out(table.state, n) for n, each in enumerate(table.players))

    def drop(self, table: Table, player: Player) -> bool:
        """Takes someone out of the games to come. Returns whether they were in them."""
        return False

    def is_decided(self, table: Table) -> bool:
        """Whether the rest of the game in hand can no longer matter."""
        return False

    def why_lapsed(self, table: Table, now: float) -> Reason | None:
        """For an open table that can no longer be played."""
        return None

    def game_over(self, tx: Transaction, table: Table, outcome: Outcome, now: float) -> None:
        if not outcome.void:
            scoring.score(tx, table, scoring.record(table, outcome), ratings.by_the_win, now)
        table.series = table.series and table.series.after(outcome)

    def closed(self, tx: Transaction, table: Table, now: float) -> None:
        """Its phase says how."""

    # What it stores

    def forget_at(self, table: Table) -> None:
        """For a table that knew of someone who is being forgotten."""

    def forget(self, tx: Transaction, user_id: int) -> None:
        pass

    def prune(self, tx: Transaction, now: float) -> None:
        pass
