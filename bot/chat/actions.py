"""What a word, a button and a command have in common: run one use case, and show what came of it."""

import asyncio
import logging
from typing import Any

import discord

from bot.chat.call import DISCORD_FAULTS, Call, now
from bot.chat.client import Dicejack
from bot.games import dice_odds
from bot.games.blackjack import ROUNDS
from bot.games.dice import DEFAULT_GOAL
from bot.play import lobby, moves, opening, reports, settings
from bot.play.request import Refused
from bot.play.table import Kind, Table
from bot.play.view import View
from bot.screens import dice, hints, pages, replies, stats
from bot.screens import review as reviews
from bot.screens.screen import Screen

log = logging.getLogger(__name__)


async def move(call: Call, bot: Dicejack, action: str) -> None:
    typed = not call.interaction
    try:
        moved = await bot.db.write(moves.act, call.request, action, typed)
    except Refused as refused:
        if refused.reason != "unseen" or not refused.view:
            raise
        # A quick player can see a board before Discord tells us that it is up.
        await bot.boards.settled(refused.view.table.id)
        moved = await bot.db.write(moves.act, call.request, action, typed)
    bot.moves += 1
    table = moved.view.table
    log.debug("Table %d: seat %d plays %s", table.id, moved.seat, moved.action)
    if table.private:
        note = replies.LAST_HAND if action == "quit" and table.open else ""
        await bot.boards.show(moved.view, call, anew=None if call.clicked else call.private_place, note=note)
    elif typed or call.clicked:
        await bot.boards.show(moved.view, call)
        if action == "auto" and table.open:
            await call.say(dice.your_move(moved))
    else:
        await asyncio.gather(bot.boards.show(moved.view), call.say(dice.your_move(moved)))


async def seat(call: Call, bot: Dicejack, action: str) -> None:
    """Join, leave, add a computer, start or cancel."""
    if call.guest:
        raise Refused("needs server")
    view = await bot.db.write(lobby.act, call.request, action)
    _prepare_odds(bot, view.table)
    if call.interaction and not call.clicked:
        await asyncio.gather(bot.boards.show(view), call.say(replies.DONE.get(action) or dice.left(view.table)))
    else:
        await bot.boards.show(view, call)


async def open_competition(call: Call, /, bot: Dicejack, **options: Any) -> None:
    if await _can_host(call):
        opened = await bot.db.write(opening.competition, call.request, bot.defaults, **options)
        _prepare_odds(bot, opened.view.table)
        await _present(call, bot, opened.view, _note(opened))


async def open_private(call: Call, bot: Dicejack, kind: Kind, rounds: int = 1, goal: int | None = None) -> None:
    if rounds not in ROUNDS:
        raise Refused("rounds")
    place, to_dm = call.private_place, kind == "blackjack" and bool(call.request.guild_id)
    if to_dm:
        try:
            place = (await bot.create_dm(call.user)).id
        except DISCORD_FAULTS:
            place = 0
    opened = await bot.db.write(opening.private, call.request, bot.defaults, kind, place, rounds, goal=goal)
    if not to_dm:
        await _present(call, bot, opened.view, _note(opened))
    elif place and (await bot.boards.show(opened.view, anew=place, note=_note(opened))).channel_id:
        await call.say(replies.in_your_dms(place))
    else:
        view = await bot.db.write(moves.look, call.request._replace(table_id=opened.view.table.id))
        await bot.boards.show(view, call, anew=0, note=f"{replies.DMS_CLOSED} {_note(opened)}".strip())


async def play_again(call: Call, bot: Dicejack) -> None:
    private = call.in_dm or bool(call.clicked and call.clicked.flags.ephemeral)
    if private or await _can_host(call):
        opened = await bot.db.write(opening.again, call.request, bot.defaults, call.private_place)
        if opened.new or private:
            await _present(call, bot, opened.view, _note(opened))
        else:
            await asyncio.gather(bot.boards.show(opened.view), call.say(replies.DONE["join"]))


async def show_board(call: Call, bot: Dicejack, note: str = "") -> None:
    await _present(call, bot, await bot.db.write(moves.look, call.request), note)


async def hint(call: Call, bot: Dicejack) -> None:
    view, seat, *_ = await bot.db.write(moves.hint, call.request)
    assert view.table.game
    if view.table.private:
        await bot.boards.mend(view, call)
    elif view.table.behind:
        bot.spawn(bot.boards.refresh(view.table.id))
    await call.say(Screen(f"💡 {await asyncio.to_thread(hints.hint, view.table.game, seat)}"))


async def review(call: Call, bot: Dicejack) -> None:
    games = await bot.db.read(reports.last_game, call.user.id, call.request.table_id)
    await call.say(reviews.review(games, call.can_attach))


async def leaderboard(call: Call, bot: Dicejack, kind: str, period: str, page: int = 0) -> None:
    if not call.request.guild_id:
        raise Refused("no leaderboard")
    board = await bot.db.read(reports.leaderboard, call.user.id, call.request.guild_id, kind, period, page, now())
    screen = stats.leaderboard(board, call.request.name)
    await (call.replace(screen) if call.clicked else call.say(screen, public=True))


async def guide(call: Call, bot: Dicejack) -> None:
    house = await bot.db.read(settings.of_server, call.request.guild_id, bot.defaults)
    await call.say(pages.guide(house, bot.config.privacy_url))


def _note(opened: opening.Opened) -> str:
    return "" if opened.new else replies.ALREADY_OPEN


async def _present(call: Call, bot: Dicejack, view: View, note: str) -> None:
    """Answer with a new board."""
    await bot.boards.show(view, call, anew=call.private_place if view.table.private else view.table.place, note=note)


def _prepare_odds(bot: Dicejack, table: Table) -> None:
    """Three seats and a high goal take seconds to solve. Better now than in a move, with others waiting behind it."""
    if table.phase == "lobby" and len(table.players) == dice_odds.MOST_SOLVED and table.house.goal > DEFAULT_GOAL:
        bot.spawn(asyncio.to_thread(dice_odds.before_the_start, len(table.players), table.house.goal))


async def _can_host(call: Call) -> bool:
    assert call.interaction
    if not call.request.guild_id:
        raise Refused("needs server")
    in_thread = isinstance(call.interaction.channel, discord.Thread)
    allowed = call.interaction.app_permissions
    needed = {
        "View Channel": allowed.view_channel,
        "Send Messages in Threads" if in_thread else "Send Messages": (
            allowed.send_messages_in_threads if in_thread else allowed.send_messages
        ),
        "Embed Links": allowed.embed_links,
    }
    if missing := [name for name, granted in needed.items() if not granted]:
        await call.say(replies.missing(missing))
    return not missing
