"""Reads the settings from the environment, and those that are not set there from a .env file."""

import difflib
import os
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from platformdirs import user_data_path

from bot.env_file import PADDING, Written, fill_in, parse, read
from bot.errors import HostError

DEFAULT_ROUND_SECONDS = 45
ROUND_SECONDS = range(1, 86_401)
DISCORDS_LIMIT = 50  # Requests in any one second, unless Discord grants a bot more.
GET_A_TOKEN = "Get one at https://discord.com/developers/applications (your app > Bot > Reset Token)"


class Rejected(HostError):
    """The token is not one that Discord takes."""


@dataclass(frozen=True)
class Config:
    """Holds the host's settings, and what `load` found doubtful in them."""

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
    warnings: tuple[str, ...] = ()  # Messages about lines of the file that are misspelt or cannot be read.
    notes: tuple[str, ...] = ()  # Messages about what is most likely harmless, such as a name a little like ours.
    lost_database: str = ""  # Why `database_url` is most likely not the database that has the host's games.

    def database(self) -> str:
        """Returns the database's address. Raises `HostError` if the host's games are most likely in another."""
        if self.lost_database:
            raise HostError(self.lost_database)
        return self.database_url

    def token(self) -> str:
        """Returns the bot's token. Raises `HostError` if there is none, or it has characters that no token has."""
        if not self.discord_token:
            where = f"in {self.file}" if self.file.exists() else f"and no {self.file}"
            raise HostError(f"There is no DISCORD_TOKEN {where}. {GET_A_TOKEN}, and put DISCORD_TOKEN=… in that file.")
        if not re.fullmatch(r"[!-~]+", self.discord_token):
            raise self.token_error()
        return self.discord_token

    def token_error(self) -> Rejected:
        """Returns the error to raise for a token that Discord does not take, which says where the token was set."""
        where = "the environment" if os.environ.get("DISCORD_TOKEN") else self.file
        return Rejected(f"The DISCORD_TOKEN in {where} was rejected: it is not a bot's current token. {GET_A_TOKEN}.")


def _integer(allowed: range) -> Callable[[str], int]:
    """Returns a function that reads a whole number, such as 3600 or 3,600, and raises `ValueError` unless `allowed`."""

    def read(text: str) -> int:
        if not re.fullmatch(r"\d{1,9}|\d{1,3},\d{3}", text) or (number := int(text.replace(",", ""))) not in allowed:
            raise ValueError(f"a whole number from {allowed[0]} to {allowed[-1]}")
        return number

    return read


def as_token(text: str) -> str:
    """Returns a pasted token without its quotes, spaces or "Bot " prefix, or "" if it is only a placeholder."""
    text = text.strip(PADDING).removeprefix("Bot ").strip()
    placeholder = r"<.*>|….*|\.+|x+|(your|paste|put|change|replace|insert)[^.]*|token([-_ ]here)?"
    return "" if re.fullmatch(placeholder, text, re.I) else text


def _undo_escapes(text: str) -> str:
    """Turns each control character in an address back into the backslash and letter that were written.

    In double quotes, the `\\n` of a Windows path is read as a new line.
    """
    return text.translate({ord(sign): "\\" + letter for sign, letter in zip("\a\b\f\n\r\t\v", "abfnrtv", strict=True)})


def _shards(text: str) -> list[int]:
    """Returns the sorted shard numbers in a text such as "0,1" or "0-3". Raises `ValueError` for any other text."""
    spans = [re.fullmatch(r"(\d{1,4})(?:-(\d{1,4}))?", part) for part in re.split(r"[,; ]+", text.strip("[], "))[:4096]]
    if not all(span and int(span[1]) <= int(span[2] or span[1]) for span in spans):
        raise ValueError("shard numbers such as 0,1 or 0-3")
    return sorted({n for span in spans if span for n in range(int(span[1]), int(span[2] or span[1]) + 1)})


def _level(text: str) -> str:
    """Returns a log level's name in capitals. Raises `ValueError` if it is not one."""
    if text.upper() not in ("DEBUG", "INFO", "WARNING", "ERROR", "CRITICAL"):
        raise ValueError("DEBUG, INFO, WARNING, ERROR or CRITICAL")
    return text.upper()


def _link(text: str) -> str:
    """Returns the text if it is an http or https link, and otherwise raises `ValueError`."""
    if not re.fullmatch(r"https?://[^\s<>]{1,300}", text):
        raise ValueError("a link that starts with https://")
    return text


# These grade how like a setting's name an unknown name is, from 0 to 1. For DISCORD_TOKEN, a vague likeness counts.
VAGUELY_LIKE, PERHAPS_MEANT, SURELY_MEANT = 0.55, 0.75, 0.9

