"""Writes an export: whole, or as files that Discord will take, with only one of them in memory at a time."""

import gzip
import io
import json
from collections.abc import Iterator
from typing import IO, NamedTuple

from bot.games.game import Json

MOST_FILES = 5  # Where the bot is not a member, an interaction gets five follow-ups.


class Packing(NamedTuple):
    """Says how an export is split into files."""

    limit: int  # The most bytes in a file.
    files: int
    compressed: bool


class Document:
    """Holds an export as a JSON object: the fields of `head`, and then lists, whose items wait in a spool file."""

    def __init__(self, head: Json, spool: IO[str]) -> None:
        self._head, self._spool = head, spool
        self._lists: list[str] = []
        self.unreadable = 0  # How many stored things the export only names, because they could not be read.

    def add(self, name: str, items: list[Json]) -> None:
        """Appends items to the list of this name, by writing them to the spool file.

        A new name starts a new list, after which no earlier list may be added to.
        """
        if name not in self._lists:
            self._lists.append(name)
        self._spool.writelines(f"{self._lists.index(name)} {json.dumps(item)}\n" for item in items)

    def name_unreadable(self, names: list[Json]) -> None:
        """Adds an "unreadable" list of the stored things that could not be read, if any, and keeps their count."""
        self.unreadable = len(names)
        if names:
            self.add("unreadable", names)

    def write(self, out: IO[bytes]) -> None:
        """Writes the whole export to `out`, as one uncompressed JSON document."""
        file = _File(out, self._head, self._lists, compressed=False)
        for number, item in self._items():
            file.add(number, item)
        file.close()

    def packing(self, limit: int) -> Packing:
        """Returns how to split the export into files of at most `limit` bytes, which it finds by making them.

        The files are compressed only if there would otherwise be more than `MOST_FILES`. There may still be more.
        """
        # The trials claim two files, so that each leaves room for the "partial" field.
        files = sum(1 for _ in self.files(Packing(limit, 2, compressed=False)))
        if files <= MOST_FILES:
            return Packing(limit, files, compressed=False)
        return Packing(limit, sum(1 for _ in self.files(Packing(limit, 2, compressed=True))), compressed=True)

    def files(self, packing: Packing) -> Iterator[bytes]:
        """Yields the bytes of each file in turn. Each is a whole JSON document that can be verified on its own."""
        head = self._head | ({"partial": True} if packing.files > 1 else {})
        file = _File(data := io.BytesIO(), head, self._lists, packing.compressed)
        for number, item in self._items():
            if not file.check_room_for(item, packing.limit):
                file.close()
                yield data.getvalue()
                file = _File(data := io.BytesIO(), head, self._lists, packing.compressed)
            file.add(number, item)
        file.close()
        yield data.getvalue()

    def _items(self) -> Iterator[tuple[int, str]]:
        """Rewinds the spool file, and yields each item as the number of its list and its JSON text."""
        self._spool.seek(0)
        for line in self._spool:
            number, item = line.rstrip("\n").split(" ", 1)
            yield int(number), item


class _File:
    """Writes one file of an export, item by item, and keeps track of its size."""

    def __init__(self, out: IO[bytes], head: Json, lists: list[str], compressed: bool) -> None:
        """Starts the JSON document in `out`, by writing the fields of `head`."""
        self._out = out
        self._zipped = gzip.open(out, "wb") if compressed else None  # noqa: SIM115
        self._openings = [f', "{name}": [' for name in lists]
        self._reserve = sum(len(opening) + 1 for opening in self._openings) + 50  # For the brackets and gzip's own end.
        self._list = -1  # The number of the list that is open, or -1 before the first.
        self._size_bound = 0  # The most bytes that what has been written so far can take up.
        self._empty = True
        self._write(json.dumps(head).removesuffix("}"))

    def check_room_for(self, item: str, limit: int) -> bool:
        """Says whether the item fits within `limit` bytes. An empty file takes any item, however large.

        Near the limit, this flushes a compressed file to learn its true size, and updates `_size_bound`.
        """
        needed = len(item.encode()) + self._reserve
        if self._zipped and self._size_bound + needed > limit:  # A flush costs bytes, so it is a last resort.
            self._zipped.flush()
            self._size_bound = self._out.tell()
        return self._empty or self._size_bound + needed <= limit

    def add(self, number: int, item: str) -> None:
        """Writes an item, which is JSON text, to the list of this number. Lists must be filled in order."""
        self._write(", " if number == self._list else self._move_on_to(number))
        self._write(item)
        self._empty = False

    def close(self) -> None:
        """Writes the end of the JSON document, with any lists that it has not reached as empty. `out` stays open."""
        self._write(self._move_on_to(len(self._openings) - 1) + "]}")
        if self._zipped:
            self._zipped.close()

    def _move_on_to(self, number: int) -> str:
        """Notes this list as the open one, and returns the JSON that closes the last and opens each up to this."""
        text = "".join(("]" if each else "") + self._openings[each] for each in range(self._list + 1, number + 1))
        self._list = number
        return text

    def _write(self, text: str) -> None:
        """Writes text to the file, through gzip if it is compressed, and adds its plain length to `_size_bound`."""
        self._size_bound += (self._zipped or self._out).write(text.encode())
