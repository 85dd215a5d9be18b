"""Runs the bot on a machine whose clock is off by the seconds in the file `clock`, which may change at any time."""

import datetime
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

real_time, error = time.time, 0.0


def read_the_file():
    global error
    with suppress(FileNotFoundError, ValueError):
        error = float(Path("clock").read_text())


def keep_reading():
    while True:
        time.sleep(0.2)
        read_the_file()


if __name__ == "__main__":
    read_the_file()
    threading.Thread(target=keep_reading, daemon=True).start()
    time.time = lambda: real_time() + error
    import discord

    from bot.cli.main import main

    discord.utils.utcnow = lambda: datetime.datetime.fromtimestamp(time.time(), datetime.UTC)
    sys.exit(main(sys.argv[1:]))
