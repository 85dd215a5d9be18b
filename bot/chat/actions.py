"""What a word, a button and a command have in common: run one use case, and show what came of it."""

import asyncio
import logging

import discord

from bot.chat.call import DISCORD_FAULTS, Call, now
from bot.chat.client import Dicejack
from bot.chat.placing import Ephemeral, InPlace, PostIn
from bot.core.clicks import AutoClick, PageClick, TableAction
from bot.core.game import Setup
from bot.core.refusals import Refusal
from bot.core.screen import plain
from bot.core.view import InChannel, InPrivate, Phase
from bot.games import GAMES
from bot.play import lobby, moves, opening, reports, settings, upkeep
from bot.play.board import Snapshot
from bot.play.request import Refused
from bot.screens import leaderboard as leaderboards
from bot.screens import pages, replies
from bot.screens import review as reviews

log = logging.getLogger(__name__)


async def do(call: Call, bot: Dicejack, word: str) -> None:
    """`word` was typed, or names the button or the command."""
    match word:
        case TableAction.JOIN | TableAction.LEAVE | TableAction.ADD_COMPUTER | TableAction.START | TableAction.CANCEL:
            await seat(call, bot, TableAction(word))
        case TableAction.QUIT:
            await quit_game(call, bot)
        case TableAction.HINT:
            await hint(call, bot)
        case TableAction.AGAIN:
            await play_again(call, bot)
        case TableAction.REVIEW:
            await review(call, bot)
        case _ if any(word in game.words for game in GAMES.values()):
            await move(call, bot, word)
        case _:
            raise Refused(Refusal.UNKNOWN_BUTTON)


async def move(call: Call, bot: Dicejack, word: str) -> None:
    try:
        moved = await bot.db.write(moves.play, call.request, word)
    except Refused as refused:
        if refused.reason is not Refusal.UNSEEN or not refused.snapshot:
            raise
        # A quick player can see a board before Discord tells us that it is up.
        await bot.boards.settled(refused.snapshot.view.table_id)
        moved = await bot.db.write(moves.play, call.request, word)
    await _show_move(call, bot, moved)


async def quit_game(call: Call, bot: Dicejack) -> None:
    moved = await bot.db.write(moves.quit_game, call.request)
    view = moved.snapshot.view
    await _show_move(call, bot, moved, note=call.say(replies.LAST_HAND) if view.private and view.open else "")


async def _show_move(call: Call, bot: Dicejack, moved: moves.Moved, note: str = "") -> None:
    snapshot, deed = moved
    bot.moves += 1
    log.debug("Table %d: seat %d plays %s", snapshot.view.table_id, deed.seat, deed.action)
    if snapshot.view.private:
        await bot.boards.show(snapshot, call, InPlace() if call.clicked else call.private_place, note=note)
    elif call.is_command:
        await asyncio.gather(bot.boards.show(snapshot), call.answer(replies.receipt(snapshot.view, deed, call.say)))
    else:
        await bot.boards.show(snapshot, call)


async def switch_auto(call: Call, bot: Dicejack, click: AutoClick) -> None:
    snapshot, is_on = await bot.db.write(moves.switch_auto, call.request, click)
    bot.moves += 1
    await bot.boards.show(snapshot, call)
    if snapshot.view.open:
        await call.tell(replies.AUTO_ON if is_on else replies.AUTO_OFF)


async def seat(call: Call, bot: Dicejack, action: TableAction) -> None:
    if call.guest:
        raise Refused(Refusal.NEEDS_SERVER)
    snapshot = await bot.db.write(lobby.act, call.request, action)
    _prepare_odds(bot, snapshot)
    if not call.is_command:
        await bot.boards.show(snapshot, call)
    elif action is TableAction.LEAVE:
        await asyncio.gather(bot.boards.show(snapshot), call.answer(replies.left(snapshot.view, call.say)))
    else:
        await asyncio.gather(bot.boards.show(snapshot), call.tell(replies.DONE[action]))


async def open_in_channel(call: Call, bot: Dicejack, setup: Setup) -> None:
    if await _can_host(call):
        venue = InChannel(call.request.channel_id)
        opened = await bot.db.write(opening.open_table, call.request, bot.defaults, setup, venue)
        _prepare_odds(bot, opened.snapshot)
        await _present(call, bot, opened.snapshot, _note(call, opened))


async def open_here_in_private(call: Call, bot: Dicejack, setup: Setup) -> None:
    opened = await bot.db.write(opening.open_table, call.request, bot.defaults, setup, InPrivate(call.user.id))
    await _present(call, bot, opened.snapshot, _note(call, opened))


