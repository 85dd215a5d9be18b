"""Giving the application our pictures as emoji of its own. Boards show numbers until it has them all."""

import asyncio
import logging
from contextlib import suppress
from functools import partial
from pathlib import Path

from bot.messaging.layout import Markup
from bot.messaging.rate_limiter import Priority
from bot.messaging.reply import RequestFailed
from bot.messaging.sender import UPLOAD_TIMEOUT, Sender

log = logging.getLogger(__name__)

FOLDER = Path(__file__).parents[1] / "emoji"
FIRST_PAUSE, LONGEST_PAUSE = 5, 300  # Seconds between looks.
MOST = 2000  # That an application may have.


def pictures() -> dict[str, Path]:
    return {file.stem: file for file in sorted(FOLDER.glob("*.png"))}


async def uploaded(sender: Sender) -> dict[str, int]:
    """The application's emoji: their ids, by name."""
    listed = await sender.call("list the bot's emoji", sender.client.fetch_application_emojis, Priority.DEADLINE)
    return {emoji.name: emoji.id for emoji in listed}


async def provide(sender: Sender, markup: Markup, *, upload: bool) -> None:
    """Never ends, since they can be deleted at any time. Only one process may `upload`; the others wait for it."""
    pause = FIRST_PAUSE
    while True:
        with suppress(RequestFailed):
            await _look(sender, markup, upload)
        if markup.emoji_ids:
            pause = FIRST_PAUSE
            await asyncio.sleep(LONGEST_PAUSE)
        else:
            await asyncio.sleep(max(pause, sender.ban_left))
            pause = min(2 * pause, LONGEST_PAUSE if upload else 60)


async def _look(sender: Sender, markup: Markup, upload: bool) -> None:
    """It begins with a fresh list, so an upload whose reply was lost is not repeated."""
    wanted, ids = pictures(), await uploaded(sender)
    if (missing := sorted(wanted.keys() - ids.keys())) and markup.emoji_ids:
        log.warning("Some of the bot's emoji were deleted. Boards show numbers until they are back.")
        markup.emoji_ids = {}
    for name in missing if upload else ():
        create = partial(sender.client.create_application_emoji, name=name, image=wanted[name].read_bytes())
        emoji = await sender.call("upload an emoji, so boards show numbers", create, Priority.TIDYING, UPLOAD_TIMEOUT)
        ids[name] = emoji.id
    if wanted.keys() <= ids.keys():
        markup.emoji_ids = {name: ids[name] for name in wanted}
