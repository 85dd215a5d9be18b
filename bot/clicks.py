"""Writes and reads a button's id. Ids live on in old messages, so `dj:ACTION:SUBJECT:NUMBER` never changes."""

import re
from enum import StrEnum
from typing import NamedTuple

PREFIX = "dj:"  # A button whose id begins otherwise belongs to some cog's own view.
_ACTION = "[a-z0-9_-]{1,40}"
_ID = re.compile(rf"dj:({_ACTION}):([0-9]{{1,19}}):([0-9]{{1,31}})")


class TableAction(StrEnum):
    """Lists what can be done at any table, beside the moves of its game."""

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
    """Holds what a button's id says.

    On a board, the subject is the table's id, and the number is the table's step when the button was drawn. On any
    other button they mean whatever its handler likes.
    """

    action: str  # The name under which a cog has registered the button's handler.
    subject: int = 0
    number: int = 0

    @property
    def id(self) -> str:
        """Returns the `custom_id` for a button that makes this click."""
        return f"{PREFIX}{self.action}:{self.subject}:{self.number}"


def is_an_action(text: str) -> bool:
    """Says whether a text can stand as the action in a button's id."""
    return re.fullmatch(_ACTION, text) is not None


def parse(custom_id: str) -> Click | None:
    """Returns what a button's id says, or None if it is not an id that we could have made."""
    if not (parts := _ID.fullmatch(custom_id)):
        return None
    click = Click(parts[1], int(parts[2]), int(parts[3]))
    # Both numbers may go into a query, so they must fit a column. Auto's never does, and has a bit for each seat.
    number_fits = click.number < 10**8 or click.action == TableAction.AUTO
    return click if click.subject < 2**63 and number_fits else None
