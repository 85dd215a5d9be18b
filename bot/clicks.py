"""What a button's id says. Ids live on in old messages, so their form never changes: `dj:ACTION:SUBJECT:NUMBER`."""

import re
from enum import StrEnum
from typing import NamedTuple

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
    AUTO = "auto"
    HINT = "hint"
    AGAIN = "again"
    TRY_AGAIN = "retry"
    RESUME = "resume"
    SHARE = "share"
    REVIEW = "review"
    DETAILS = "details"
    RULES = "rules"


class Click(NamedTuple):
    """On a board, the subject is the table, and the number is the table's step when the button was drawn."""

    action: str  # On a board it is one word. Elsewhere it has parts, as in `rank-dice-week`.
    subject: int = 0
    number: int = 0

    @property
    def id(self) -> str:
        return f"{PREFIX}{self.action}:{self.subject}:{self.number}"

    @property
    def is_on_a_board(self) -> bool:
        return "-" not in self.action and self.action not in (
            "forget",
            "reset",
            "keep",
        )  # Those are Confirm and Cancel.


def parse(custom_id: str) -> Click | None:
    if not (parts := _ID.fullmatch(custom_id)):
        return None
    click = Click(parts[1], int(parts[2]), int(parts[3]))
    # Auto's number has a bit for each of a match's seats. Any other may go into a query.
    return click if click.subject < 2**63 and (click.number < 10**8 or click.action == TableAction.AUTO) else None
