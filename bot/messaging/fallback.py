"""The simpler forms of any screen, for when Discord refuses the fine one."""

import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

from msgspec.structs import replace

from bot.games import art
from bot.games.view import AnyView
from bot.i18n import Translator
from bot.messaging.reply import AUTOMOD, Reply, RequestFailed
from bot.screen import Block, File, Heading, Note, Row, Screen, SmallPrint, Text
from bot.text import NAME_BEGINS, NAME_ENDS

T = TypeVar("T")
_NAME = re.compile(f"{NAME_BEGINS}.*?{NAME_ENDS}")


async def in_some_form(
    screen: Screen,
    say: Translator,
    send: Callable[[Screen], Awaitable[T]],
    nameless: Callable[[Reply], Screen | None] | None = None,
) -> T:
    """If Discord refuses a screen, it is sent without its pictures, and then without names.

    `nameless` can give that last form, or None if it is not worth a try.
    """
    try:
        return await send(screen)
    except RequestFailed as failure:
        last = failure
    lost_a_file = screen.files and last.reply.status is not None
    if lost_a_file or (last.reply.refuses_the_content and last.reply.code not in AUTOMOD):
        try:
            return await send(without_pictures(screen, say))
        except RequestFailed as failure:
            last = failure
    if last.reply.refuses_the_content and (
        plainest := nameless(last.reply) if nameless else without_names(screen, say)
    ):
        return await send(without_pictures(plainest, say))
    raise last


def without_pictures(screen: Screen, say: Translator) -> Screen:
    """Nor files, nor emoji that are pictures of our own or on a button."""
    blocks: list[Block] = [
        Row([replace(button, emoji=None) for button in block.buttons]) if isinstance(block, Row) else block
        for block in screen.blocks
        if not isinstance(block, File)
    ]
    if any(isinstance(block, File) for block in screen.blocks):
        blocks.append(Note(say("Discord wouldn't take the file that goes with this.")))
    return _reworded(screen._replace(blocks=blocks), lambda text: art.draw(text, {}))


def without_names(screen: Screen, say: Translator) -> Screen:
    numbers: dict[str, int] = {}

    def numbered(name: re.Match[str]) -> str:
        return say("Player {number}", number=numbers.setdefault(name[0], len(numbers) + 1))

    return _reworded(screen, lambda text: _NAME.sub(numbered, text))


def by_seat(view: AnyView, say: Translator) -> AnyView:
    """A table without names. These numbers stay with their players from one board to the next."""
    nameless = [
        replace(player, name=say("Player {number}", number=1 + (n if player.match_seat is None else player.match_seat)))
        for n, player in enumerate((*view.players, *view.unseated))
    ]
    return replace(view, players=nameless[: len(view.players)], unseated=nameless[len(view.players) :])


def _reworded(screen: Screen, change: Callable[[str], str]) -> Screen:
    blocks = [
        replace(block, text=change(block.text)) if isinstance(block, Note | Heading | Text | SmallPrint) else block
        for block in screen.blocks
    ]
    return screen._replace(blocks=blocks)
