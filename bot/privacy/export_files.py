"""Writing an export: whole, or as files that Discord will take, with only one of them in memory at a time."""

import gzip
import io
import json
from collections.abc import Iterator
from typing import IO, NamedTuple

from bot.games.game import Json

MOST_FILES = 5  # Where the bot is not a member, an interaction gets five follow-ups.


class Packing(NamedTuple):
    limit: int  # Bytes in a file.
    files: int
    compressed: bool


class Document:
    """Some fields, and then lists, whose items wait in a spool file."""

    def __init__(self, head: Json, spool: IO[str]) -> None:
        self._head, self._spool = head, spool
        self._lists: list[str] = []
        self.unreadable = 0  # How many stored things are named in it, because they could not be read.

    def add(self, name: str, items: list[Json]) -> None:
        if name not in self._lists:
            self._lists.append(name)
        self._spool.writelines(f"{self._lists.index(name)} {json.dumps(item)}\n" for item in items)

    def name_unreadable(self, names: list[Json]) -> None:
        self.unreadable = len(names)
        if names:
            self.add("unreadable", names)

    def write(self, out: IO[bytes]) -> None:
        file = _File(out, self._head, self._lists, compressed=False)
        for number, item in self._items():
            file.add(number, item)
        file.close()

    def packing(self, limit: int) -> Packing:
        """One file if it fits; else several, compressed if they must be."""
        files = sum(1 for _ in self.files(Packing(limit, 2, compressed=False)))
        if files <= MOST_FILES:
            return Packing(limit, files, compressed=False)
        return Packing(limit, sum(1 for _ in self.files(Packing(limit, 2, compressed=True))), compressed=True)

    def files(self, packing: Packing) -> Iterator[bytes]:
        """Each is a whole JSON document that can be verified on its own."""
        head = self._head | ({"partial": True} if packing.files > 1 else {})
        file = _File(data := io.BytesIO(), head, self._lists, packing.compressed)
        for number, item in self._items():
            if not file.has_room(item, packing.limit):
                file.close()
                yield data.getvalue()
                file = _File(data := io.BytesIO(), head, self._lists, packing.compressed)
            file.add(number, item)
        file.close()
        yield data.getvalue()

    def _items(self) -> Iterator[tuple[int, str]]:
        """Each with the number of its list."""
        self._spool.seek(0)
        for line in self._spool:
            number, item = line.rstrip("\n").split(" ", 1)
            yield int(number), item


class _File:
    def __init__(self, out: IO[bytes], head: Json, lists: list[str], compressed: bool) -> None:
        self._out = out
        self._zipped = gzip.open(out, "wb") if compressed else None  # noqa: SIM115
        self._openings = [f', "{name}": [' for name in lists]
        self._reserve = sum(len(opening) + 1 for opening in self._openings) + 50  # For the brackets and gzip's own end.
        self._list = -1  # The one that is open.
        self._most = 0  # A bound on its size, were it closed now.
        self._empty = True
        self._write(json.dumps(head).removesuffix("}"))

    def has_room(self, item: str, limit: int) -> bool:
        needed = len(item.encode()) + self._reserve
        if self._zipped and self._most + needed > limit:  # Finding the true size costs some, so it is done last.
            self._zipped.flush()
            self._most = self._out.tell()
        return self._empty or self._most + needed <= limit

    def add(self, number: int, item: str) -> None:
        self._write(", " if number == self._list else self._move_on_to(number))
        self._write(item)
        self._empty = False

    def close(self) -> None:
        self._write(self._move_on_to(len(self._openings) - 1) + "]}")
        if self._zipped:
            self._zipped.close()

    def _move_on_to(self, number: int) -> str:
        """Closes the open list, and opens each one up to this."""
        text = "".join(("]" if each else "") + self._openings[each] for each in range(self._list + 1, number + 1))
        self._list = number
        return text

    def _write(self, text: str) -> None:
        self._most += (self._zipped or self._out).write(text.encode())
