"""A screen as Discord's JSON."""

from bot.core.game import Json
from bot.core.language import ENGLISH, Translator
from bot.core.screen import Button, File, Heading, Note, Picture, Row, Screen, SmallPrint, Text

EPHEMERAL, SILENT = 1 << 6, 1 << 12
STYLES = {"primary": 1, "secondary": 2, "success": 3, "danger": 4, "link": 5}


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
        if len(content) > 2000:
            content = content[:1950] + "…\n" + say("To show the rest I need Embed Links.")
    rows = [block.buttons for block in screen.blocks if isinstance(block, Row) and block.buttons]
    body: Json = {
        "content": content or None,
        "embeds": cards,
        "components": [{"type": 1, "components": list(map(_button, row))} for row in rows],
        "allowed_mentions": {"parse": [], "users": [str(screen.ping)]} if screen.ping else {"parse": []},
    }
    if attached := files(screen):
        body["attachments"] = [_attachment(number, file) for number, file in enumerate(attached)]
    return body


def files(screen: Screen) -> list[File | Picture]:
    return [block for block in screen.blocks if isinstance(block, File | Picture)]


def description(screen: Screen) -> str:
    """Some clients close up an empty line, so the one between paragraphs holds an invisible character."""
    return _joined(screen, Text, "\n\u200b\n")


def _joined(screen: Screen, kind: type[Note | Heading | Text | SmallPrint], between: str) -> str:
    return between.join(block.text for block in screen.blocks if isinstance(block, kind))


def _attachment(number: int, file: File | Picture) -> Json:
    return {"id": str(number), "filename": file.name} | ({"description": file.alt} if isinstance(file, Picture) else {})


def _button(button: Button) -> Json:
    label, target, emoji, style = button
    body = {"type": 2, "style": STYLES[style], "label": label}
    return body | {"url" if style == "link" else "custom_id": target} | ({"emoji": {"name": emoji}} if emoji else {})
