"""Prints the lines of `dicejack doctor`."""

from pathlib import Path


class Report:
    """Prints the doctor's findings, and remembers whether any was a failure.

    FAIL stops the bot from working, warn will spoil some games, and a note is only worth knowing.
    """

    def __init__(self) -> None:
        self.failed = False
        self.token = ""

    def add(self, mark: str, part: str, text: object) -> None:
        """Prints one finding about a part of the set-up, and sets `failed` if its mark is FAIL.

        The token and the user's home folder are hidden, so that the line can be pasted in a bug report.
        """
        self.failed |= mark == "FAIL"
        line = f"{mark:5} {part}: {text}"
        for private, shown in ((self.token, "[hidden]"), (str(Path.home()), "~")):
            line = line.replace(private, shown) if len(private) > 1 else line
        print(line, flush=True)
