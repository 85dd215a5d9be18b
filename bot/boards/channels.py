"""Tracks how far each open table's board has scrolled up its channel. That is only a nicety, so it is not stored."""

import math
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, field

from bot.boards.plan import Chat
from bot.games.view import InChannel
from bot.i18n import DEFAULT
from bot.tables.board_state import Snapshot

# The messages below a board that put it in each state, and the seconds since it last moved that must have passed.
LIMITS = {Chat.OUT_OF_SIGHT: (8, 31), Chat.BURIED: (3, 5)}


@dataclass(slots=True)
class BoardPosition:
    """Holds where a table's board is among the last messages of its channel."""

    table_id: int
    language: str = DEFAULT  # The table's language, for answers that the whole channel reads.
    board_id: int | None = None  # The id of the live board's message, if there is one.
    latest: deque[int] = field(default_factory=lambda: deque(maxlen=8))  # The ids of the channel's last messages.
    moved_at: float = 0.0  # When the board was last posted again because of chat.

    def chat(self, now: float) -> Chat:
        """Returns how far chat has pushed the board up. A board that moved a moment ago counts as less far up."""
        below = sum(message_id > self.board_id for message_id in self.latest) if self.board_id else 0
        for state, (messages, seconds) in LIMITS.items():
            if below >= messages and now - self.moved_at >= seconds:
                return state
        return Chat.QUIET

    def forget_messages(self, message_ids: Collection[int]) -> None:
        """Stops counting these messages as chat, since they have been deleted."""
        for message_id in set(self.latest) & set(message_ids):
            self.latest.remove(message_id)


class Channels(dict[int, BoardPosition]):
    """Maps the id of each channel that has a game to the position of its board."""

    def __init__(self) -> None:
        self._chatty: set[int] = set()  # The channels in which chat may have pushed the board out of sight.

    def track(self, snapshot: Snapshot) -> BoardPosition | None:
        """Adds, updates or removes the entry for a table's channel, to agree with the snapshot, and returns the entry.

        Returns None for a private table, and for one that has ended and whose board is done with. A channel's entry is
        always for its newest table, so an older table's snapshot leaves it alone.
        """
        view, live = snapshot.view, snapshot.board_state.live
        if not isinstance(view.location, InChannel):
            return None
        channel_id = view.location.channel_id
        position = self.get(channel_id)
        if not view.open:
            is_tracked = position is not None and position.table_id == view.id
            if not is_tracked:
                return None
            has_a_result_to_show = live is not None and not snapshot.shown  # The board may have to move down for that.
            if not has_a_result_to_show:
                del self[channel_id]
                return None
        if not position or position.table_id < view.id:  # A newer table has a higher id.
            position = self[channel_id] = BoardPosition(view.id, view.language)
        if position.table_id == view.id:
            position.board_id = live.message.message_id if live else None
        return position

    def count_message(self, channel_id: int, message_id: int) -> None:
        """Counts a new message as chat, if its channel has a game."""
        if position := self.get(channel_id):
            position.latest.append(message_id)
            self._chatty.add(channel_id)

    def tables_out_of_sight(self, now: float) -> list[int]:
        """Returns the ids of the tables whose boards chat has pushed out of sight, and that may move down now."""
        positions = [self[channel_id] for channel_id in self._chatty if channel_id in self]
        return [position.table_id for position in positions if position.chat(now) is Chat.OUT_OF_SIGHT]

    def stop_checking_boards_in_sight(self) -> None:
        """Leaves each channel whose board is in sight out of `tables_out_of_sight`'s search, until it has more chat."""
        still_tracked = [channel_id for channel_id in self._chatty if channel_id in self]
        # Asking about the far future keeps a channel whose board is only waiting out the time between two moves.
        self._chatty = {each for each in still_tracked if self[each].chat(now=math.inf) is Chat.OUT_OF_SIGHT}
