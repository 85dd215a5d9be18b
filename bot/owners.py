"""Keeps a database's files with their owner, so that a command run with sudo does not lock the bot out."""

import os
from contextlib import suppress
from pathlib import Path


def give(path: Path, *, like: Path) -> None:
    """Changes the owner and group of `path` to those of `like`, or if that is missing, of the nearest folder above it.

    It does nothing where that is not allowed. Use it only on a file or folder that Dicejack has made.
    """
    model = next(each for each in (like, *like.parents) if each.exists()).stat()
    if hasattr(os, "chown"):  # Windows has no `chown`.
        with suppress(OSError):  # Only root can give a file away, and not on every disk.
            os.chown(path, model.st_uid, model.st_gid, follow_symlinks=False)


def make_folder(folder: Path) -> None:
    """Makes a folder and those above it that are missing, each with the owner of the one that it is in."""
    for each in reversed([each for each in (folder, *folder.parents) if not each.exists()]):
        each.mkdir(exist_ok=True)
        give(each, like=each.parent)
