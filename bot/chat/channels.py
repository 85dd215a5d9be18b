"""How far each live competition's board has scrolled up. Only a nicety, so it is kept in memory."""

from dataclasses import dataclass

from bot.chat.call import now

BURIED = 3  # Messages below a board at which its next update moves it to the bottom.
OUT_OF_SIGHT = 8  # And at which it moves even without an update.


@dataclass(slots=True)
class Watch:
    table_id: int
    message_id: int
    below: int = 0
    spoke_at: float = 0.0


class Channels(dict[int, Watch]):
    def track(self, channel_id: int, table_id: int, message_id: int, *, live: bool) -> None:
        watch = self.get(channel_id)
        if live and (not watch or watch.message_id != message_id):
            self[channel_id] = Watch(table_id, message_id)
        elif not live and watch and watch.table_id == table_id:
            del self[channel_id]

    def saw(self, channel_id: int, message_id: int) -> int | None:
        """Count a message. Returns the table whose board it has pushed out of sight."""
        watch = self.get(channel_id)
        if not watch or message_id <= watch.message_id:
            return None
        watch.below += 1
        return watch.table_id if watch.below == OUT_OF_SIGHT else None

    def buried(self, channel_id: int) -> bool:
        return channel_id in self and self[channel_id].below >= BURIED

    def may_speak(self, channel_id: int, quiet: float) -> bool:
        watch = self.get(channel_id)
        if not watch or now() - watch.spoke_at < quiet:
            return False
        watch.spoke_at = now()
        return True
