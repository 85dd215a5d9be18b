"""Reads and writes a .env file, in whichever encoding it was saved."""

import io
import os
import re
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import from_bytes
from dotenv.parser import parse_stream
from dotenv.variables import Variable, parse_variables

from bot import owners
from bot.errors import HostError

LARGEST_FILE = 100_000  # Bytes that a settings file may have.
# Editors and shells save in these. Left to choose from all encodings, charset_normalizer misreads no-break spaces and
# accented paths.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
PADDING = " \t\r\n\"'“”‘’\u00a0\u200b\u200e\ufeff\x1a"  # What comes along when a value is copied or quoted.


class Written(NamedTuple):
    """Holds a value from the settings file, both as it was written and with each `${NAME}` filled in."""

    raw: str
    text: str  # The value with each `${NAME}` filled in.
    missing: str | None  # The first `${NAME}` in the value that is not set, if any.


def read(file: Path) -> str:
    """Returns a settings file's text, working out its encoding. Raises `HostError` unless it is a small text file."""
    try:
        with file.open("rb") as stream:
            data = stream.read(LARGEST_FILE + 1)
    except OSError as error:
        raise HostError(f"{file} cannot be read ({error.strerror}). Make it a text file that you can read.") from None
    if len(data) > LARGEST_FILE:
        raise HostError(f"{file} is over {LARGEST_FILE:,} bytes, so it is not a settings file. See .env.example.")
    text = from_bytes(data, cp_isolation=ENCODINGS, steps=1, chunk_size=16).best()
    if text is None or "\0" in str(text):
        raise HostError(f"{file} is not text in one encoding. Open it in an editor, and save it as UTF-8.")
    return str(text)


def parse(text: str, source: str, settings: Iterable[str]) -> tuple[list[tuple[str, str]], list[str]]:
    """Returns the (name, value) pairs in a .env file's text, and a warning for each line that cannot be read.

    If such a line names one of `settings`, it raises `HostError` instead. `source` is what the messages call the file.
    No message quotes a line, which could be the token.
    """
    values, warnings = [], []
    for binding in parse_stream(io.StringIO(text, newline=None)):
        name, line = (binding.key or "").strip(PADDING).upper(), binding.original.string
        blank_lines_before = line[: len(line) - len(line.lstrip())].count("\n")
        number = binding.original.line + blank_lines_before
        if binding.value is not None and name.isidentifier() and not binding.error:
            values.append((name, binding.value.strip(PADDING)))
        elif name or binding.error:  # A blank line or a comment has neither.
            if ours := re.search(rf"\b({'|'.join(settings)})\b", line.upper()):
                raise HostError(f"Line {number} of {source} cannot be read. Write it as {ours[0]}=value.")
            meant = " Did you mean to set DATABASE_URL?" if re.search(r"(?i)(sqlite|postgres\w*):/", line) else ""
            warnings.append(f"Line {number} of {source} is not NAME=value.{meant}")
    return values, warnings


def fill_in(lines: list[tuple[str, str]], environ: Mapping[str, str]) -> dict[str, Written]:
    """Maps each name in the file to its value, with every `${NAME}` in that filled in.

    As in python-dotenv, a name is filled from the environment, an earlier line, or its `:-default`. The first that
    cannot be is noted in `missing`.
    """
    written: dict[str, Written] = {}
    for name, raw in lines:
        text, missing = "", None
        for part in parse_variables(raw):
            if not isinstance(part, Variable):
                text += part.resolve({})
            elif environ.get(part.name):
                text += environ[part.name]
            elif (earlier := written.get(part.name.upper())) and (earlier.text or earlier.missing):
                text, missing = text + earlier.text, missing or earlier.missing
            elif part.default is not None:
                text += part.default
            else:
                missing = missing or f"${{{part.name[:40]}}}"
        written[name] = Written(raw, text, missing)
    return written


def save_token(file: Path, token: str) -> None:
    """Rewrites or makes the .env file with this token and its other lines, readable only by its owner."""
    lines = read(file).splitlines() if file.exists() else []
    kept = [line for line in lines if "DISCORD_TOKEN" not in dict(parse(line, file.name, ["DISCORD_TOKEN"])[0])]
    file = file.resolve()
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=file.parent, prefix=file.name, delete=False) as draft:
        draft.write("\n".join([f"DISCORD_TOKEN={token}", *kept, ""]))
    owners.give(Path(draft.name), like=file)
    os.replace(draft.name, file)
