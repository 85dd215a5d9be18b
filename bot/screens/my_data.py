"""A person's export, and the question before their deletion."""

import gzip
import json
from collections.abc import Callable

from bot.core.clicks import ForgetClick
from bot.core.game import Json
from bot.core.language import Translator
from bot.core.screen import Button, File, Note, Row, Screen

MOST_FILES = 5  # Where the bot is not a member, an interaction gets five follow-ups.


def confirm_deletion(user_id: int, say: Translator) -> Screen:
    warning = say(
        "This deletes your games, tallies and name from every server, and takes you out of any open game. "
        "It can't be undone. To keep a copy, use `/mydata export` first."
    )
    return Screen([Note(warning), Row([Button(say("Confirm"), ForgetClick(user_id).id, style="danger")])])


def export(data: Json, limit: int, say: Translator) -> list[Screen]:
    """One file if it fits; else several, compressed if they must be. Each can be verified on its own."""
    ending, parts = "json", _split(data, limit, bytes)
    if len(parts) > MOST_FILES:
        ending, parts = "json.gz", _split(data, limit, gzip.compress)
    if len(parts) == 1:
        note = Note(say("Here is everything I store about you."))
        return [Screen([note, File(f"dicejack-data.{ending}", parts[0])])]
    return [
        Screen(
            [Note(say("Your data, part {n} of {all}.", n=n, all=len(parts))), File(f"dicejack-data-{n}.{ending}", part)]
        )
        for n, part in enumerate(parts, 1)
    ]


def _split(data: Json, limit: int, pack: Callable[[bytes], bytes]) -> list[bytes]:
    lists = {key: value for key, value in data.items() if isinstance(value, list)}
    # Joined from pieces: one call on a huge export would hold up every other thread.
    whole = pack("".join(json.JSONEncoder().iterencode(data)).encode())
    longest = max(map(len, lists.values()))
    if len(whole) <= limit or longest < 2:
        return [whole]
    count = min(len(whole) // limit + 1, longest)
    shares = (
        {key: value[len(value) * n // count : len(value) * (n + 1) // count] for key, value in lists.items()}
        for n in range(count)
    )
    return [part for share in shares for part in _split(data | share | {"partial": True}, limit, pack)]
