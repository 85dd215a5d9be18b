"""What a word, a button and a command have in common: run one use case, and show what came of it."""

import asyncio
import logging
from collections.abc import Callable

from bot.chat import opening, reports
from bot.chat.call import Call
from bot.chat.client import Dicejack
from bot.clicks import AutoClick, TableAction
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import GAMES
from bot.games.view import AnyView, LastMove
from bot.screen import Screen, plain
from bot.screens import refusals, replies, rules
from bot.tables import lobby, moves
from bot.tables.board_state import Snapshot

log = logging.getLogger(__name__)


async def do(call: Call, bot: Dicejack, word: str) -> None:
    """`word` was typed, or names the button or the command."""
    match word:
        case _ if word in lobby.ACTIONS:
            await seat(call, bot, TableAction(word))
        case TableAction.QUIT:
            await quit_game(call, bot)
        case TableAction.HINT:
            await hint(call, bot)
        case TableAction.AGAIN:
            await opening.play_again(call, bot)
        case TableAction.TRY_AGAIN:
            await _change(call, bot, lambda tx: moves.try_again(tx, call.request))
        case TableAction.SHARE:
            await reports.share(call, bot)
        case TableAction.REVIEW:
            await reports.review(call, bot)
        case TableAction.DETAILS | TableAction.RULES:
            await explain(call, bot, own_place=word == TableAction.DETAILS)
        case _ if any(word in game.words for game in GAMES.values()):
            await move(call, bot, word)
        case _:
            raise Refused(Reason.UNKNOWN_BUTTON)


async def move(call: Call, bot: Dicejack, word: str) -> None:
    try:
        snapshot = await _change(call, bot, lambda tx: moves.play(tx, call.request, word))
    except Refused as refused:
        if refused.reason is not Reason.UNSEEN or not refused.snapshot:
            raise
        async with bot.boards.lanes.turn(refused.snapshot.view.id, patience=3):
            pass  # A quick player can see a board before Discord tells us that it is up.
        snapshot = await _change(call, bot, lambda tx: moves.play(tx, call.request, word))
    view = snapshot.view
    move = LastMove(view.seat_of(call.request.user_id) or 0, GAMES[view.kind].words[word])
    log.debug("Table %d: seat %d plays %s", view.id, move.seat, move.action)
    await _moved(call, bot, view, lambda: replies.receipt(view, move, call.say))


async def quit_game(call: Call, bot: Dicejack) -> None:
    view = (await _change(call, bot, lambda tx: moves.quit_game(tx, call.request), replies.LAST_HAND)).view
    await _moved(call, bot, view, lambda: replies.left(view, call.say))
    if call.clicked and not view.private:
        await call.answer(replies.left(view, call.say))


async def switch_auto(call: Call, bot: Dicejack, click: AutoClick) -> None:
    view = (await _change(call, bot, lambda tx: moves.switch_auto(tx, call.request, click))).view
    bot.moves += 1
    is_on = any(player.auto and player.user_id == call.request.user_id for player in view.players)
    if view.open:
        await call.tell(
            replies.AUTO_OFF if not is_on else replies.AUTO_IN_A_MATCH if view.in_match else replies.AUTO_ON
        )


async def seat(call: Call, bot: Dicejack, action: TableAction) -> None:
    if call.guest:
        raise Refused(Reason.NEEDS_SERVER)
    view = (await _change(call, bot, lambda tx: lobby.act(tx, call.request, action))).view
    opening.prepare(bot, view)
    if call.is_command:
        leaving = action is TableAction.LEAVE
        await call.answer(replies.left(view, call.say) if leaving else plain(call.say(replies.DONE[action])))
    elif call.clicked_in_private:  # It was a copy of the lobby.
        await call.answer_in_place(plain(call.say(replies.DONE[action])))


async def _change(
    call: Call, bot: Dicejack, change: Callable[[Transaction], Snapshot], if_it_goes_on: str = ""
) -> Snapshot:
    """Runs a use case and sees to its board. A private board follows its player, and a shared one stays put."""

    def note(snapshot: Snapshot) -> str:
        if snapshot.waiting:
            return refusals.way_back(snapshot.waiting, call.say)
        goes_on = snapshot.view.private and snapshot.view.open and not snapshot.view.put_aside
        return call.say(if_it_goes_on) if if_it_goes_on and goes_on else ""

    if call.clicked:
        snapshot = await bot.boards.change_by_click(call, change, note)
        if snapshot.comes_to_front and call.in_dm:  # There, the newest board is the one that words go to.
            await bot.boards.tend(snapshot.view.id, post_in=call.dm_id)
        return snapshot
    snapshot = await bot.db.write(change)
    if snapshot.view.private:
        await bot.boards.show_anew(call, snapshot.view.id, call.dm_id, note(snapshot))
    else:
        bot.boards.tend(snapshot.view.id)
    return snapshot


async def _moved(call: Call, bot: Dicejack, view: AnyView, receipt: Callable[[], Screen]) -> None:
    bot.moves += 1
    if not view.open:
        log.info("Table %d (%s): %s", view.id, view.kind, view.phase)
    if call.is_command and not view.private:
        await call.answer(receipt())


async def show_board(call: Call, bot: Dicejack, note: str = "") -> None:
    await opening.present(call, bot, await bot.db.write(moves.look, call.request), note)


async def ask_again(call: Call, bot: Dicejack, typed: str) -> None:
    await show_board(call, bot, replies.invalid(typed, call.say))


async def hint(call: Call, bot: Dicejack) -> None:
    snapshot = await bot.db.write(moves.hint, call.request)
    view, seat = snapshot.view, snapshot.view.seat_of(call.request.user_id) or 0
    await bot.boards.mend(call, snapshot)
    advice = await asyncio.to_thread(GAMES[view.kind].coach.hint, view.state, seat, call.say)
    await call.answer(plain(f"💡 {advice}"))


async def explain(call: Call, bot: Dicejack, *, own_place: bool) -> None:
    snapshot = await bot.db.write(moves.look, call.request)
    await bot.boards.mend(call, snapshot)
    view, say = snapshot.view, call.say
    await call.answer(rules.own_place(view, call.request.user_id, say) if own_place else rules.panel(view, say))