# Maps each setting to the function that reads its text. A reader's `ValueError` says what is allowed.
READERS: dict[str, Callable[[str], Any]] = {
    "DISCORD_TOKEN": as_token,
    "DATABASE_URL": _undo_escapes,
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
    """Reads and checks the settings. The environment wins over the file, which is `env_file` or else ./.env.

    Raises `HostError` for a setting that cannot be used. A missing token or a doubtful database raises only later, from
    `Config.token` or `Config.database`.
    """
    file = (env_file or Path(".env")).absolute()
    if not file.exists() and (as_notepad_saves_it := file.with_name(file.name + ".txt")).exists():
        file = as_notepad_saves_it
    if env_file and not file.exists():
        raise HostError(f"There is no settings file at {file}. Check --env-file.")
    lines, warnings = parse(read(file), file.name, READERS) if file.exists() else ([], [])
    written, values = fill_in(lines, environ), {}
    for name, reader in READERS.items():
        given = environ.get(name, "").strip(PADDING)
        if text := given or _text_of(name, written, file):
            try:
                values[name.lower()] = reader(text)
            except ValueError as allowed:  # The value is not echoed: it could be a secret on the wrong line.
                raise HostError(f"{name} in {'the environment' if given else file} must be {allowed}.") from None
    unset = [name for name in READERS if not values.get(name.lower())]
    slips, notes = _lookalikes([name for name in written if name not in READERS], unset, file.name)
    if "DATABASE_URL" in unset:  # If the line is only mistyped, the default database has none of the host's games.
        lost = next(
            (f"{each} Mend or remove that line." for each in (*slips, *warnings) if "DATABASE_URL?" in each), ""
        )
    else:
        in_the_file = None if environ.get("DATABASE_URL", "").strip(PADDING) else written["DATABASE_URL"]
        lost = _why_a_new_database_is_wrong(values["database_url"], in_the_file)
        if not lost and in_the_file and (games := _database_at_unfilled_path(in_the_file)):
            notes.append(f"There is also a database at {games}, which DATABASE_URL no longer names. It is not used.")
    config = Config(**values, file=file, warnings=(*slips, *warnings), notes=tuple(notes), lost_database=lost)
    _check_shards(config)
    return config


def _text_of(name: str, written: dict[str, Written], file: Path) -> str:
    """Returns a setting's value in the file, or "". Raises `HostError` if it uses a `${NAME}` that is not set."""
    if not (line := written.get(name)):
        return ""
    if line.missing:
        raise HostError(
            f"{name} in {file} uses {line.missing}, which is empty or not set. Set it on an earlier line."
            + (f" Your games are in {games}." if (games := _database_at_unfilled_path(line)) else "")
        )
    return line.text


def _why_a_new_database_is_wrong(url: str, in_the_file: Written | None) -> str:
    """Returns why the missing SQLite file at this address must not be made, or "" if there is nothing against it."""
    if not (file := _sqlite_file(url)) or file.exists():
        return ""
    if in_the_file and (games := _database_at_unfilled_path(in_the_file)):
        return (
            f"Your games are in {games}, where they went while names in DATABASE_URL were not filled in. "
            f"It now means {file}, so move that file there, with the others whose names begin as its does."
        )
    if not file.parent.exists() and (name := re.search(r"\$\{\w+\}|(?<=/)\$[A-Za-z_]\w*|%[A-Za-z_]{3,}%", url)):
        return (
            f"DATABASE_URL has {name[0]} in it, which is not filled in. Write the path in full, or write ${{NAME}} in "
            "a .env file that Dicejack reads itself."
        )
    return ""


def _database_at_unfilled_path(line: Written) -> Path | None:
    """Returns the SQLite file at this line's path with its `${NAME}` left as written, or None if there is none.

    Release 2.0.0 did not fill names in, so it made its database there.
    """
    file = _sqlite_file(_undo_escapes(line.raw))
    return file if file and line.raw != line.text and file.is_file() else None


def _sqlite_file(url: str) -> Path | None:
    """Returns the absolute path in a SQLite address, or None for any other address."""
    found = re.fullmatch(r"sqlite[+\w]*:///([^?\0]+).*", url)
    return Path(os.path.abspath(os.path.expanduser(unquote(found[1])))) if found else None


def _lookalikes(names: list[str], unset: list[str], source: str) -> tuple[list[str], list[str]]:
    """Returns two lists of "Did you mean" messages, about the `names` that look like a setting which is `unset`.

    The first is for those that were surely meant as the setting, and the second for those that perhaps were.
    """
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
    """Raises `HostError` if SHARD_IDS does not fit SHARD_COUNT, or would share a SQLite file between processes."""
    if not config.shard_ids:
        return
    if config.shard_ids[-1] >= (config.shard_count or 0):
        raise HostError("SHARD_IDS needs a SHARD_COUNT that is greater than every id in it.")
    if len(config.shard_ids) != config.shard_count and config.database_url.startswith("sqlite"):
        raise HostError(
            "SHARD_IDS splits the shards between processes, but only one process can use a SQLite file. "
            "Remove SHARD_IDS, or set DATABASE_URL to PostgreSQL."
        )
