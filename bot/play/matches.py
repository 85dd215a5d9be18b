"""A match at a table: who plays each game, who drops out, and what is stored at the end."""

import msgspec

from bot.core import match_records
from bot.core.match import Match
from bot.core.view import Player
from bot.play.scoring import periods
from bot.play.table import Table
from bot.storage import matches, standings
from bot.storage.matches import MatchResult, Rival
from bot.storage.standings import Ladder
from bot.storage.transaction import Transaction


def give_seats(table: Table, match: Match) -> None:
    for seat, player in enumerate(table.players):
        player.match_seat = seat
    table.series = match.seated(len(table.players), table.people)


def line_up(table: Table, match: Match) -> None:
    """Seats those who play the next game, and sets the rest aside."""
    roster, onlookers = table.roster, [player for player in table.aside if player.match_seat is None]
    table.series = match = match.next_game()
    table.players = [roster[seat] for seat in match.in_game]
    table.aside = [player for seat, player in enumerate(roster) if seat not in match.in_game] + onlookers
    # A play-off has no points, so there it is the win that counts.
    table.rules = table.game.rules_from(msgspec.to_builtins(table.rules) | {"for_points": not match.in_playoffs})


def note_absences(table: Table, match: Match) -> None:
    table.series = match.with_absent(
        seat for seat, player in zip(match.in_game, table.players, strict=True) if player.away
    )


def settle(tx: Transaction, table: Table, match: Match, now: float) -> None:
    """Stores a match that has come to its end."""
    assert table.guild_id
    champions, roster = match.champions, table.roster
    matches.add(tx, table.id, match_records.json(match, table.id, table.kind))
    for seat, player in enumerate(roster):
        if player.user_id is None:
            continue
        matches.add_result(
            tx, player.user_id, MatchResult(table.id, table.guild_id, seat, int(now), int(seat in champions))
        )
        if seat in champions and match.gives_a_title:
            for period in periods(now).values():
                standings.add_title(tx, Ladder(table.guild_id, table.kind, period), player.user_id, player.name)
    if match.challenge and len(champions) == 1:
        _head_to_head(tx, winner=roster[champions[0]], loser=roster[1 - champions[0]])


def _head_to_head(tx: Transaction, winner: Player, loser: Player) -> None:
    if winner.user_id and loser.user_id:
        matches.add_to_rival(tx, winner.user_id, Rival(loser.user_id, loser.name, wins=1, losses=0))
        matches.add_to_rival(tx, loser.user_id, Rival(winner.user_id, winner.name, wins=0, losses=1))
        winner.challenges_won = matches.wins_against(tx, winner.user_id, loser.user_id)
        loser.challenges_won = matches.wins_against(tx, loser.user_id, winner.user_id)
