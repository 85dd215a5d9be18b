"""A challenge: who may be asked, on what clock and how soon again, who may answer, and the record of the two."""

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
MOST_SECONDS = 1800  # A round's seconds times the games.


class Challenge(Match, tag="challenge"):
    """A match of two, whose second seat is kept for one person."""

    most_seats: ClassVar[int] = 2
    needs_everyone: ClassVar[bool] = True
    is_challenge: ClassVar[bool] = True

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        if refusal := _objection(tx, request, table, invited, self.score.games):
            raise Refused(refusal)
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
        _look_up_record(tx, table)
        # Begun now, so that the same challenge cannot be made in other channels while this one waits.
        _cool_down(tx, table, until=request.now + table.options.lobby_seconds + COOLDOWN)

    def to_invite_again(self, old: Table, user_id: int) -> list[Player]:
        return super().to_invite_again(old, user_id) if old.has_seated(old.person(user_id)) else []

    def follows(self, table: Table, old: Table) -> bool:
        """Joining a challenge starts it, so Play again does that only for a rematch."""
        was_one = isinstance(old.mode, Challenge)
        return was_one and all(old.person(player.user_id or 0) for player in _the_two(table))

    def in_lobby(self, table: Table, request: Request, action: TableAction) -> Reason | Sequence[TableAction]:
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
        if table.number == 1:
            _cool_down(tx, table, until=now)
            limits.CHALLENGES_TO_ONE_PERSON.take_back(tx, now, table.guild_id, table.players[1].user_id)
        super().line_up(tx, table, now)

    def closed(self, tx: Transaction, table: Table, now: float) -> None:
        super().closed(tx, table, now)
        if table.state is None:  # Withdrawn counts as declined, or it could be made and withdrawn without end.
            _cool_down(tx, table, until=now + COOLDOWN)
        elif table.phase is Phase.OVER and len(champions := self.score.champions) == 1:
            winner, loser = table.roster[champions[0]], table.roster[1 - champions[0]]
            if winner.user_id and loser.user_id:
                queries.add_to_rival(tx, winner.user_id, Rival(loser.user_id, loser.name, wins=1, losses=0))
                queries.add_to_rival(tx, loser.user_id, Rival(winner.user_id, winner.name, wins=0, losses=1))
                _look_up_record(tx, table)


def _objection(tx: Transaction, request: Request, table: Table, invited: Sequence[Person], games: int) -> Reason | None:
    if len(invited) != 1:  # Only Play again can come to that.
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
    if not limits.CHALLENGES_TO_ONE_PERSON.spend(tx, request.now, request.guild_id, rival.user_id):
        return Reason.RIVAL_IN_DEMAND
    return None


def _the_two(table: Table) -> list[Player]:
    """The challenger, and then the challenged."""
    return [*table.roster, *table.unseated][:2]


def _look_up_record(tx: Transaction, table: Table) -> None:
    first, second = _the_two(table)
    first.challenges_won = queries.wins_against(tx, first.user_id or 0, second.user_id or 0)
    second.challenges_won = queries.wins_against(tx, second.user_id or 0, first.user_id or 0)


def _cool_down(tx: Transaction, table: Table, until: float) -> None:
    challenger, rival = _the_two(table)
    limits.put(tx, limits.hashed(challenger.user_id or 0, rival.user_id or 0), until)
