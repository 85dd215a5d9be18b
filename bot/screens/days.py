"""A day's result, to pass on, and how a server did."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from bot.core import buttons, text
from bot.core.capabilities import Daily
from bot.core.language import Translator
from bot.core.screen import GOLD, Heading, Note, Row, Screen, SmallPrint, lines, plain
from bot.core.view import AnyView
from bot.games import GAMES

MOST_ROWS = 15


def to_copy(view: AnyView, say: Translator) -> Screen:
    """Nothing but the text, since a phone copies a whole message."""
    return plain(_daily(view.kind).share(view, say))


def shared(view: AnyView, name: str, say: Translator, guild_id: int | None) -> Screen:
    game = GAMES[view.kind]
    invitation = say("-# Your turn: `{command}`", command=game.command)
    post = Note(f"**{text.someone(name, say)}**\n{_daily(view.kind).share(view, say)}\n{invitation}")
    return Screen([post, Row(buttons.others(view, say, guild_id))] if guild_id else [post])


def in_server(kind: str, day: date, theirs: Sequence[tuple[str, AnyView]], say: Translator) -> Screen:
    game = GAMES[kind]
    ranked = sorted(((*_daily(kind).standing(view, say), name) for name, view in theirs), key=lambda row: row[0])
    rows = [f"**{text.someone(name, say, 120)}** {result}" for _, result, name in ranked[:MOST_ROWS]]
    if more := len(ranked) - len(rows):
        rows.append(say.plural("…and {number} more", "…and {number} more", more))
    who = say("Those who used `{command}` in this server. Only the last two days are kept.", command=game.command)
    return Screen([Heading(f"{game.name(say)} · {day}"), lines(*rows or ["–"]), SmallPrint(who)], GOLD)


def _daily(kind: str) -> Daily[Any, Any]:
    daily = GAMES[kind].daily
    assert daily
    return daily
