"""The rules of a match: a run of games between the same seats, for points. Any game that two can play can have one.

A *match seat* is kept from start to end. Each game numbers its own seats afresh, from those who are in it.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from bot.games.moves import Outcome

SEATS = range(2, 101)
LENGTHS = range(1, 16)
MOST_PLAYOFFS = 10
GAMES_FOR_A_TITLE = 3


class Played(Struct, frozen=True):
    """One finished game. Its fields are keys of a match's record."""

    match_seats: tuple[int, ...]
    scores: tuple[int | None, ...]
    void: bool
    playoff: bool

    @property
    def points(self) -> dict[int, float]:
        """By match seat."""
        return (
            {} if self.void or self.playoff else dict(zip(self.match_seats, Outcome(self.scores).points, strict=True))
        )

    def best_of(self, seats: Sequence[int]) -> list[int]:
        """Those of these match seats who did best here, or all of them if none has a score."""
        score_of = dict(zip(self.match_seats, self.scores, strict=True))
        winners = Outcome(tuple(score_of.get(seat) for seat in seats), self.void).winners
        return [seats[winner] for winner in winners] or list(seats)


class Scoreboard(Struct, frozen=True):
    """Who has what, and so who plays next and who has won."""

    games: int
    people: frozenset[int] = frozenset()  # The seats that are not computers'.
    points: tuple[float, ...] = ()  # One for each seat.
    played: tuple[Played, ...] = ()
    in_game: tuple[int, ...] = ()  # The match seat of each seat of the game in hand.
    absent: frozenset[int] = frozenset()  # Those who missed a move in the last game.
    out: frozenset[int] = frozenset()
    ended_by_removal: bool = False  # A removal left one seat alone, so there is no champion.

    def seated(self, seats: int, people: Iterable[int]) -> "Scoreboard":
        return replace(self, people=frozenset(people), points=(0.0,) * seats)

    def next_game(self) -> "Scoreboard":
        return replace(self, in_game=tuple(self.contenders))

    def after(self, outcome: Outcome) -> "Scoreboard":
        game = Played(self.in_game, outcome.scores, outcome.void, self.in_playoffs)
        gained = game.points
        total = tuple(so_far + gained.get(seat, 0) for seat, so_far in enumerate(self.points))
        return replace(self, points=total, played=(*self.played, game))

    def with_absent(self, away: Iterable[int]) -> "Scoreboard":
        """For the end of a game. Whoever missed a move in the one before too is out."""
        absent = frozenset(away)
        return replace(self, absent=absent, out=self.out | (absent & self.absent))

    def without(self, seat: int, *, removed: bool = False) -> "Scoreboard":
        after = replace(self, out=self.out | {seat})
        return replace(after, ended_by_removal=True) if removed and len(after.remaining) == 1 else after

    def goes_on(self, played: int) -> bool:
        return len(self.contenders) > 1 and played < self.games + MOST_PLAYOFFS

    @property
    def in_playoffs(self) -> bool:
        return len(self.played) >= self.games

    @property
    def remaining(self) -> list[int]:
        """The seats that are not out. Computers do not play on by themselves."""
        return [seat for seat in range(len(self.points)) if seat not in self.out] if self.people - self.out else []

    @property
    def contenders(self) -> list[int]:
        """Those who play the next game or, once the match is over, its champions."""
        remaining = self.remaining
        if len(remaining) < 2:
            return remaining
        best, second, *_ = sorted((self.points[seat] for seat in remaining), reverse=True)
        leaders = [seat for seat in remaining if self.points[seat] == best]
        if not self.in_playoffs:
            within_reach = (self.games - len(self.played)) * (len(remaining) - 1)
            return leaders if best - second > within_reach else remaining
        for playoff in self.played[self.games :]:
            leaders = playoff.best_of(leaders)
        return leaders

    @property
    def champions(self) -> list[int]:
        return [] if self.goes_on(len(self.played)) or self.ended_by_removal else self.contenders

    @property
    def gives_a_title(self) -> bool:
        """One that shows on the leaderboard, which a walkover or a match against computers does not."""
        real_games = [game.match_seats for game in self.played if not game.void]
        return sum(sum(seat in seats for seats in real_games) >= GAMES_FOR_A_TITLE for seat in self.people) >= 2

    def places(self) -> dict[int, int]:
        """Each seat's place, best first. Champions come first and those who are out last, whatever their points."""
        champions = self.champions
        order = {seat: (seat not in champions, seat in self.out, -points) for seat, points in enumerate(self.points)}
        ranked = sorted(order.values())
        return {seat: bisect_left(ranked, order[seat]) + 1 for seat in sorted(order, key=order.__getitem__)}
