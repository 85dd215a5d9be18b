"""How often a member can make the bot post in public or ping someone. docs/playing.md lists these limits."""

import hashlib
from typing import NamedTuple

from sqlalchemy import bindparam, delete, select

from bot.db.schema import cooldowns
from bot.db.transaction import Transaction, upsert
from bot.tables import blocks
from bot.tables.request import Request

_RUNNING = select(cooldowns.c.id, cooldowns.c.until).where(
    cooldowns.c.id >= bindparam("first"), cooldowns.c.id < bindparam("stop"), cooldowns.c.until > bindparam("now")
)
_PUT = upsert(cooldowns, replacing=["until"])
_PRUNE = delete(cooldowns).where(cooldowns.c.until <= bindparam("now"))


def running(tx: Transaction, ids: range, now: float) -> dict[int, float]:
    """Until when, by id."""
    return dict(tx.rows(_RUNNING, first=ids.start, stop=ids.stop, now=now))


def put(tx: Transaction, cooldown_id: int, until: float) -> None:
    tx.run(_PUT, id=cooldown_id, until=until)


def prune(tx: Transaction, now: float) -> None:
    tx.run(_PRUNE, now=now)


class Limit(NamedTuple):
    """So many times in so many seconds, for each set of ids, such as a server's and a person's."""

    name: str
    most: int
    seconds: float

    def is_reached(self, tx: Transaction, now: float, *ids: int | None) -> bool:
        return len(running(tx, self._slots(ids), now)) >= self.most

    def spend(self, tx: Transaction, now: float, *ids: int | None) -> bool:
        """False, and nothing is counted, if the limit has been reached."""
        taken = running(tx, slots := self._slots(ids), now)
        if free := next((slot for slot in slots if slot not in taken), None):
            put(tx, free, now + self.seconds)
        return free is not None

    def take_back(self, tx: Transaction, now: float, *ids: int | None) -> None:
        if taken := running(tx, self._slots(ids), now):
            put(tx, max(taken, key=taken.__getitem__), now)

    def _slots(self, ids: tuple[int | None, ...]) -> range:
        first = hashed(self.name, *ids)
        return range(first, first + self.most)


LOBBIES = Limit("lobbies", 10, 600)  # One is taken back when its game has been played out.
GAMES = Limit("games", 30, 600)  # Played out or not.
CHALLENGES_TO_ONE_PERSON = Limit("challenged", 5, 600)  # One is taken back when it is accepted.
SCHEDULED_AT_ONCE = Limit("scheduled", 10, 600)  # A server's uses of /schedule that bring a post straight away.
POSTS = Limit("posts", 10, 300)  # Stats, leaderboards, shares, and moves of a board to the bottom.
ANSWERS = Limit("answers", 10, 300)  # To words typed in a channel.
SHARES = Limit("shares", 1, 30 * 86_400)  # Of one puzzle in one channel.
CHANNELS_HELD_ALONE = 3


def hashed(*parts: object) -> int:
    """It names nobody, so it can stay when a person is forgotten: deleting one's data is no way around a limit."""
    return int.from_bytes(hashlib.sha256(":".join(map(str, parts)).encode()).digest()[:7])


def claim_a_post(tx: Transaction, request: Request, limit: Limit = POSTS) -> bool:
    """Whether an answer may be one that the whole channel sees. If so, it is counted."""
    guild_id, user_id = request.guild_id, request.user_id
    if request.in_dm:
        return True
    if not request.can_write or blocks.has(tx, guild_id, user_id):
        return False
    return limit.spend(tx, request.now, guild_id or request.channel_id, user_id)


def could_post(tx: Transaction, request: Request) -> bool:
    """What `claim_a_post` would say, with nothing counted."""
    guild_id, user_id = request.guild_id, request.user_id
    is_reached = POSTS.is_reached(tx, request.now, guild_id or request.channel_id, user_id)
    return request.in_dm or (request.can_write and not is_reached and not blocks.has(tx, guild_id, user_id))


def claim_a_share(tx: Transaction, request: Request, table_id: int) -> bool:
    where = request.now, request.channel_id, table_id
    return not SHARES.is_reached(tx, *where) and claim_a_post(tx, request) and SHARES.spend(tx, *where)
