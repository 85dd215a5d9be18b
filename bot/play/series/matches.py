"""A match at a table: who plays each game, who drops out, what is stored at the end, and what is read back."""

from collections.abc import Sequence
from typing import NamedTuple

import msgspec

from bot.core import match_records
from bot.core.match import Match, points
from bot.core.records import InMatch, Record
from bot.db.transaction import Transaction
from bot.errors import Reason
from bot.games.coach import WIN
from bot.games.game import Settings, Setup
from bot.games.moves import Outcome
from bot.games.view import Phase, Player
from bot.periods import periods
from bot.play import ratings, scoring
from bot.play.request import Request
from bot.play.series.organiser import Organiser
from bot.play.table import Table
from bot.storage import matches, standings
from bot.storage.matches import MatchResult, Rival
from bot.storage.standings import Ladder

RIVALS_SHOWN = 3


def match_at(table: Table) -> Match:
    assert isinstance(table.series, Match)
    return table.series


def by_points(record: Record, people: Sequence[int]) -> dict[int, int]:
    """A match's game is rated by what it is played for. The points are counted afresh, without the computers."""
    theirs = points([record.outcome.scores[seat] for seat in people])
    if len(set(theirs)) < 2:
        return {}
    mean, rivals = sum(theirs) / len(people), len(people) - 1
    return {seat: round(WIN * (each - mean) / rivals) for seat, each in zip(people, theirs, strict=True)}


class Matches(Organiser):
    def set_up(self, tx: Transaction, request: Request, setup: Setup, table: Table, server: Settings) -> None:
        table.make_host(table.players[0], request.now)

    def line_up(self, tx: Transaction, table: Table, now: float) -> None:
        """Seats those who play the next game, and sets the rest aside."""
        match = match_at(table)
        if table.number == 1:
            for seat, player in enumerate(table.players):
                player.match_seat = seat
            match = match.seated(len(table.players), table.people)
        roster, onlookers = table.roster, [player for player in table.aside if player.match_seat is None]
        table.series = match = match.next_game()
        table.players = [roster[seat] for seat in match.in_game]
        table.aside = [player for seat, player in enumerate(roster) if seat not in match.in_game] + onlookers
        # A play-off has no points, so there it is the win that counts.
        table.rules = table.game.rules_in({}, msgspec.to_builtins(table.rules) | {"for_points": not match.in_playoffs})

    def why_out(self, table: Table, player: Player) -> Reason | None:
        return Reason.OUT_OF_MATCH if player.match_seat in match_at(table).out else None

    def is_playing(self, table: Table, player: Player) -> bool:
        return player.match_seat in match_at(table).remaining

    def drop(self, table: Table, player: Player) -> bool:
        if player.match_seat is not None:
            table.series = match_at(table).without(player.match_seat)
        return player.match_seat is not None

    def is_decided(self, table: Table) -> bool:
        """The last seat in a match takes it at once."""
        return len(match_at(table).remaining) < 2

    def game_over(self, tx: Transaction, table: Table, outcome: Outcome, now: float) -> None:
        match = match_at(table)
        if not outcome.void:
            part = InMatch(str(table.id), table.number, match.in_game, match.in_playoffs)
            rating = ratings.unrated if match.in_playoffs else by_points
            scoring.score(tx, table, scoring.record(table, outcome)._replace(in_match=part), rating, now)
        away = [seat for seat, player in zip(match.in_game, table.players, strict=True) if player.away]
        table.series = match.after(outcome).with_absent(away)

    def closed(self, tx: Transaction, table: Table, now: float) -> None:
        if table.phase is not Phase.OVER:
            return
        assert table.guild_id
        match = match_at(table)
        champions = [seat for seat in match.champions if not table.has_removed_a_rival(table.roster[seat])]
        removed = [seat for seat, player in enumerate(table.roster) if player.removed_by]
        matches.add(tx, table.id, match_records.json(match, table.id, table.kind, removed))
        for seat, player in enumerate(table.roster):
            if player.user_id is None:
                continue
            result = MatchResult(table.id, table.guild_id, seat, int(now), int(seat in champions))
            matches.add_result(tx, player.user_id, result)
            if seat in champions and match.gives_a_title:
                for period in periods(now).values():
                    standings.add_title(tx, Ladder(table.guild_id, table.kind, period), player.user_id, player.name)

    def forget(self, tx: Transaction, user_id: int) -> None:
        matches.erase(tx, user_id)


class Career(NamedTuple):
    played: int
    won: int
    rivals: list[Rival]  # Whoever is asking, if they are one, and then the most often met.


def career(tx: Transaction, user_id: int, asker_id: int) -> Career:
    rivals = sorted(matches.rivals_of(tx, user_id), key=lambda rival: rival.rival_id != asker_id)
    return Career(*matches.played_and_won(tx, user_id), rivals[:RIVALS_SHOWN])
