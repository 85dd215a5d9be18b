"""Defines how a game ranks a server's people on its leaderboard."""

from typing import Any, Generic, NamedTuple

from bot import text
from bot.games.moves import Outcome
from bot.games.view import State
from bot.i18n import Translator, later
from bot.periods import Period

A_WIN = 10**9  # What a win adds to a score, so that any number of losses only breaks a tie.


class Standing(NamedTuple):
    """Holds one person's row on one leaderboard.

    Beside the score, a game's `Ranking` uses whichever figures it needs.
    """

    name: str = ""
    wins: int = 0
    losses: int = 0
    played: int = 0  # How many games the row adds up, where that is not just its wins and losses.
    titles: int = 0  # Matches won.
    score: int = 0  # A leaderboard is sorted by this, the highest first.


class Ranking(Generic[State]):
    """Describes a game's leaderboard. This one, which a game with winners has by default, counts wins and losses."""

    order = later("Most wins first.")  # The small print that says how the rows are sorted.
    default_period = Period.ALL
    export_name = "standings"  # The list, in a person's export, that has their rows.
    note_on_reset: str | None = None  # If `/manage reset` is to leave these rows alone, the sentence that says so.

    @property
    def can_be_reset(self) -> bool:
        return self.note_on_reset is None

    def earned(self, state: State, outcome: Outcome, seat: int) -> Standing | None:
        """Returns what a finished game adds to the row of the person at a seat, or None if it adds nothing."""
        if seat in outcome.winners:
            return Standing(wins=1, score=A_WIN)
        return Standing(losses=1, score=-1)

    def figures(self, standing: Standing, say: Translator) -> str:
        """Returns what a row says after the person's name, such as "3 wins, 1 loss"."""
        return text.tally(standing.wins, standing.losses, say)

    def export(self, standing: Standing) -> dict[str, Any]:
        """Returns a row's figures as a person's export has them."""
        return {"wins": standing.wins, "losses": standing.losses, "titles": standing.titles}

    def period_to_open(self, asked: Period) -> Period:
        """Returns the period to show to someone who comes to this leaderboard from another game's for `asked`."""
        return asked


class RankingOfRivals(Ranking[State]):
    """Ranks by wins as any game does, and says that games against computers alone do not count."""

    order = later("Most wins first. A game counts if at least two people played.")


AnyRanking = Ranking[Any]
