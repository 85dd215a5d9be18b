"""The reasons for saying no. Their sentences are in bot/screens/refusals.py, and in each game's words."""

from enum import StrEnum


class Reason(StrEnum):
    """A game lists reasons of its own in a subclass."""


class Refusal(Reason):
    """The reasons that all games share."""

    NO_GAME = "no game"
    NO_COMPETITION = "no competition"
    GONE = "gone"
    GAME_OVER = "game over"
    NOT_SEATED = "not seated"
    ALREADY_SEATED = "already seated"
    ALREADY_STARTED = "already started"
    TOO_LATE = "too late"
    NOT_STARTED = "not started"
    TABLE_FULL = "table full"
    TOO_FEW = "too few"
    CANNOT_CANCEL = "cannot cancel"
    ALREADY_OUT = "already out"
    ALREADY_MOVED = "already moved"
    TIMED_OUT = "timed out"
    NOT_YOUR_TURN = "not your turn"
    WRONG_GAME = "wrong game"
    OLD_BUTTON = "old button"
    UNSEEN = "unseen"
    DUPLICATE = "duplicate"
    NO_HINTS = "no hints"
    NO_COACH = "no coach"
    NOTHING_TO_REVIEW = "nothing to review"
    NOT_YOUR_GAME = "not your game"
    NEEDS_SERVER = "needs server"
    NOT_IN_THREAD = "not in thread"
    NO_LEADERBOARD = "no leaderboard"
    NEEDS_MANAGER = "needs manager"
    BLOCKED = "blocked"
    REMOVED = "removed"
    NOT_HOST = "not host"
    CANNOT_KICK = "cannot kick"
    THEY_ARE_NOT_SEATED = "they are not seated"
    TOO_MANY_LOBBIES = "too many lobbies"
    BETWEEN_GAMES = "between games"
    BETWEEN_TRIES = "between tries"
    OUT_OF_MATCH = "out of match"
    SITTING_OUT = "not in play-off"
    NOT_CHALLENGED = "not challenged"
    CHALLENGED_A_BOT = "challenged a bot"
    CHALLENGED_ONESELF = "challenged oneself"
    CHALLENGED_LATELY = "challenged lately"
    RIVAL_BLOCKED = "rival blocked"
    TOO_SLOW = "too slow"
    NO_REMATCH = "no rematch"
    DAY_OVER = "day over"
    NOT_YOURS = "not yours"
    EXPIRED = "expired"
    UNKNOWN_BUTTON = "unknown button"


class IllegalMove(Exception):
    """The rules forbid a move."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason
