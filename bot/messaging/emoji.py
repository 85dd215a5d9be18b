"""Uploads our pictures as the application's own emoji. Boards show numbers until it has them all."""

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
FIRST_PAUSE, LONGEST_PAUSE = 5, 300  # Seconds between checks of the emoji.
MOST_EMOJI = 2000  # Discord's limit for one application.


def pictures() -> dict[str, Path]:
    """Maps the name of each of our emoji to its picture's file."""
    return {file.stem: file for file in sorted(FOLDER.glob("*.png"))}


async def uploaded(sender: Sender) -> dict[str, int]:
    """Asks Discord for the application's emoji, and returns their ids by name."""
    listed = await sender.call("list the bot's emoji", sender.client.fetch_application_emojis, Priority.DEADLINE)
    return {emoji.name: emoji.id for emoji in listed}


async def keep_uploaded(sender: Sender, markup: Markup, *, upload: bool) -> None:
    """Keeps `markup.emoji_ids` up to date and, if `upload` is set, uploads any of our emoji that are missing.

    It never returns, since an emoji can be deleted at any time. Only one process may upload; the others wait for it.
    """
    pause = FIRST_PAUSE
    while True:
        with suppress(RequestFailed):
            await _sync_once(sender, markup, upload)
        if markup.emoji_ids:
            pause = FIRST_PAUSE
            await asyncio.sleep(LONGEST_PAUSE)
        else:
            await asyncio.sleep(max(pause, sender.ban_left))
            pause = min(2 * pause, LONGEST_PAUSE if upload else 60)


async def _sync_once(sender: Sender, markup: Markup, upload: bool) -> None:
    """Lists the application's emoji, uploads the missing ones if `upload` is set, and updates `markup.emoji_ids`.

    The markup gets the ids of all our emoji, or none. The list is fetched afresh, so an upload whose reply was lost is
    not repeated.
    """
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
