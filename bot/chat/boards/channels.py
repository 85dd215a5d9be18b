"""How far each open table's board has scrolled up its channel. It is only a nicety, so it is kept in memory."""

from collections import deque
from dataclasses import dataclass, field

from bot.chat.boards.plan import Chat
from bot.games.view import InChannel
from bot.i18n import DEFAULT
from bot.tables.board_state import Snapshot

# The messages below a board that put it in each state, and the seconds since it last moved that must have passed.
LIMITS = {Chat.OUT_OF_SIGHT: (8, 31), Chat.BURIED: (3, 5)}


@dataclass(slots=True)
class Watch:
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


class Channels(dict[int, Watch]):
    def __init__(self) -> None:
        self._chatty: set[int] = set()

    def track(self, snapshot: Snapshot) -> Watch | None:
        view, live = snapshot.view, snapshot.board_state.live
        if not isinstance(view.location, InChannel):
            return None
        channel_id = view.location.channel_id
        watch = self.get(channel_id)
        if not view.open:
            if not watch or watch.table_id != view.id:
                return None
            if snapshot.shown or not live:  # Until then, the result may have to move down.
                del self[channel_id]
                return None
        if not watch or watch.table_id < view.id:
            watch = self[channel_id] = Watch(view.id, view.language)
        if watch.table_id == view.id:
            watch.board_id = live.message.message_id if live else None
        return watch

    def saw(self, channel_id: int, message_id: int) -> None:
        if watch := self.get(channel_id):
            watch.latest.append(message_id)
            self._chatty.add(channel_id)

    def out_of_sight(self, now: float) -> list[int]:
        """The tables whose boards chat has pushed up, and that may move now."""
        # A channel stays on the list while its board waits out the time between moves.
        watches = {channel_id: self[channel_id] for channel_id in self._chatty if channel_id in self}
        self._chatty = {key for key, watch in watches.items() if watch.chat(float("inf")) is Chat.OUT_OF_SIGHT}
        return [watch.table_id for watch in watches.values() if watch.chat(now) is Chat.OUT_OF_SIGHT]
