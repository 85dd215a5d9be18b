"""What a button's id says. Ids live on in old messages, so their form never changes: `dj:ACTION:SUBJECT:NUMBER`."""

import re
from datetime import date
from enum import StrEnum

from msgspec import Struct

from bot.periods import Period

PREFIX = "dj:"  # Any other button is another cog's.
_ID = re.compile(r"dj:([a-z0-9_-]{1,40}):([0-9]{1,19}):([0-9]{1,31})")


class TableAction(StrEnum):
    """What can be done at any table, beside the moves of its game."""

    JOIN = "join"
    LEAVE = "leave"
    ADD_COMPUTER = "computer"
    REMOVE_COMPUTER = "uncomputer"
    ACCEPT = "accept"
    DECLINE = "decline"
    START = "start"
    CANCEL = "cancel"
    QUIT = "quit"
    HINT = "hint"
    AGAIN = "again"
    TRY_AGAIN = "retry"
    SHARE = "share"
    REVIEW = "review"
    DETAILS = "details"
    RULES = "rules"


class Topic(StrEnum):
    PLAY = "play"
    COMMANDS = "commands"
    TIPS = "tips"
    RATINGS = "ratings"


class ReviewPage(StrEnum):
    MOVES = "moves"
    PROOF = "proof"


class TableClick(Struct, frozen=True):
    action: str  # A `TableAction`, or a move of the table's game.
    table_id: int
    step: int  # The table's step when the button was drawn.

    @property
    def id(self) -> str:
        return f"dj:{self.action}:{self.table_id}:{self.step}"


class AutoClick(Struct, frozen=True):
    """It flips what its board showed, so that a double click switches once."""

    table_id: int
    seats_on_auto: frozenset[int]

    @property
    def id(self) -> str:
        return f"dj:auto:{self.table_id}:{sum(2**seat for seat in self.seats_on_auto)}"


class PageClick(Struct, frozen=True):
    """Turns a leaderboard's page."""

    kind: str
    period: Period
    page: int

    @property
    def id(self) -> str:
        return f"dj:rank-{self.kind}-{self.period}:0:{self.page}"


class DayClick(Struct, frozen=True):
    """Shows how a server did at a game that is played once a day."""

    kind: str
    guild_id: int
    day: int  # The date's ordinal.

    @property
    def id(self) -> str:
        return f"dj:day-{self.kind}:{self.guild_id}:{self.day}"


class Verdict(StrEnum):
    FORGET = "forget"  # A person.
    RESET = "reset"  # A server's leaderboards.
    KEEP = "keep"  # Either.


class VerdictClick(Struct, frozen=True):
    """Answers the question before something that cannot be undone."""

    verdict: Verdict
    subject: int  # The person or the server.

    @property
    def id(self) -> str:
        return f"dj:{self.verdict}:{self.subject}:0"


class HelpClick(Struct, frozen=True):
    topic: Topic

    @property
    def id(self) -> str:
        return f"dj:help-{self.topic}:0:0"


class ReviewClick(Struct, frozen=True):
    page: ReviewPage
    table_id: int

    @property
    def id(self) -> str:
        return f"dj:review-{self.page}:{self.table_id}:0"


class StatsClick(Struct, frozen=True):
    user_id: int

    @property
    def id(self) -> str:
        return f"dj:stats-details:{self.user_id}:0"


class Opening(StrEnum):
    PUZZLE = "puzzle"
    PRACTICE = "practice"
    MATCH = "match"
    DAILY_POST = "post"


class OpenClick(Struct, frozen=True):
    """Starts something for whoever taps it."""

    what: Opening
    mark: int = 0  # Tells the post that it is on from others, so that the bot can find that again.

    @property
    def id(self) -> str:
        return f"dj:open-{self.what}:{self.mark}:0"


Click = OpenClick | TableClick | AutoClick | PageClick | DayClick | VerdictClick | HelpClick | ReviewClick | StatsClick


def parse(custom_id: str) -> Click | None:
    if not (parts := _ID.fullmatch(custom_id)) or int(parts[2]) >= 2**63:
        return None
    subject, number = int(parts[2]), int(parts[3])
    match parts[1].split("-"):
        case ["auto"]:
            return AutoClick(subject, frozenset(seat for seat in range(number.bit_length()) if number & 2**seat))
        case _ if number >= 10**8:  # Only Auto needs more, for a bit for each of a match's seats.
            return None
        case ["rank", kind, period] if period in tuple(Period):
            return PageClick(kind, Period(period), number)
        case ["day", kind] if 0 < number <= date.max.toordinal():
            return DayClick(kind, subject, number)
        case [verdict] if verdict in tuple(Verdict):
            return VerdictClick(Verdict(verdict), subject)
        case ["help", topic] if topic in tuple(Topic):
            return HelpClick(Topic(topic))
        case ["review", page] if page in tuple(ReviewPage):
            return ReviewClick(ReviewPage(page), subject)
        case ["open", what] if what in tuple(Opening):
            return OpenClick(Opening(what), subject)
        case ["stats", "details"]:
            return StatsClick(subject)
        case _:
            return TableClick(parts[1], subject, number)
