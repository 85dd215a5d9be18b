"""Defines a challenge: who may be asked, on what clock and how soon again, who may answer, and the two's record."""

from collections.abc import Sequence
from typing import ClassVar

import msgspec
from msgspec.structs import replace

from bot.clicks import TableAction
from bot.config import DEFAULT_ROUND_SECONDS
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.game import Settings
from bot.games.view import LONG_WAIT, Phase, Player, TableOptions
from bot.matches import queries
from bot.matches.match import Match
from bot.matches.queries import Rival
from bot.tables import blocks, limits
from bot.tables.request import Person, Request
from bot.tables.table import Table

COOLDOWN = 600  # Seconds before the same person can be asked again, after a challenge that was not accepted.
# Outside a thread, a slow clock would hold a channel that others want to play in.
SLOWEST_ROUND = 600
MOST_SECONDS = 1800  # A round's seconds times the number of games may not pass this.


class Challenge(Match, tag="challenge"):
    """Plays a match of two, whose second seat is kept for one person."""

    most_seats: ClassVar[int] = 2
    needs_everyone: ClassVar[bool] = True
    is_challenge: ClassVar[bool] = True

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        """Refuses a challenge that is not allowed.

        Otherwise it sets the table's clocks, and counts it against the limits.
        """
        if refusal := _objection(tx, request, table, invited, self.score.games):
            raise Refused(refusal)
        if not limits.CHALLENGES_TO_ONE_PERSON.spend(tx, request.now, request.guild_id, invited[0].user_id):
            raise Refused(Reason.RIVAL_IN_DEMAND)
        super().set_up(tx, request, table, server, invited)
        seconds, usual = table.options.round_seconds, msgspec.convert(server, TableOptions).round_seconds
        if not request.in_thread:  # The server's own round time may be slower than a challenger could ask for.
            seconds = min(seconds, SLOWEST_ROUND, MOST_SECONDS // self.score.games)
        table.options = replace(
            table.options,
            round_seconds=seconds,
            pings="round_seconds" in table.chosen and seconds > min(usual, DEFAULT_ROUND_SECONDS),
            lobby_seconds=max(seconds, LONG_WAIT) if request.in_thread else LONG_WAIT,
        )
        _copy_head_to_head_to_players(tx, table)
        # The cooldown begins now, so that the same challenge cannot be made elsewhere while this one waits.
        _cool_down(tx, table, until=request.now + table.options.lobby_seconds + COOLDOWN)

    def to_invite_again(self, old: Table, user_id: int) -> list[Player]:
        """Returns the other player if this person was one of the two, and otherwise nobody."""
        return super().to_invite_again(old, user_id) if old.has_seated(old.person(user_id)) else []

    def is_a_rematch(self, table: Table, old: Table) -> bool:
        """Says whether this challenge is between the same two as the old one. Only then may Play again accept it."""
        return old.mode.is_challenge and all(old.person(player.user_id or 0) for player in _the_two(table))

    def in_lobby(self, table: Table, request: Request, action: TableAction) -> Reason | Sequence[TableAction]:
        """Lets the challenged accept or decline, the challenger withdraw, and a moderator cancel.

        It refuses all else.
        """
        player = table.person(request.user_id)
        match action:
            case TableAction.CANCEL if request.moderator:
                return [action]
            case TableAction.ACCEPT | TableAction.JOIN if player and player.invited:
                return [TableAction.JOIN, TableAction.START]
            case TableAction.DECLINE | TableAction.LEAVE if player and player.invited:
                return [TableAction.DECLINE]
            case TableAction.CANCEL | TableAction.LEAVE if player and not player.invited:
                return [action]
        if not player:
            return Reason.NOT_SEATED if action is TableAction.LEAVE else Reason.NOT_CHALLENGED
        return Reason.YOURS_TO_ANSWER if player.invited else Reason.THEIRS_TO_ANSWER

    def line_up(self, tx: Transaction, table: Table, now: float) -> None:
        """Seats the two for a game.

        Before the first, it lifts the limits that an unanswered challenge counts against.
        """
        if table.number == 1:
            _cool_down(tx, table, until=now)
            limits.CHALLENGES_TO_ONE_PERSON.take_back(tx, now, table.guild_id, table.players[1].user_id)
        super().line_up(tx, table, now)

    def on_closed(self, tx: Transaction, table: Table, now: float) -> None:
        """Stores the match, and its winner in the two's record.

        A challenge that never started brings a cooldown instead.
        """
        super().on_closed(tx, table, now)
        if table.state is None:  # A withdrawal counts as a refusal, or one could ping a rival without end.
            _cool_down(tx, table, until=now + COOLDOWN)
        elif table.phase is Phase.OVER and len(self.score.champions) == 1:
            [champion] = self.score.champions
            winner, loser = table.roster[champion], table.roster[1 - champion]
            if winner.user_id and loser.user_id:
                queries.add_to_rival(tx, winner.user_id, Rival(loser.user_id, loser.name, wins=1, losses=0))
                queries.add_to_rival(tx, loser.user_id, Rival(winner.user_id, winner.name, wins=0, losses=1))
                _copy_head_to_head_to_players(tx, table)


def _objection(tx: Transaction, request: Request, table: Table, invited: Sequence[Person], games: int) -> Reason | None:
    """Returns why this person may not challenge that rival on these terms, or None if they may."""
    if len(invited) != 1:  # That happens only when someone else taps a challenge's Play again.
        return Reason.NO_REMATCH
    [rival], seconds = invited, int(table.chosen.get("round_seconds", 0))
    if rival.is_bot:
        return Reason.CHALLENGED_A_BOT
    if rival.user_id == request.user_id:
        return Reason.CHALLENGED_ONESELF
    if blocks.has(tx, request.guild_id, rival.user_id):
        return Reason.RIVAL_BLOCKED
    if not request.in_thread and (seconds > SLOWEST_ROUND or seconds * games > MOST_SECONDS):
        return Reason.TOO_SLOW
    pair = limits.hashed(request.user_id, rival.user_id)
    if limits.running(tx, range(pair, pair + 1), request.now):
        return Reason.CHALLENGED_LATELY
    return None


def _the_two(table: Table) -> list[Player]:
    """Returns the challenger, and then the challenged, whether or not they have accepted."""
    return [*table.roster, *table.unseated][:2]


def _copy_head_to_head_to_players(tx: Transaction, table: Table) -> None:
    """Sets each of the two's `challenges_won` to their stored wins against the other, for the board to show."""
    first, second = _the_two(table)
    first.challenges_won = queries.wins_against(tx, first.user_id or 0, second.user_id or 0)
    second.challenges_won = queries.wins_against(tx, second.user_id or 0, first.user_id or 0)


def _cool_down(tx: Transaction, table: Table, until: float) -> None:
    """Saves the time until which this challenger may not challenge this rival again."""
    challenger, rival = _the_two(table)
    limits.put(tx, limits.hashed(challenger.user_id or 0, rival.user_id or 0), until)
