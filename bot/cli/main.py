"""Starts the `dicejack` command. It imports only the standard library, so that it can name a missing package."""

import re
import shlex
import subprocess
import sys
import tomllib
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).parents[2]  # The clone, if this is run from one.


def main(argv: list[str] | None = None) -> int:
    """Runs the `dicejack` command and returns its exit status. If a package is missing or old, says how to get it."""
    if outdated := _outdated_packages():
        return _ask_to_install(outdated)
    try:
        from bot.cli import commands

        return commands.run(argv)
    except ImportError as error:
        package = (error.name or "bot").partition(".")[0]
        if package in ("bot", "cogs") or package in sys.stdlib_module_names:
            raise
        return _ask_to_install([package])


def _outdated_packages() -> list[str]:
    """Returns the packages that are missing, or older than a clone asks for, as they can be after a `git pull`."""
    if not _is_a_clone():
        return []
    outdated = []
    for wanted in tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["dependencies"]:
        name, _, versions = wanted.partition(">=")
        try:
            if _numbers(metadata.version(name)) < _numbers(versions.partition(",")[0]):
                outdated.append(name)
        except metadata.PackageNotFoundError:
            outdated.append(name)
    return outdated


def _is_a_clone() -> bool:
    """Says whether the bot runs from a clone of its repository, rather than as an installed package."""
    return (ROOT / "pyproject.toml").exists() and (ROOT / "constraints.txt").exists()


def _numbers(version: str) -> list[int]:
    """Returns the numbers in a version, for comparing: "2.10.1" gives [2, 10, 1]."""
    return [int(number) for number in re.findall(r"\d+", version)]


def _ask_to_install(packages: list[str]) -> int:
    """Prints how to install these packages on stderr, and returns the exit status 1."""
    if _is_a_clone():
        quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        pip = [sys.executable, "-m", "pip", "install", "-c", str(ROOT / "constraints.txt"), "-e", str(ROOT)]
        remedy = f"run: {quote(pip)}"
    else:
        remedy = "install it again, in the way that you did before."
    print(f"Dicejack needs packages that are missing or too old ({', '.join(packages)}), so {remedy}", file=sys.stderr)
    return 1
