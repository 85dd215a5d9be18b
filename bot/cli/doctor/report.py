"""The lines that `dicejack doctor` prints."""

from pathlib import Path


class Report:
    """FAIL stops the bot from working, warn will spoil some games, and a note is only worth knowing."""

    def __init__(self) -> None:
        self.failed = False
        self.token = ""

    def add(self, mark: str, part: str, text: object) -> None:
        """So that it can be pasted in a bug report, a line has neither the token nor the user's own folder."""
        self.failed |= mark == "FAIL"
        line = f"{mark:5} {part}: {text}"
        for private, shown in ((self.token, "[hidden]"), (str(Path.home()), "~")):
            line = line.replace(private, shown) if len(private) > 1 else line
        print(line, flush=True)
