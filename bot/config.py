"""Settings: from the environment, else from a .env file, however it was saved."""

import difflib
import io
import os
import re
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from charset_normalizer import from_bytes
from dotenv.parser import parse_stream
from platformdirs import user_data_path

from bot import owners
from bot.errors import HostError

DEFAULT_ROUND_SECONDS = 45
ROUND_SECONDS = range(1, 86_401)
LARGEST_FILE = 100_000
# Those that editors and shells save in. Among all others, the library misreads no-break spaces and accented paths.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]
PADDING = " \t\r\n\"'“”‘’\u00a0\u200b\u200e\ufeff\x1a"  # What comes along when a value is copied or quoted.
DISCORDS_LIMIT = 50  # Requests in any one second, unless Discord grants a bot more.
GET_A_TOKEN = "Get one at https://discord.com/developers/applications (your app > Bot > Reset Token)"


class Rejected(HostError):
    """The token is not one that Discord takes."""


@dataclass(frozen=True)
class Config:
    discord_token: str = field(default="", repr=False)
    database_url: str = field(
        default_factory=lambda: f"sqlite:///{user_data_path('dicejack', False)}/dicejack.db", repr=False
    )
    round_seconds: int = DEFAULT_ROUND_SECONDS
    shard_count: int | None = None
    shard_ids: list[int] | None = None
    requests_per_second: int = DISCORDS_LIMIT
    log_level: str = "INFO"
    privacy_url: str = ""
    metrics_port: int | None = None
    metrics_host: str = "127.0.0.1"
    file: Path = Path(".env")
    warnings: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()  # About names that are a little like ours, and most likely another program's.
    lost_database: str = ""  # The warning about a line that was most likely meant to set DATABASE_URL.

    def database(self) -> str:
        if self.lost_database:  # The default would be another database, with none of their games in it.
            raise HostError(f"{self.lost_database} Mend or remove that line.")
        return self.database_url

    def token(self) -> str:
        if not self.discord_token:
            where = f"in {self.file}" if self.file.exists() else f"and no {self.file}"
            raise HostError(f"There is no DISCORD_TOKEN {where}. {GET_A_TOKEN}, and put DISCORD_TOKEN=… in that file.")
        if not re.fullmatch(r"[!-~]+", self.discord_token):
            raise self.rejected()
        return self.discord_token

    def rejected(self) -> Rejected:
        where = "the environment" if os.environ.get("DISCORD_TOKEN") else self.file
        return Rejected(f"The DISCORD_TOKEN in {where} was rejected: it is not a bot's current token. {GET_A_TOKEN}.")


def _integer(allowed: range) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not re.fullmatch(r"\d{1,9}|\d{1,3},\d{3}", text) or (number := int(text.replace(",", ""))) not in allowed:
            raise ValueError(f"a whole number from {allowed[0]} to {allowed[-1]}")
        return number

    return read


def as_token(text: str) -> str:
    text = text.strip(PADDING).removeprefix("Bot ").strip()
    return (
        ""
        if re.fullmatch(r"<.*>|….*|\.+|x+|(your|paste|put|change|replace|insert)[^.]*|token([-_ ]here)?", text, re.I)
        else text
    )


def _address(text: str) -> str:
    """In double quotes, the `\\n` of a Windows path is read as an escape."""
    return text.translate({ord(sign): "\\" + letter for sign, letter in zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True)})


def _shards(text: str) -> list[int]:
    spans = [re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part) for part in re.split(r"[,; ]+", text.strip("[], "))[:4096]]
    if not all(span and int(span[1]) <= int(span[2] or span[1]) for span in spans):
        raise ValueError("shard numbers such as 0,1 or 0-3")
    return sorted({n for span in spans if span for n in range(int(span[1]), int(span[2] or span[1]) + 1)})


def _level(text: str) -> str:
    if text.upper() not in ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"):
        raise ValueError("DEBUG, INFO, WARNING, ERROR or CRITICAL")
    return text.upper()


def _link(text: str) -> str:
    if not re.fullmatch(r"https?://[^\s<>]{1,300}", text):
        raise ValueError("a link that starts with https://")
    return text


# How like a setting's name another is, from 0 to 1. With no token set, even a vague likeness to its name counts.
VAGUELY_LIKE, PERHAPS_MEANT, SURELY_MEANT = 0.55, 0.75, 0.9

