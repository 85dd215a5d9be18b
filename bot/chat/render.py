"""A screen as Discord's JSON, and that as discord.py's arguments."""

import io
from typing import Any

import discord

from bot.core.game import Json
from bot.core.language import ENGLISH, Translator
from bot.core.screen import Button, File, Heading, Note, Picture, Row, Screen, SmallPrint, Text


def payload(screen: Screen, *, embeds: bool = True, say: Translator = ENGLISH) -> Json:
    """`embeds` is whether the bot may use them here. Without, the card becomes plain text."""
    content, title = _joined(screen, Note, " "), _joined(screen, Heading, " ")
    footer, cards = _joined(screen, SmallPrint, "\n"), []
    if title and embeds:
        card: Json = {"title": title, "description": description(screen), "color": screen.colour}
        if footer:
            card["footer"] = {"text": footer}
        for block in screen.blocks:
            if isinstance(block, Picture):
                card["image"] = {"url": f"attachment://{block.name}"}
        cards = [card]
    elif title:
        content = "\n".join(filter(None, [content, f"**{title}**", _joined(screen, Text, "\n\n"), footer]))
        content = (
            content if len(content) <= 2000 else content[:1950] + "…\n" + say("To show the rest I need Embed Links.")
        )
    rows = [block.buttons for block in screen.blocks if isinstance(block, Row) and block.buttons]
    return {
        "content": content or None,
        "embeds": cards,
        "components": [{"type": 1, "components": list(map(_button, row))} for row in rows],
        "allowed_mentions": {"parse": []},
    }


def for_edit(screen: Screen, *, embeds: bool = True, say: Translator = ENGLISH) -> dict[str, Any]:
    body = payload(screen, embeds=embeds, say=say)
    users = [discord.Object(screen.ping)] if screen.ping else False
    return {
        "content": body["content"],
        "embed": discord.Embed.from_dict(body["embeds"][0]) if body["embeds"] else None,
        "view": _Rows(body["components"]) if body["components"] else None,
        "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users),
    }


def for_send(screen: Screen, *, embeds: bool = True, say: Translator = ENGLISH) -> dict[str, Any]:
    arguments = {name: value for name, value in for_edit(screen, embeds=embeds, say=say).items() if value is not None}
    if files := [_file(block) for block in screen.blocks if isinstance(block, File | Picture)]:
        arguments["files"] = files
    return arguments


def description(screen: Screen) -> str:
    """Some clients close up an empty line, so the one between paragraphs holds an invisible character."""
    return _joined(screen, Text, "\n\u200b\n")


def _joined(screen: Screen, kind: type[Note | Heading | Text | SmallPrint], between: str) -> str:
    return between.join(block.text for block in screen.blocks if isinstance(block, kind))


def _file(block: File | Picture) -> discord.File:
    return discord.File(
        io.BytesIO(block.data), block.name, description=block.alt if isinstance(block, Picture) else None
    )


def _button(button: Button) -> Json:
    label, target, emoji, style = button
    body = {"type": 2, "style": discord.ButtonStyle[style].value, "label": label}
    return body | {"url" if style == "link" else "custom_id": target} | ({"emoji": {"name": emoji}} if emoji else {})


class _Rows(discord.ui.View):
    """Buttons to send and forget: discord.py keeps no stopped view, and clicks go to cogs/buttons.py."""

    def __init__(self, rows: list[Json]) -> None:
        super().__init__(timeout=None)
        self._json = rows
        self.stop()

    def to_components(self) -> list[Json]:
        return self._json
