"""Defines the refusal that brings its table along."""

from enum import Enum

from bot.errors import Refused
from bot.tables.board_state import Snapshot


class RefusedAtTable(Refused):
    """Says no to something at a table. It carries the table, so that a stale board can be redrawn with the answer."""

    def __init__(self, reason: Enum, snapshot: Snapshot) -> None:
        super().__init__(reason)
        self.snapshot = snapshot
