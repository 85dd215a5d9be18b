"""Where a board is to be drawn."""

from msgspec import Struct


class InPlace(Struct, frozen=True):
    """Where it is now, as an edit."""


class Ephemeral(Struct, frozen=True):
    """As the answer to an interaction, which only its sender sees."""


class PostIn(Struct, frozen=True):
    """As a new message."""

    channel_id: int


Place = InPlace | Ephemeral | PostIn
