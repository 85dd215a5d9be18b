"""Challenges: who may be asked, on what clock, and how soon again."""

import hashlib

from msgspec.structs import replace

from bot.core.game import Person, Setup
from bot.core.match import Match
from bot.core.refusals import Refusal
from bot.core.view import DEFAULT_ROUND_SECONDS, LONG_WAIT, Phase
from bot.play.request import Request
from bot.play.table import Table
from bot.storage import blocks, matches
from bot.storage.transaction import Transaction

COOLDOWN = 600  # Seconds before the same person can be asked again, after a challenge that was not accepted.
# Outside a thread, a slow clock would hold a channel that others want to play in.
SLOWEST_ROUND = 600
MOST_SECONDS = 1800  # A round's seconds times the games.


def objection(tx: Transaction, request: Request, setup: Setup, match: Match) -> Refusal | None:
    [rival], seconds = setup.invited, int(setup.chosen.get("round_seconds", 0))
    if rival.is_bot:
        return Refusal.CHALLENGED_A_BOT
    if rival.user_id == request.user_id:
        return Refusal.CHALLENGED_ONESELF
    if blocks.has(tx, request.guild_id, rival.user_id):
        return Refusal.RIVAL_BLOCKED
    if not request.in_thread and (seconds > SLOWEST_ROUND or seconds * match.games > MOST_SECONDS):
        return Refusal.TOO_SLOW
    if matches.is_cooling(tx, _pair(request.user_id, rival.user_id), request.now):
        return Refusal.CHALLENGED_LATELY
    return None


def issue(tx: Transaction, table: Table, request: Request, rival: Person, usual_seconds: int) -> None:
    assert table.match
    seconds = table.house.round_seconds
    if not request.in_thread:  # The server's own round time may be slower than a challenger could ask for.
        seconds = min(seconds, SLOWEST_ROUND, MOST_SECONDS // table.match.games)
    table.house = replace(
        table.house,
        round_seconds=seconds,
        pings="round_seconds" in table.chosen and seconds > min(usual_seconds, DEFAULT_ROUND_SECONDS),
        lobby_seconds=max(seconds, LONG_WAIT) if request.in_thread else LONG_WAIT,
    )
    [challenger], [challenged] = table.players, table.aside
    challenger.challenges_won = matches.wins_against(tx, request.user_id, rival.user_id)
    challenged.challenges_won = matches.wins_against(tx, rival.user_id, request.user_id)
    # Begun now, so that the same challenge cannot be made in other channels while this one waits.
    matches.cool_down(tx, _pair(request.user_id, rival.user_id), request.now + table.house.lobby_seconds + COOLDOWN)


def pair_at(table: Table) -> int | None:
    """For a challenge that is waiting for its answer."""
    if not (table.is_challenge and table.phase is Phase.LOBBY):
        return None
    [challenger], [challenged] = table.players, table.aside
    return _pair(challenger.user_id or 0, challenged.user_id or 0)


def answered(tx: Transaction, table: Table, pair: int, now: float) -> None:
    """A challenge that is withdrawn counts as declined, or it could be made and withdrawn without end."""
    matches.cool_down(tx, pair, until=now + COOLDOWN if table.state is None else now)


def _pair(challenger_id: int, rival_id: int) -> int:
    """It names neither, so it can stay when one is forgotten: deleting one's data is no way to ping again."""
    return int.from_bytes(hashlib.sha256(f"{challenger_id}:{rival_id}".encode()).digest()[:7])
