"""A screen as discord.py's arguments."""

import io
from typing import Any

import discord

from bot.screens.screen import Screen

_NOBODY = discord.AllowedMentions.none()


def for_edit(screen: Screen, *, embeds: bool = True) -> dict[str, Any]:
    """`embeds` is whether the bot may use them here. Without, the card becomes plain text."""
    content, embed = screen.note, None
    if screen.title and embeds:
        embed = discord.Embed(title=screen.title, description=spaced(screen.body), colour=screen.colour)
        if screen.footer:
            embed.set_footer(text=screen.footer)
        for file in screen.files:
            if file.alt:
                embed.set_image(url=f"attachment://{file.name}")
    elif screen.title:
        content = "\n".join(filter(None, [content, f"**{screen.title}**", screen.body, screen.footer]))
        content = content if len(content) <= 2000 else content[:1950] + "…\nTo show the rest I need Embed Links."
    mentions = _NOBODY.merge(discord.AllowedMentions(users=[discord.Object(screen.ping)])) if screen.ping else _NOBODY
    return {"content": content or None, "embed": embed, "view": _view(screen), "allowed_mentions": mentions}


def for_send(screen: Screen, *, embeds: bool = True) -> dict[str, Any]:
    arguments = {name: value for name, value in for_edit(screen, embeds=embeds).items() if value is not None}
    if screen.files:
        arguments["files"] = [discord.File(io.BytesIO(data), name, description=alt) for name, data, alt in screen.files]
    return arguments


def spaced(body: str) -> str:
    """Some clients close up an empty line."""
    return body.replace("\n\n", "\n\u200b\n")


def _view(screen: Screen) -> discord.ui.View | None:
    if not any(screen.buttons):
        return None
    view = discord.ui.View(timeout=None)
    for row, buttons in enumerate(screen.buttons):
        for label, target, emoji, style in buttons:
            to: dict[str, Any] = {"url" if style == "link" else "custom_id": target}
            view.add_item(discord.ui.Button(style=discord.ButtonStyle[style], label=label, emoji=emoji, row=row, **to))
    view.stop()  # discord.py keeps no stopped view. Clicks go to the one router in cogs/buttons.py.
    return view
