"""Giving the application our pictures as emoji of its own. Boards show numbers until it has them all."""

import asyncio
import base64
import logging
from pathlib import Path

from bot.chat.allowance import Priority
from bot.chat.render import Markup
from bot.chat.wire import Http, Reply, Wire

log = logging.getLogger(__name__)

FOLDER = Path(__file__).parents[1] / "emoji"
LONGEST_PAUSE = 900
MOST = 2000  # That an application may have.


def pictures() -> dict[str, Path]:
    return {file.stem: file for file in sorted(FOLDER.glob("*.png"))}


async def provide(wire: Wire, application_id: int, markup: Markup, *, upload: bool) -> None:
    """Goes on until they are all there. Only one process may `upload`; the others wait for it."""
    path, wanted = f"/applications/{application_id}/emojis", pictures()
    pause, warned = 5.0, False
    while True:
        # Each round begins with a fresh list, so an upload whose reply was lost is not repeated.
        reply = await wire.ask(Http("GET", path), Priority.DEADLINE)
        ids = {emoji["name"]: int(emoji["id"]) for emoji in reply.body["items"]} if reply.ok else {}
        if reply.ok and upload:
            for name in sorted(wanted.keys() - ids.keys()):
                if not (reply := await _upload(wire, path, wanted[name])).ok:
                    break
                ids[name] = int(reply.body["id"])
        if wanted.keys() <= ids.keys():
            markup.emoji_ids = {name: ids[name] for name in wanted}
            return
        if not reply.ok and reply.status != 429 and not warned:
            log.warning("The bot's emoji are not ready (%s). Boards show numbers until they are.", reply)
            warned = True
        await asyncio.sleep(reply.retry_after if reply.status == 429 else pause)
        pause = min(2 * pause, LONGEST_PAUSE if upload else 60)


async def _upload(wire: Wire, path: str, file: Path) -> Reply:
    image = "data:image/png;base64," + base64.b64encode(file.read_bytes()).decode()
    return await wire.ask(Http("POST", path, {"name": file.stem, "image": image}), Priority.TIDYING)
