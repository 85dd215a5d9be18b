"""What the host is told when something cannot be done."""

import os
import shlex
import subprocess
import sys
from importlib.util import find_spec

# The optional parts, as pyproject.toml lists them.
EXTRAS = {"demo": ["simcord==3.2.1", "linkify-it-py", "markdown-it-py", "regex"], "postgres": ["psycopg[binary]>=3.2"]}


class Problem(Exception):
    """Its text names the cause and the remedy, and is printed without a traceback."""


def install_line(extra: str) -> str:
    """A command that works wherever and however Dicejack was installed. An environment made by uv has no pip."""
    pip = (
        [sys.executable, "-m", "pip", "install"] if find_spec("pip") else ["uv", "pip", "install", "-p", sys.executable]
    )
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return " ".join([quote(pip), *(f'"{requirement}"' for requirement in EXTRAS[extra])])
