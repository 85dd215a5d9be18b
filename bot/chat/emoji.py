"""Giving the application our pictures as emoji of its own. Boards show numbers until it has them all."""

import asyncio
import base64
import logging
from pathlib import Path

from bot.chat.allowance import Priority
from bot.chat.render import Markup
from bot.chat.reply import Reply
from bot.chat.wire import Http, Wire

log = logging.getLogger(__name__)

FOLDER = Path(__file__).parents[1] / "emoji"
FIRST_PAUSE, LONGEST_PAUSE = 5, 300  # Seconds between looks.
MOST = 2000  # That an application may have.


def pictures() -> dict[str, Path]:
    return {file.stem: file for file in sorted(FOLDER.glob("*.png"))}


async def provide(wire: Wire, application_id: int, markup: Markup, *, upload: bool) -> None:
    """Never ends, since they can be deleted at any time. Only one process may `upload`; the others wait for it."""
    path, wanted, pause = f"/applications/{application_id}/emojis", pictures(), FIRST_PAUSE
    while True:
        # Each round begins with a fresh list, so an upload whose reply was lost is not repeated.
        reply = await wire.ask(Http("list the bot's emoji", "GET", path), Priority.DEADLINE)
        if reply.ok:
            ids = {emoji["name"]: int(emoji["id"]) for emoji in reply.body["items"]}
            if (missing := sorted(wanted.keys() - ids.keys())) and markup.emoji_ids:
                log.warning("Some of the bot's emoji were deleted. Boards show numbers until they are back.")
                markup.emoji_ids = {}
            for name in missing if upload else ():
                if not (reply := await _upload(wire, path, wanted[name])).ok:
                    break
                ids[name] = int(reply.body["id"])
            markup.emoji_ids = {name: ids[name] for name in wanted} if wanted.keys() <= ids.keys() else {}
        if reply.ok and markup.emoji_ids:
            pause = FIRST_PAUSE
            await asyncio.sleep(LONGEST_PAUSE)
        else:
            await asyncio.sleep(reply.retry_after if reply.status == 429 else pause)
            pause = min(2 * pause, LONGEST_PAUSE if upload else 60)


async def _upload(wire: Wire, path: str, file: Path) -> Reply:
    body = {"name": file.stem, "image": "data:image/png;base64," + base64.b64encode(file.read_bytes()).decode()}
    return await wire.ask(Http("upload an emoji, so boards show numbers", "POST", path, body), Priority.TIDYING)
