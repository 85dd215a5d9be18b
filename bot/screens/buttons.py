"""Buttons and their ids. Ids live on in old messages, so their form never changes."""

import re
from typing import NamedTuple

from bot.play.table import Table
from bot.screens.screen import Button

_ID = re.compile(r"dj:([a-z-]{1,24}):([0-9]{1,19}):([0-9]{1,8})")
_BUTTONS = {
    "join": Button("Join", "", "🙋", "success"),
    "leave": Button("Leave", ""),
    "computer": Button("Add computer", "", "🤖"),
    "start": Button("Start", "", "🎲", "primary"),
    "roll": Button("Roll", "", "🎲", "primary"),
    "stand": Button("Stand", "", "✋"),
    "auto": Button("Auto", ""),
    "hint": Button("Hint", ""),
    "hit": Button("Hit", "", "🃏", "primary"),
    "stay": Button("Stay", "", "✋"),
    "quit": Button("Quit", ""),
    "again": Button("Play again", "", "🔁", "primary"),
    "review": Button("Review", "", "🔍"),
}


class Click(NamedTuple):
    action: str
    subject: int = 0  # A table, or for `forget` a person.
    step: int = 0

    @property
    def id(self) -> str:
        return f"dj:{self.action}:{self.subject}:{self.step}"


def parse(custom_id: str) -> Click | None:
    match = _ID.fullmatch(custom_id)
    return Click(match[1], int(match[2]), int(match[3])) if match and int(match[2]) < 2**63 else None


def row(table: Table, *actions: str) -> tuple[Button, ...]:
    clicks = (Click(action, table.id, table.autos if action == "auto" else table.step) for action in actions)
    return tuple(_BUTTONS[click.action]._replace(target=click.id) for click in clicks)
