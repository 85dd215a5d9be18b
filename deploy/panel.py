"""For a hosting panel that installs deploy/requirements.txt and then starts one Python file: this one."""

import sys
from pathlib import Path

if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Dicejack needs Python 3.11 or later. Choose a newer image in the panel.")
    sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
    from bot.cli.main import main

    sys.exit(main(sys.argv[1:] or ["run"]))
