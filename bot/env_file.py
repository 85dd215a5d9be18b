"""Reading and writing a .env file, however it was saved."""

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

LARGEST_FILE = 100_000
# Those that editors and shells save in. Among all others, the library misreads no-break spaces and accented paths.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
PADDING = " \t\r\n\"'“”‘’\u00a0\u200b\u200e\ufeff\x1a"  # What comes along when a value is copied or quoted.


class Written(NamedTuple):
    """A value in the settings file."""

    raw: str
    text: str  # With its names filled in.
    missing: str | None  # A name in it that is not set.


def read(file: Path) -> str:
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
    """Returns the names and values in a file's text, and warnings. It refuses a bad line that names one of `settings`.

    No message quotes a line, which could be the token.
    """
    values, warnings = [], []
    for binding in parse_stream(io.StringIO(text, newline=None)):
        name, line = (binding.key or "").strip(PADDING).upper(), binding.original.string
        number = binding.original.line + line[: len(line) - len(line.lstrip())].count("\n")
        if binding.value is not None and name.isidentifier() and not binding.error:
            values.append((name, binding.value.strip(PADDING)))
        elif ours := re.search(rf"\b({'|'.join(settings)})\b", line.upper()) if name or binding.error else None:
            raise HostError(f"Line {number} of {source} cannot be read. Write it as {ours[0]}=value.")
        elif name or binding.error:
            meant = " Did you mean to set DATABASE_URL?" if re.search(r"(?i)(sqlite|postgres\w*):/", line) else ""
            warnings.append(f"Line {number} of {source} is not NAME=value.{meant}")
    return values, warnings


def fill_in(lines: list[tuple[str, str]], environ: Mapping[str, str]) -> dict[str, Written]:
    """Fills in each `${NAME}` as python-dotenv does: from the environment, an earlier line, or its `:-default`."""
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
    """Writes the token into the file, keeping its other lines, readable by its owner only."""
    lines = read(file).splitlines() if file.exists() else []
    kept = [line for line in lines if "DISCORD_TOKEN" not in dict(parse(line, file.name, ["DISCORD_TOKEN"])[0])]
    file = file.resolve()
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=file.parent, prefix=file.name, delete=False) as draft:
        draft.write("\n".join([f"DISCORD_TOKEN={token}", *kept, ""]))
    owners.give(Path(draft.name), like=file)
    os.replace(draft.name, file)
