"""A screen as Discord's JSON, and that as discord.py's arguments."""

import io
from typing import Any

import discord

from bot.screens.screen import Button, Screen

Json = dict[str, Any]


def payload(screen: Screen, *, embeds: bool = True) -> Json:
    """`embeds` is whether the bot may use them here. Without, the card becomes plain text."""
    content, cards = screen.note, []
    if screen.title and embeds:
        card: Json = {"title": screen.title, "description": spaced(screen.body), "color": screen.colour}
        if screen.footer:
            card["footer"] = {"text": screen.footer}
        for file in screen.files:
            if file.alt:
                card["image"] = {"url": f"attachment://{file.name}"}
        cards = [card]
    elif screen.title:
        content = "\n".join(filter(None, [content, f"**{screen.title}**", screen.body, screen.footer]))
        content = content if len(content) <= 2000 else content[:1950] + "…\nTo show the rest I need Embed Links."
    return {
        "content": content or None,
        "embeds": cards,
        "components": [{"type": 1, "components": list(map(_button, row))} for row in screen.buttons if row],
        "allowed_mentions": {"parse": []},
    }


def for_edit(screen: Screen, *, embeds: bool = True) -> dict[str, Any]:
    body = payload(screen, embeds=embeds)
    users = [discord.Object(screen.ping)] if screen.ping else False
    return {
        "content": body["content"],
        "embed": discord.Embed.from_dict(body["embeds"][0]) if body["embeds"] else None,
        "view": _Rows(body["components"]) if body["components"] else None,
        "allowed_mentions": discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users),
    }


def for_send(screen: Screen, *, embeds: bool = True) -> dict[str, Any]:
    arguments = {name: value for name, value in for_edit(screen, embeds=embeds).items() if value is not None}
    if screen.files:
        arguments["files"] = [discord.File(io.BytesIO(data), name, description=alt) for name, data, alt in screen.files]
    return arguments


def spaced(body: str) -> str:
    """Some clients close up an empty line."""
    return body.replace("\n\n", "\n\u200b\n")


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
