"""A match at a table: who plays each game, who drops out, and what is stored at the end."""

from collections.abc import Sequence
from typing import ClassVar

import msgspec

from bot.db.transaction import Transaction
from bot.errors import Reason
from bot.games.game import Settings
from bot.games.moves import By, Outcome
from bot.games.view import Phase, Player
from bot.matches import queries, records
from bot.matches.queries import MatchResult
from bot.matches.rules import SEATS, Scoreboard
from bot.results import leaderboards
from bot.results.leaderboards import Standing
from bot.results.records import InMatch
from bot.tables.mode import Mode
from bot.tables.request import Person, Request
from bot.tables.table import Table


class Match(Mode, tag="match"):
    score: Scoreboard

    most_seats: ClassVar[int] = SEATS[-1]
    pauses: ClassVar[bool] = True
    is_challenge: ClassVar[bool] = False

    @classmethod
    def of(cls, games: int) -> "Match":
        return cls(Scoreboard(games))

    def goes_on(self, played: int) -> bool:
        return self.score.goes_on(played)

    def afresh(self) -> Mode:
        return self.of(self.score.games)

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        table.make_host(table.players[0], request.now)

    def line_up(self, tx: Transaction, table: Table, now: float) -> None:
        """Seats those who play the next game, and unseats the rest."""
        if table.number == 1:
            for seat, player in enumerate(table.players):
                player.match_seat = seat
            self.score = self.score.seated(len(table.players), table.people)
        roster, onlookers = table.roster, [player for player in table.unseated if player.match_seat is None]
        self.score = score = self.score.next_game()
        table.players = [roster[seat] for seat in score.in_game]
        table.unseated = [player for seat, player in enumerate(roster) if seat not in score.in_game] + onlookers
        for player in table.players if table.options.pings else ():  # Where turns are pinged, each game brings a ping.
            player.away = False
        # A play-off has no points, so there it is the win that counts.
        table.rules = table.game.rules_in({}, msgspec.to_builtins(table.rules) | {"for_points": not score.in_playoffs})

    def why_out(self, player: Player) -> Reason | None:
        return Reason.OUT_OF_MATCH if player.match_seat in self.score.out else None

    def is_playing(self, table: Table, player: Player) -> bool:
        return player.match_seat in self.score.remaining

    def drop(self, player: Player) -> bool:
        if player.match_seat is not None:
            self.score = self.score.without(player.match_seat, removed=player.removed)
        return player.match_seat is not None

    def is_decided(self) -> bool:
        """The last seat in a match takes it at once."""
        return len(self.score.remaining) < 2

    def in_match(self, table: Table) -> InMatch:
        return InMatch(str(table.id), table.number, self.score.in_game, self.score.in_playoffs)

    def game_over(self, table: Table, outcome: Outcome) -> None:
        missed = {move.seat for move in table.moves if move.by is By.TIMEOUT and not table.players[move.seat].auto}
        self.score = self.score.after(outcome).with_absent(self.score.in_game[seat] for seat in missed)

    def closed(self, tx: Transaction, table: Table, now: float) -> None:
        if table.phase is not Phase.OVER:
            return
        assert table.guild_id
        champions = self.score.champions
        removed = [seat for seat, player in enumerate(table.roster) if player.removed_by]
        record = records.json(self.score, table.id, table.kind, challenge=self.is_challenge, removed=removed)
        queries.add(tx, table.id, record)
        for seat, player in enumerate(table.roster):
            if player.user_id is None:
                continue
            result = MatchResult(table.id, table.guild_id, seat, int(now), int(seat in champions))
            queries.add_result(tx, player.user_id, result)
            if seat in champions and self.score.gives_a_title:
                leaderboards.add(tx, table.guild_id, table.kind, player.user_id, Standing(player.name, titles=1), now)
