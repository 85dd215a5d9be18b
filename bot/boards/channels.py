"""How far each open table's board has scrolled up its channel. It is only a nicety, so it is kept in memory."""

from collections import deque
from dataclasses import dataclass, field

from bot.boards.plan import Chat
from bot.games.view import InChannel
from bot.i18n import DEFAULT
from bot.tables.board_state import Snapshot

# The messages below a board that put it in each state, and the seconds since it last moved that must have passed.
LIMITS = {Chat.OUT_OF_SIGHT: (8, 31), Chat.BURIED: (3, 5)}


@dataclass(slots=True)
class BoardPosition:
    table_id: int
    language: str = DEFAULT
    board_id: int | None = None
    latest: deque[int] = field(default_factory=lambda: deque(maxlen=8))  # The ids of the channel's last messages.
    moved_at: float = 0.0

    def chat(self, now: float) -> Chat:
        below = sum(message_id > self.board_id for message_id in self.latest) if self.board_id else 0
        for state, (messages, seconds) in LIMITS.items():
            if below >= messages and now - self.moved_at >= seconds:
                return state
        return Chat.QUIET


class Channels(dict[int, BoardPosition]):
    def __init__(self) -> None:
        self._chatty: set[int] = set()

    def track(self, snapshot: Snapshot) -> BoardPosition | None:
        view, live = snapshot.view, snapshot.board_state.live
        if not isinstance(view.location, InChannel):
            return None
        channel_id = view.location.channel_id
        position = self.get(channel_id)
        if not view.open:
            if not position or position.table_id != view.id:
                return None
            if snapshot.shown or not live:  # Until then, the result may have to move down.
                del self[channel_id]
                return None
        if not position or position.table_id < view.id:
            position = self[channel_id] = BoardPosition(view.id, view.language)
        if position.table_id == view.id:
            position.board_id = live.message.message_id if live else None
        return position

    def saw(self, channel_id: int, message_id: int) -> None:
        if position := self.get(channel_id):
            position.latest.append(message_id)
            self._chatty.add(channel_id)

    def out_of_sight(self, now: float) -> list[int]:
        """The tables whose boards chat has pushed up, and that may move now."""
        # A channel stays on the list while its board waits out the time between moves.
        positions = {channel_id: self[channel_id] for channel_id in self._chatty if channel_id in self}
        self._chatty = {key for key, position in positions.items() if position.chat(float("inf")) is Chat.OUT_OF_SIGHT}
        return [position.table_id for position in positions.values() if position.chat(now) is Chat.OUT_OF_SIGHT]
