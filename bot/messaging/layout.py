"""Turns a screen into a Discord message, in Components V2."""

import io
import re
from collections.abc import Mapping
from typing import Any

import discord
from discord import ui

from bot.games import art
from bot.games.game import Json
from bot.screen import Banner, Button, Divider, File, Heading, Note, Row, Screen, SmallPrint, Text
from bot.text import NAME_BEGINS, NAME_ENDS

Arguments = dict[str, Any]
"""Holds the keyword arguments for one of discord.py's methods that send or edit a message."""
MOST_CHARACTERS = 4000  # Discord's limit on all of one message's texts, with each emoji's name and id.
CONFETTI = "🎉✨🎊✨🎉"
_COMMAND = re.compile(r"`/([a-z]+(?: [a-z]+)?)`")


class Markup:
    """Holds the ids that Discord has given the bot, its emoji and its commands, once known, and puts them in texts."""

    def __init__(self) -> None:
        self.bot_id = 0
        self.emoji_ids: Mapping[str, int] = {}
        self.command_ids: Mapping[str, int] = {}  # By qualified name, such as "dice new".

    def apply(self, text: str) -> str:
        """Returns a screen's text as Discord is to get it, with our emoji drawn and each `/command` made clickable.

        The marks around people's names are taken out.
        """
        text = art.draw(text.replace(NAME_BEGINS, "").replace(NAME_ENDS, ""), self.emoji_ids)
        return _COMMAND.sub(self._clickable, text) if "`/" in text else text

    def _clickable(self, command: re.Match[str]) -> str:
        """Returns Discord's mention for a matched `/command`, or the matched text if the command's id is unknown."""
        return f"</{command[1]}:{self.command_ids[command[1]]}>" if command[1] in self.command_ids else command[0]


def view(screen: Screen, markup: Markup) -> ui.LayoutView:
    """Builds the `LayoutView` for a screen: its notes, then a card with its other text and files, then its buttons.

    The notes and buttons stand outside the card, where a phone has more room for them.
    """
    notes, card, rows = list[ui.Item[Any]](), list[ui.Item[Any]](), list[ui.Item[Any]]()
    texts = iter(_texts(screen, markup))
    for block in screen.blocks:
        match block:
            case Note():
                notes.append(ui.TextDisplay(next(texts)))
            case Heading() | Text() | SmallPrint():
                card.append(ui.TextDisplay(next(texts)))
            case Divider():
                card.append(ui.Separator())
            case File(name):
                card.append(ui.File(f"attachment://{name}"))
            case Row(buttons) if buttons:
                rows.append(ui.ActionRow(*map(_button, buttons)))
    layout = ui.LayoutView()
    for item in (*notes, *([ui.Container(*card, accent_colour=screen.colour)] if card else []), *rows):
        layout.add_item(item)
    layout.stop()  # discord.py does not store a stopped view. Clicks go to cogs/routing.py.
    return layout


def _texts(screen: Screen, markup: Markup) -> list[str]:
    """Returns each of a screen's texts as Discord is to get it. They have numbers for emoji if those would not fit."""
    written = [_markdown(block) for block in screen.blocks if isinstance(block, Note | Heading | Text | SmallPrint)]
    texts = [markup.apply(text) for text in written]
    length = len("".join(texts).encode("utf-16-le")) // 2  # Discord may count an emoji such as 🎲 as two characters.
    return texts if length <= MOST_CHARACTERS else [markup.apply(art.draw(text, {})) for text in written]


def _markdown(block: Note | Heading | Text | SmallPrint) -> str:
    """Returns a block's text with the signs that make it a heading or small print."""
    match block:
        case Banner(text):
            return f"# {CONFETTI}\n# {text}"
        case Heading(text, large):
            return f"{'##' if large else '###'} {text}"
        case SmallPrint(text):
            return "-# " + text.replace("\n", "\n-# ")
        case _:
            return block.text


def _button(button: Button) -> ui.Button[Any]:
    if button.style == "link":
        return ui.Button(label=button.label, emoji=button.emoji, url=button.target)
    style = discord.ButtonStyle[button.style]
    return ui.Button(label=button.label, emoji=button.emoji, custom_id=button.target, style=style)


def new_message(screen: Screen, markup: Markup) -> Arguments:
    """Returns the keyword arguments with which discord.py sends a screen, pinging only those whom the screen lists.

    A screen that has only notes becomes plain content, with no view.
    """
    allowed = discord.AllowedMentions(
        everyone=False,
        users=[discord.Object(user_id) for user_id in screen.pings] or False,
        roles=[discord.Object(screen.pinged_role)] if screen.pinged_role else False,
        replied_user=False,
    )
    notes = [block.text for block in screen.blocks if isinstance(block, Note)]
    if len(notes) == len(screen.blocks):  # Only plain text can be read on a phone's lock screen.
        return {"content": markup.apply(" ".join(notes)), "allowed_mentions": allowed}
    attached = [discord.File(io.BytesIO(file.data), file.name) for file in screen.files]
    return {"view": view(screen, markup), "allowed_mentions": allowed} | ({"files": attached} if attached else {})


def edit(screen: Screen, markup: Markup) -> Arguments:
    """Returns the keyword arguments with which discord.py edits a message to show a screen, pinging nobody.

    They clear the content and embeds, which a board that release 1.0.0 posted has and must lose.
    """
    nobody = discord.AllowedMentions.none()
    return {"content": None, "embeds": [], "view": view(screen, markup), "allowed_mentions": nobody}


def as_json(message: Arguments, *, silent: bool = False, nonce: object = None) -> Json:
    """Turns the arguments from `new_message` or `edit` into the JSON body of a request for our own `Sender`.

    Discord posts only once for each `nonce`.
    """
    body: Json = {key: message[key] for key in ("content", "embeds") if key in message}
    body["allowed_mentions"] = message["allowed_mentions"].to_dict()
    body["flags"] = discord.MessageFlags(components_v2="view" in message, silent=silent).value
    if "view" in message:
        body["components"] = message["view"].to_components()
    if "files" in message:
        body["attachments"] = [file.to_dict(number) for number, file in enumerate(message["files"])]
    return body | ({"nonce": str(nonce), "enforce_nonce": True} if nonce is not None else {})
