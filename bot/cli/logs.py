"""Writes the bot's log on a thread of its own, so that a console which is held stops no game."""

import logging
import queue
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TextIO
from urllib.parse import unquote, urlsplit

from bot.config import Config
from bot.messaging import gateway

MOST_WAITING = 1000  # Lines that may wait for the console. Any more are counted and dropped.
LAST_LINES_WITHIN = 2  # Seconds that a stop waits for the console.
STDERR = 2


class Redacting(logging.Formatter):
    """Hides the secrets in each line. This is only a safeguard: no secret should reach a log record at all."""

    def __init__(self, *secrets: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = [secret for secret in secrets if secret]

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[hidden]")
        return line


class QueuedHandler(logging.Handler):
    """Hands each line to a thread, and never waits. The standard `QueueListener` would hold up an exit instead."""

    def __init__(self, stream: TextIO) -> None:
        super().__init__()
        self._lines = queue.Queue[str | None](MOST_WAITING)
        self._dropped = 0
        self._writer = threading.Thread(target=self._write, args=(stream,), name="log", daemon=True)
        self._writer.start()

    def emit(self, record: logging.LogRecord) -> None:
        """Queues a record's line, or drops and counts it if the queue is full. The next line tells of the loss."""
        gap = f"({self._dropped:,} lines were dropped here, while the console was held.)\n" if self._dropped else ""
        try:
            self._lines.put_nowait(f"{gap}{self.format(record)}\n")
            self._dropped = 0
        except queue.Full:
            self._dropped += 1
        except Exception:
            self.handleError(record)

    def finish(self) -> None:
        """Ends the writing thread after the lines that are waiting. Gives up in seconds if the console is held."""
        with suppress(queue.Full):
            self._lines.put(None, timeout=LAST_LINES_WITHIN)
            self._writer.join(LAST_LINES_WITHIN)

    def _write(self, stream: TextIO) -> None:
        """Writes each queued line to the stream, until `finish` queues None."""
        while (line := self._lines.get()) is not None:
            with suppress(OSError):  # The console has gone, and the games go on without it.
                stream.write(line)
                stream.flush()


@contextmanager
def to_the_console(settings: Config) -> Iterator[None]:
    """Sends all logging to stderr at the configured level, with the token and the database's password hidden.

    On leaving, it writes the lines that are still waiting.
    """
    password = ""
    with suppress(ValueError):
        password = urlsplit(settings.database_url).password or ""
    # The log has a stream of its own, since Python flushes `sys.stderr` as it exits, and would wait for a held line.
    console = open(STDERR, "w", encoding=sys.stderr.encoding, errors="replace", closefd=False)  # noqa: SIM115
    handler = QueuedHandler(console)
    handler.setFormatter(Redacting(settings.discord_token, password, unquote(password)))
    handler.addFilter(gateway.PlainOutages())
    # Libraries stay at WARNING or above: at DEBUG, discord.py logs message text and tokens.
    level = logging.getLevelNamesMapping()[settings.log_level]
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler])
    logging.captureWarnings(True)
    for ours in ("bot", "cogs"):
        logging.getLogger(ours).setLevel(level)
    try:
        yield
    finally:
        handler.finish()
