"""Holds the rules of a match: a run of games between the same seats, and any that join late, for points.

Any game that two can play can have a match. A *match seat* is kept from start to end. Each game numbers its own seats
afresh, from those who are in it.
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
    """Holds one finished game of a match. Its fields are keys of the match's record."""

    match_seats: tuple[int, ...]
    scores: tuple[int | None, ...]
    void: bool
    playoff: bool

    def best_of(self, seats: Sequence[int]) -> list[int]:
        """Returns those of these match seats that did best in this game, or all of them if none has a score.

        In a void game, none has.
        """
        score_of = dict(zip(self.match_seats, self.scores, strict=True))
        winners = Outcome(tuple(score_of.get(seat) for seat in seats), self.void).winners
        return [seats[winner] for winner in winners] or list(seats)


class Scoreboard(Struct, frozen=True):
    """Holds a match's games and points, from which follow who plays next and who has won."""

    games: int
    people: frozenset[int] = frozenset()  # The seats that are not computers'.
    points: tuple[float, ...] = ()  # Each match seat's points so far.
    played: tuple[Played, ...] = ()
    in_game: tuple[int, ...] = ()  # The match seat of each seat of the game in hand.
    absent: frozenset[int] = frozenset()  # The seats that missed a move in the last game.
    out: frozenset[int] = frozenset()
    ended_by_removal: bool = False  # A removal left one seat alone, so there is no champion.
    best_score: int | None = None  # The game's own `best_score`. If it has one, a seat's points are its scores.

    def seated(self, seats: int, people: Iterable[int]) -> "Scoreboard":
        """Returns the scoreboard with this many seats, each on no points. `people` are those that are not computers."""
        return replace(self, people=frozenset(people), points=(0.0,) * seats)

    def with_seat(self, *, is_a_person: bool) -> "Scoreboard":
        """Returns the scoreboard with one more seat, on no points."""
        people = self.people | {len(self.points)} if is_a_person else self.people
        return replace(self, people=people, points=(*self.points, 0.0))

    def next_game(self) -> "Scoreboard":
        """Returns the scoreboard with the contenders as the seats of the game in hand."""
        return replace(self, in_game=tuple(self.contenders))

    def after(self, outcome: Outcome) -> "Scoreboard":
        """Returns the scoreboard with the game in hand recorded as having this outcome, and its points added."""
        game = Played(self.in_game, outcome.scores, outcome.void, self.in_playoffs)
        gained = self.points_from(game)
        total = tuple(so_far + gained.get(seat, 0) for seat, so_far in enumerate(self.points))
        return replace(self, points=total, played=(*self.played, game))

    def points_from(self, game: Played) -> dict[int, float]:
        """Maps each match seat to the points that it earned in a game. A void game or a play-off gives none."""
        if game.void or game.playoff:
            return {}
        points = Outcome(game.scores).match_points(by_score=self.best_score is not None)
        return dict(zip(game.match_seats, points, strict=True))

    def with_absent(self, away: Iterable[int]) -> "Scoreboard":
        """Returns the scoreboard with these seats noted as having missed a move in the game that has just ended.

        Whoever also missed a move in the game before it is put out of the match.
        """
        absent = frozenset(away)
        return replace(self, absent=absent, out=self.out | (absent & self.absent))

    def without(self, seat: int, *, removed: bool = False) -> "Scoreboard":
        """Returns the scoreboard with this seat out of the match.

        If the seat was `removed`, and that leaves one seat alone, the match ends with no champion.
        """
        after = replace(self, out=self.out | {seat})
        return replace(after, ended_by_removal=True) if removed and len(after.remaining) == 1 else after

    def goes_on(self, played: int) -> bool:
        """Says whether another game follows the first `played`: one does while two contend and play-offs are left."""
        return len(self.contenders) > 1 and played < self.games + MOST_PLAYOFFS

    @property
    def in_playoffs(self) -> bool:
        """Says whether all the match's regular games have been played, so that any further game is a play-off."""
        return len(self.played) >= self.games

    @property
    def remaining(self) -> list[int]:
        """Returns the seats that are not out, or none once every person is out: computers do not play on alone."""
        return [seat for seat in range(len(self.points)) if seat not in self.out] if self.people - self.out else []

    @property
    def contenders(self) -> list[int]:
        """Returns the seats that play the next game or, once the match is over, the seats that lead it.

        All who remain play the regular games, unless the leader can no longer be caught. Only those who are level at
        the top play a play-off.
        """
        remaining = self.remaining
        if len(remaining) < 2:
            return remaining
        best, second, *_ = sorted((self.points[seat] for seat in remaining), reverse=True)
        leaders = [seat for seat in remaining if self.points[seat] == best]
        if not self.in_playoffs:
            most_in_a_game = self.best_score or len(remaining) - 1
            within_reach = (self.games - len(self.played)) * most_in_a_game
            return leaders if best - second > within_reach else remaining
        for playoff in self.played[self.games :]:
            leaders = playoff.best_of(leaders)
        return leaders

    @property
    def champions(self) -> list[int]:
        """Returns the seats that won the match. There are none while it goes on, or if a removal ended it."""
        return [] if self.goes_on(len(self.played)) or self.ended_by_removal else self.contenders

    @property
    def gives_a_title(self) -> bool:
        """Says whether winning this match earns a title on the leaderboard.

        Two people must each have played `GAMES_FOR_A_TITLE` games that were not void, so a walkover or a match against
        computers earns none.
        """
        real_games = [game.match_seats for game in self.played if not game.void]
        games_played = [sum(seat in seats for seats in real_games) for seat in self.people]
        return sum(games >= GAMES_FOR_A_TITLE for games in games_played) >= 2

    def places(self) -> dict[int, int]:
        """Maps each seat that is not out to its place, from 1 and best first. Seats that are level share a place.

        Champions come first, even if a play-off has left them level on points with others.
        """
        champions, still_in = self.champions, (seat for seat in range(len(self.points)) if seat not in self.out)
        order = {seat: (seat not in champions, -self.points[seat]) for seat in still_in}
        ranked = sorted(order.values())
        return {seat: bisect_left(ranked, order[seat]) + 1 for seat in sorted(order, key=order.__getitem__)}

    def ranked(self) -> list[int]:
        """Returns every seat in the order of the standings: by place, and then those who are out, by points."""
        return [*self.places(), *sorted(self.out, key=lambda seat: (-self.points[seat], seat))]
