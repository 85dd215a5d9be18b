"""Keeps people who have left a server out of its rankings. bot/messaging/membership.py asks Discord who they are."""

from collections.abc import Mapping
from typing import Protocol, Self, TypeVar

SPARE = 99  # Rows that are read beyond those to be shown, so that one question to Discord finds who moves up too.


class Named(Protocol):
    """Stands for any `NamedTuple` that has a person's name."""

    def _replace(self, *, name: str) -> Self: ...


Row = TypeVar("Row", bound=Named)


class Members:
    """Holds what is known of one server's members during one read, and collects whom that read would like to know of.

    Whoever is not known counts as a member. So the first read names the people to ask about, and the next has the
    answers.
    """

    def __init__(self, answers: Mapping[int, str | None] | None = None) -> None:
        """Takes the present name of each person who has been asked about, or None for one who has left."""
        self._answers = dict(answers or {})
        self.left = {user_id for user_id, name in self._answers.items() if name is None}
        self._unknown: dict[int, int] = {}  # For each, how many rows they are from being shown.

    @property
    def to_ask_about(self) -> list[int]:
        """Returns the people who would be shown, and of whom nothing is known."""
        return [user_id for user_id, distance in self._unknown.items() if not distance]

    @property
    def next_in_line(self) -> list[int]:
        """Returns the unknown people who would be shown if others had left, the nearest first."""
        return sorted((user_id for user_id in self._unknown if self._unknown[user_id]), key=self._unknown.__getitem__)

    def rows_needed(self, shown: range) -> int:
        """Returns how many rows of a ranking to read from its top, so that `among` can fill these places."""
        return shown.stop + len(self.left) + SPARE

    def among(self, rows: Mapping[int, Row], shown: range) -> dict[int, Row]:
        """Returns a ranking's rows, by user id, without those who have left, and with the others' present names.

        `shown` says which of the returned rows are going to be shown, counting from 0.
        """
        kept: dict[int, Row] = {}
        for user_id, row in rows.items():
            if user_id not in self._answers:
                distance = max(0, shown.start - len(kept), len(kept) + 1 - shown.stop)
                self._unknown[user_id] = min(distance, self._unknown.get(user_id, distance))
                kept[user_id] = row
            elif (name := self._answers[user_id]) is not None:
                kept[user_id] = row._replace(name=name)
        return kept