async def open_in_dms(call: Call, bot: Dicejack, setup: Setup) -> None:
    """If the person's DMs are closed, the game is played on the spot."""
    if not call.request.guild_id:
        return await open_here_in_private(call, bot, setup)
    try:
        dm = await bot.create_dm(call.user)
    except DISCORD_FAULTS:
        dm = None
    opened = await bot.db.write(opening.open_table, call.request, bot.defaults, setup, InPrivate(call.user.id))
    view, note = opened.snapshot.view, _note(call, opened)
    if dm and (await bot.boards.show(opened.snapshot, place=PostIn(dm.id), note=note)).channel_id:
        await call.answer(replies.in_your_dms(view, dm.id, call.say))
    elif snapshot := await bot.db.write(upkeep.redraw, view.table_id, now()):
        await bot.boards.show(snapshot, call, Ephemeral(), note=f"{call.say(replies.DMS_CLOSED)} {note}".strip())


async def play_again(call: Call, bot: Dicejack) -> None:
    assert call.request.click
    private = call.in_dm or bool(call.clicked and call.clicked.flags.ephemeral)
    if private or await _can_host(call):
        opened = await bot.db.write(opening.again, call.request, bot.defaults, call.request.click.table_id)
        if opened.new or private:
            await _present(call, bot, opened.snapshot, _note(call, opened))
        else:
            await asyncio.gather(bot.boards.show(opened.snapshot), call.tell(replies.DONE[TableAction.JOIN]))


async def show_board(call: Call, bot: Dicejack, note: str = "") -> None:
    await _present(call, bot, await bot.db.write(moves.look, call.request), note)


async def ask_again(call: Call, bot: Dicejack, typed: str) -> None:
    await show_board(call, bot, replies.invalid(typed, call.say))


async def hint(call: Call, bot: Dicejack) -> None:
    snapshot, seat = await bot.db.write(moves.hint, call.request)
    view = snapshot.view
    if view.private:
        await bot.boards.mend(snapshot, call)
    elif snapshot.behind:
        bot.spawn(bot.boards.refresh(view.table_id))
    advice = await asyncio.to_thread(GAMES[view.kind].presenter.hint, view.state, seat, call.say)
    await call.answer(plain(f"💡 {advice}"))


async def review(call: Call, bot: Dicejack) -> None:
    click = call.request.click
    games = await bot.db.read(reports.last_game, call.user.id, click.table_id if click else None)
    await call.answer(reviews.review(games, call.say, call.can_attach))


async def leaderboard(call: Call, bot: Dicejack, asked: PageClick) -> None:
    if not call.request.guild_id:
        raise Refused(Refusal.NO_LEADERBOARD)
    board = await bot.db.read(reports.leaderboard, call.user.id, call.request.guild_id, asked, now())
    screen = leaderboards.leaderboard(board, call.request.name, call.say)
    await (call.replace(screen) if call.clicked else call.answer(screen, public=True))


async def guide(call: Call, bot: Dicejack) -> None:
    in_force = await bot.db.read(settings.of_server, call.request.guild_id, bot.defaults)
    await call.answer(pages.guide(in_force, bot.config.privacy_url, call.say))


def _note(call: Call, opened: opening.Opened) -> str:
    return "" if opened.new else call.say(replies.ALREADY_OPEN)


async def _present(call: Call, bot: Dicejack, snapshot: Snapshot, note: str) -> None:
    """Answer with a new board."""
    venue = snapshot.view.venue
    place = PostIn(venue.channel_id) if isinstance(venue, InChannel) else call.private_place
    await bot.boards.show(snapshot, call, place, note=note)


def _prepare_odds(bot: Dicejack, snapshot: Snapshot) -> None:
    """A game's odds can take seconds to work out. Better now than in a move, with others waiting behind it."""
    view = snapshot.view
    if view.phase is Phase.LOBBY:
        bot.spawn(asyncio.to_thread(GAMES[view.kind].par, view.rules, len(view.players)))


async def _can_host(call: Call) -> bool:
    assert call.interaction
    if not call.request.guild_id:
        raise Refused(Refusal.NEEDS_SERVER)
    in_thread = isinstance(call.interaction.channel, discord.Thread)
    needed = ("view_channel", "send_messages_in_threads" if in_thread else "send_messages", "embed_links")
    if missing := [name for name in needed if not getattr(call.interaction.app_permissions, name)]:
        await call.answer(replies.missing(missing, call.say))
    return not missing
