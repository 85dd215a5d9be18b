"""Makes simpler forms of any screen, and sends them when Discord refuses the full one."""

import re
from collections.abc import Awaitable, Callable
from typing import TypeVar

from msgspec.structs import replace

from bot.games import art
from bot.i18n import Translator
from bot.messaging.reply import AUTOMOD, Reply, RequestFailed
from bot.screen import Block, File, Heading, Note, Row, Screen, SmallPrint, Text
from bot.tables.view import TableView
from bot.text import NAME_BEGINS, NAME_ENDS

T = TypeVar("T")
_NAME = re.compile(f"{NAME_BEGINS}.*?{NAME_ENDS}")


async def in_some_form(
    screen: Screen,
    say: Translator,
    send: Callable[[Screen], Awaitable[T]],
    nameless: Callable[[Reply], Screen | None] | None = None,
) -> T:
    """Sends a screen with `send`, in simpler forms if Discord refuses it, and returns what `send` returns.

    The second try has no pictures or files, and the third has no names either. If `nameless` is given, it makes the
    screen without names from Discord's refusal, or returns None if that is not worth a try. Raises the last
    `RequestFailed` if no form gets through.
    """
    try:
        return await send(screen)
    except RequestFailed as failure:
        last = failure
    upload_failed = bool(screen.files) and last.reply.status is not None
    pictures_may_be_why = last.reply.refuses_the_content and last.reply.code not in AUTOMOD
    if upload_failed or pictures_may_be_why:
        try:
            return await send(without_pictures(screen, say))
        except RequestFailed as failure:
            last = failure
    if last.reply.refuses_the_content:
        plainest = nameless(last.reply) if nameless else without_names(screen, say)
        if plainest:
            return await send(without_pictures(plainest, say))
    raise last


def without_pictures(screen: Screen, say: Translator) -> Screen:
    """Returns the screen with numbers for our own emoji, no emoji on its buttons, and a note in place of its files."""
    blocks: list[Block] = [
        Row([replace(button, emoji=None) for button in block.buttons]) if isinstance(block, Row) else block
        for block in screen.blocks
        if not isinstance(block, File)
    ]
    if any(isinstance(block, File) for block in screen.blocks):
        blocks.append(Note(say("Discord wouldn't take the file that goes with this.")))
    return _reworded(screen._replace(blocks=blocks), lambda text: art.draw(text, {}))


def without_names(screen: Screen, say: Translator) -> Screen:
    """Returns the screen with each person's name replaced by "Player 1", "Player 2" and so on, as they first appear."""
    numbers: dict[str, int] = {}

    def numbered(name: re.Match[str]) -> str:
        return say("Player {number}", number=numbers.setdefault(name[0], len(numbers) + 1))

    return _reworded(screen, lambda text: _NAME.sub(numbered, text))


def by_seat(view: TableView, say: Translator) -> TableView:
    """Returns a table's view with each player renamed after their seat, as in "Player 2".

    Unlike the numbers of `without_names`, these stay with their players from one board to the next.
    """
    nameless = [
        replace(player, name=say("Player {number}", number=1 + (n if player.match_seat is None else player.match_seat)))
        for n, player in enumerate((*view.players, *view.unseated))
    ]
    return replace(view, players=nameless[: len(view.players)], unseated=nameless[len(view.players) :])


def _reworded(screen: Screen, change: Callable[[str], str]) -> Screen:
    """Returns the screen with `change` applied to the text of each block. Buttons' labels are left alone."""
    blocks = [
        replace(block, text=change(block.text)) if isinstance(block, Note | Heading | Text | SmallPrint) else block
        for block in screen.blocks
    ]
    return screen._replace(blocks=blocks)