READERS: dict[str, Callable[[str], Any]] = {
    "DISCORD_TOKEN": as_token,
    "DATABASE_URL": _address,
    "ROUND_SECONDS": _integer(ROUND_SECONDS),
    "SHARD_COUNT": _integer(range(1, 4097)),
    "SHARD_IDS": _shards,
    "REQUESTS_PER_SECOND": _integer(range(10, 100_001)),
    "LOG_LEVEL": _level,
    "PRIVACY_URL": _link,
    "METRICS_PORT": _integer(range(1, 65_536)),
    "METRICS_HOST": str,
}


def load(env_file: Path | None = None, environ: Mapping[str, str] = os.environ) -> Config:
    file = (env_file or Path(".env")).absolute()
    if not file.exists() and (notepads := file.with_name(file.name + ".txt")).exists():
        file = notepads
    if env_file and not file.exists():
        raise HostError(f"There is no settings file at {file}. Check --env-file.")
    written, warnings = parse(read(file), file.name) if file.exists() else ({}, [])
    values = {}
    for name, reader in READERS.items():
        given = environ.get(name, "").strip(PADDING)
        if text := given or written.get(name):
            try:
                values[name.lower()] = reader(text)
            except ValueError as allowed:  # The value is not echoed: it could be a secret on the wrong line.
                raise HostError(f"{name} in {'the environment' if given else file} must be {allowed}.") from None
    unset = [name for name in READERS if not values.get(name.lower())]
    slips, notes = _lookalikes([name for name in written if name not in READERS], unset, file.name)
    lost = [each for each in (*slips, *warnings) if "DATABASE_URL?" in each and "DATABASE_URL" in unset]
    config = Config(
        **values, file=file, warnings=(*slips, *warnings), notes=tuple(notes), lost_database="".join(lost[:1])
    )
    _check_shards(config)
    return config


def _lookalikes(names: list[str], unset: list[str], source: str) -> tuple[list[str], list[str]]:
    """Names that may have been meant as one of the unset settings: those that surely were, and the others."""
    slips, notes = list[str](), list[str]()
    for name in names:
        if len(name) >= 30 or not (like := difflib.get_close_matches(name, unset, 1, VAGUELY_LIKE)):
            continue
        likeness = difflib.SequenceMatcher(None, like[0], name).ratio()
        message = f"{name} in {source} is not a setting. Did you mean {like[0]}?"
        if like[0] == "DISCORD_TOKEN" or likeness >= SURELY_MEANT:
            slips.append(message)
        elif likeness >= PERHAPS_MEANT:
            notes.append(message)
    return slips, notes


def _check_shards(config: Config) -> None:
    if not config.shard_ids:
        return
    if config.shard_ids[-1] >= (config.shard_count or 0):
        raise HostError("SHARD_IDS needs a SHARD_COUNT that is greater than every id in it.")
    if len(config.shard_ids) != config.shard_count and config.database_url.startswith("sqlite"):
        raise HostError(
            "SHARD_IDS splits the shards between processes, but only one process can use a SQLite file. "
            "Remove SHARD_IDS, or set DATABASE_URL to PostgreSQL."
        )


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


def parse(text: str, source: str) -> tuple[dict[str, str], list[str]]:
    """The settings in a file's text, and warnings. No message quotes a line, which could be the token."""
    values, warnings = {}, []
    for binding in parse_stream(io.StringIO(text, newline=None)):
        name, line = (binding.key or "").strip(PADDING).upper(), binding.original.string
        number = binding.original.line + line[: len(line) - len(line.lstrip())].count("\n")
        if binding.value is not None and name.isidentifier() and not binding.error:
            values[name] = binding.value.strip(PADDING)
        elif ours := re.search(rf"\b({'|'.join(READERS)})\b", line.upper()) if name or binding.error else None:
            raise HostError(f"Line {number} of {source} cannot be read. Write it as {ours[0]}=value.")
        elif name or binding.error:
            meant = " Did you mean to set DATABASE_URL?" if re.search(r"(?i)(sqlite|postgres\w*):/", line) else ""
            warnings.append(f"Line {number} of {source} is not NAME=value.{meant}")
    return values, warnings


def save_token(file: Path, token: str) -> None:
    """Writes the token into the file, keeping its other lines, readable by its owner only."""
    lines = read(file).splitlines() if file.exists() else []
    kept = [line for line in lines if "DISCORD_TOKEN" not in parse(line, "")[0]]
    file = file.resolve()
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=file.parent, prefix=file.name, delete=False) as draft:
        draft.write("\n".join([f"DISCORD_TOKEN={token}", *kept, ""]))
    owners.give(Path(draft.name), like=file)
    os.replace(draft.name, file)
