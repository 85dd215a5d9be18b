"""Defines the mode of a table that plays a match: who plays each game, who drops out, and what is stored at the end."""

from collections.abc import Sequence
from typing import ClassVar

import msgspec
from msgspec.structs import replace

from bot.db.transaction import Transaction
from bot.errors import Reason
from bot.games.game import Settings
from bot.games.moves import Outcome
from bot.games.ranking import Standing
from bot.games.view import AnyView, Phase, Player
from bot.i18n import Translator
from bot.matches import queries, records, screens, standings
from bot.matches.queries import MatchResult
from bot.matches.rules import SEATS, Scoreboard
from bot.results import leaderboards, nights
from bot.results.records import InMatch
from bot.screen import Block, Screen, Text
from bot.tables.request import Person, Request
from bot.tables.table import Mode, Table


class Match(Mode, tag="match"):
    """Plays a run of games between the same seats, for points. Its `Scoreboard` has the rules."""

    score: Scoreboard

    most_seats: ClassVar[int] = SEATS[-1]
    pauses: ClassVar[bool] = True

    @classmethod
    def of(cls, games: int) -> "Match":
        """Returns the mode of a new match of so many games."""
        return cls(Scoreboard(games))

    def goes_on(self, played: int) -> bool:
        return self.score.goes_on(played)

    def afresh(self) -> Mode:
        return self.of(self.score.games)

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        """Makes the match's opener its host."""
        table.make_host(table.players[0], request.now)

    def line_up(self, tx: Transaction, table: Table, now: float) -> None:
        """Seats those who play the next game, and unseats the rest. Whoever is new to the match gets a match seat.

        Each game waits once for everyone in it, so nobody begins it as away.
        """
        has_seats_already = len(self.score.points) > 0
        for player in table.latecomers if has_seats_already else table.players:
            player.match_seat, player.is_late = len(self.score.points), False
            self.score = self.score.with_seat(is_a_person=not player.computer)
        roster, onlookers = table.roster, [player for player in table.unseated if player.match_seat is None]
        self.score = score = replace(self.score, best_score=table.game.best_score).next_game()
        table.players = [roster[seat] for seat in score.in_game]
        table.unseated = [player for seat, player in enumerate(roster) if seat not in score.in_game] + onlookers
        for player in table.players:
            player.away = False
        # A play-off gives no points, so there it is the win that counts.
        table.rules = table.game.rules_in({}, msgspec.to_builtins(table.rules) | {"for_points": not score.in_playoffs})

    def takes_latecomers(self, number: int) -> bool:
        """Says whether the match's last game has yet to be dealt. Nobody joins a challenge."""
        return number < self.score.games and not self.is_challenge

    def why_out(self, player: Player) -> Reason | None:
        return Reason.OUT_OF_MATCH if player.match_seat in self.score.out else None

    def is_playing(self, table: Table, player: Player) -> bool:
        """Says whether a player is still in the match, even if they are out of the game in hand."""
        return player.match_seat in self.score.remaining

    def drop(self, player: Player) -> bool:
        if player.match_seat is None:
            return False
        self.score = self.score.without(player.match_seat, removed=player.removed)
        return True

    def is_decided(self) -> bool:
        """Says whether fewer than two seats are left in the match, since the last one takes it at once."""
        return len(self.score.remaining) < 2

    def in_match(self, table: Table) -> InMatch:
        return InMatch(str(table.id), table.number, self.score.in_game, self.score.in_playoffs)

    def on_game_over(self, table: Table, outcome: Outcome) -> None:
        """Adds the game's points to the scoreboard, and notes there who missed a move in it."""
        self.score = self.score.after(outcome).with_absent(self.score.in_game[seat] for seat in table.missed)

    def on_closed(self, tx: Transaction, table: Table, now: float) -> None:
        """Stores the record of a match that was played to its end, each person's result, and its champions' titles."""
        if table.phase is not Phase.OVER:
            return
        assert table.guild_id
        champions = self.score.champions
        removed = [seat for seat, player in enumerate(table.roster) if player.removed_by]
        record = records.json(self.score, table.id, table.kind, challenge=self.is_challenge, removed=removed)
        queries.add(tx, table.id, record)
        if table.is_game_night:
            nights.put(tx, table.guild_id, table.id, now)
        for seat, player in enumerate(table.roster):
            if player.user_id is None:
                continue
            result = MatchResult(table.id, table.guild_id, seat, int(now), int(seat in champions))
            queries.add_result(tx, player.user_id, result)
            if seat in champions and self.score.gives_a_title:
                leaderboards.add(tx, table.guild_id, table.kind, player.user_id, Standing(player.name, titles=1), now)

    def board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        return screens.board(view, self.score, say, typing, is_challenge=self.is_challenge)

    def why_closed(self, view: AnyView, say: Translator) -> str:
        return screens.why_closed(view, self.score, say, is_challenge=self.is_challenge)

    def rules(self, view: AnyView, say: Translator) -> list[Block]:
        return [Text(screens.rules(view, say))]

    def details(self, view: AnyView, user_id: int, say: Translator) -> list[Block]:
        return standings.details(view, self.score, user_id, say)
