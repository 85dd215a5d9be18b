"""Packing an export into files that Discord will take, holding only one of them in memory at a time."""

import io
import json
import zlib
from collections.abc import Iterator
from typing import IO, NamedTuple

from bot.play.export import Piece

MOST_FILES = 5  # Where the bot is not a member, an interaction gets five follow-ups.
GZIP = 31  # zlib's name for that format.


class Packing(NamedTuple):
    files: int
    compressed: bool


class Parcels:
    """Each file is a whole JSON document that can be verified on its own."""

    def __init__(self, spool: IO[str], limit: int) -> None:
        self._spool, self._limit = spool, limit
        self._head: dict[str, object] = {}
        self._lists: list[str] = []

    def add(self, piece: Piece) -> None:
        self._head |= piece.fields
        if piece.list_name:
            if piece.list_name not in self._lists:
                self._lists.append(piece.list_name)
            self._spool.writelines(f"{self._lists.index(piece.list_name)} {item}\n" for item in piece.items)

    def packing(self) -> Packing:
        """One file if it fits; else several, compressed if they must be."""
        files = sum(1 for _ in self.files(Packing(2, compressed=False)))
        if files <= MOST_FILES:
            return Packing(files, compressed=False)
        return Packing(sum(1 for _ in self.files(Packing(2, compressed=True))), compressed=True)

    def files(self, packing: Packing) -> Iterator[bytes]:
        head = json.dumps(self._head | ({"partial": True} if packing.files > 1 else {})).removesuffix("}")
        self._spool.seek(0)
        file = _File(head, self._lists, packing.compressed)
        for line in self._spool:
            number, item = line.rstrip("\n").split(" ", 1)
            if not file.has_room(item, self._limit):
                yield file.close()
                file = _File(head, self._lists, packing.compressed)
            file.add(int(number), item)
        yield file.close()


class _File:
    def __init__(self, head: str, lists: list[str], compressed: bool) -> None:
        self._data = io.BytesIO()
        self._zipper = zlib.compressobj(wbits=GZIP) if compressed else None
        self._openings = [f', "{name}": [' for name in lists]
        self._reserve = sum(len(opening) + 1 for opening in self._openings) + 10  # For the brackets still to come.
        self._list = -1  # The one that is open.
        self._most = 0  # A bound on its size, were it closed now.
        self._empty = True
        self._write(head)

    def has_room(self, item: str, limit: int) -> bool:
        needed = len(item.encode()) + self._reserve
        if self._zipper and self._most + needed + 100 > limit:  # Finding the true size is slow, so it is done last.
            trial = self._zipper.copy()
            return (
                self._empty
                or self._data.tell() + len(trial.compress(item.encode()) + trial.flush()) + self._reserve <= limit
            )
        return self._empty or self._most + needed <= limit

    def add(self, number: int, item: str) -> None:
        self._write(", " if number == self._list else self._move_on_to(number))
        self._write(item)
        self._empty = False

    def close(self) -> bytes:
        self._write(self._move_on_to(len(self._openings) - 1) + "]}")
        if self._zipper:
            self._data.write(self._zipper.flush())
        return self._data.getvalue()

    def _move_on_to(self, number: int) -> str:
        """Closes the open list, and opens each one up to this."""
        text = "".join("]" * (each > 0) + self._openings[each] for each in range(self._list + 1, number + 1))
        self._list = number
        return text

    def _write(self, text: str) -> None:
        data = text.encode()
        self._most += len(data)
        if self._zipper and (data := self._zipper.compress(data)):
            self._most = self._data.tell() + len(data) + len(self._zipper.copy().flush())
        self._data.write(data)
