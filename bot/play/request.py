"""What a person asks of a use case, and the ways it can say no."""

from typing import NamedTuple

from bot.play.view import View
from bot.storage.database import Declined


class Request(NamedTuple):
    """A word, a click or a command: they are all the same here."""

    event_id: int
    user_id: int
    name: str
    guild_id: int  # 0 outside a server.
    channel_id: int
    now: float
    moderator: bool = False
    table_id: int = 0  # A button says which table and step it was made for.
    step: int = 0


class Refused(Declined):
    """`reason` names a sentence in the screens. `view` is the table as it stands, if there is one."""

    def __init__(self, reason: str, view: View | None = None) -> None:
        super().__init__(reason)
        self.reason, self.view = reason, view
