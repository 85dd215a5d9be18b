"""The actions that open a table, and the checks that it can be played where it was asked for."""

import logging

import discord

from bot.chat.boards import ledger
from bot.chat.call import Call
from bot.chat.client import Dicejack
from bot.chat.wire import Http
from bot.clicks import TableAction
from bot.days.modes import Day
from bot.errors import Reason, Refused
from bot.games import GAMES
from bot.games.view import AnyView, InChannel, InPrivate, Location, Phase
from bot.periods import today
from bot.screens import boards, refusals, replies
from bot.tables import limits, opening
from bot.tables.board_state import Snapshot
from bot.tables.opening import Opened, Setup

log = logging.getLogger(__name__)

DM_REFUSED = (400, 403)


async def in_channel(call: Call, bot: Dicejack, setup: Setup) -> None:
    if await _can_host(call, bot):
        channel_id = call.request.channel_id
        await _show(call, bot, await _open(call, bot, setup, InChannel(channel_id), channel_id), setup)


async def here_in_private(call: Call, bot: Dicejack, setup: Setup) -> None:
    await _show(call, bot, await _open(call, bot, setup, InPrivate(call.request.user_id), call.dm_id), setup)


async def in_dms(call: Call, bot: Dicejack, setup: Setup) -> None:
    """If the person's DMs are closed, the game is played on the spot."""
    if not call.request.guild_id:
        return await here_in_private(call, bot, setup)
    recipient = {"recipient_id": str(call.request.user_id)}
    dm = await bot.wire.insist(
        Http(f"open a DM from server {call.request.guild_id}", "POST", "/users/@me/channels", recipient)
    )
    if not dm.ok and dm.status not in DM_REFUSED:
        return await call.tell(replies.DMS_NOT_OPENED)
    dm_id = int(dm.body["id"]) if dm.ok else None
    opened = await _open(call, bot, setup, InPrivate(call.request.user_id), dm_id)
    view, note = opened.snapshot.view, _note(call, opened, setup)
    if dm_id:
        await bot.boards.show_anew(call, view.id, dm_id, note)
        shown = await bot.db.write(ledger.load, view.id)
        if shown and shown.board_state.channel_id and not shown.board_state.refused_since:
            return await call.answer(replies.in_your_dms(view, dm_id, call.say))
    await bot.boards.show_anew(call, view.id, None, f"{call.say(replies.DMS_CLOSED)} {note}".strip())


async def play_again(call: Call, bot: Dicejack) -> None:
    private = call.in_dm or call.clicked_in_private
    if private or await _can_host(call, bot):
        channel_id = call.dm_id if private else call.request.channel_id
        opened = await bot.db.write(opening.again, call.request, bot.defaults, channel_id)
        if opened.joined:
            bot.boards.tend(opened.snapshot.view.id)
            await call.tell(replies.DONE[TableAction.JOIN])
        else:
            await _show(call, bot, opened)


async def present(call: Call, bot: Dicejack, snapshot: Snapshot, note: str) -> None:
    """Answer with the board of a table that was open already. Within a limit, a channel's moves to the bottom."""
    if snapshot.view.private or await bot.db.write(limits.may_post, call.request):
        await _post(call, bot, snapshot.view, note)
    else:
        await _show_a_copy(call, bot, snapshot, note)


async def _post(call: Call, bot: Dicejack, view: AnyView, note: str) -> None:
    channel_id = view.location.channel_id if isinstance(view.location, InChannel) else call.dm_id
    await bot.boards.show_anew(call, view.id, channel_id, note)


async def _show_a_copy(call: Call, bot: Dicejack, snapshot: Snapshot, note: str) -> None:
    url = f"https://discord.com/channels/{call.request.guild_id}/{call.request.channel_id}"
    if live := snapshot.board_state.live:
        url += f"/{live.message.message_id}"
    await call.answer(boards.copy(snapshot.view, call.request.user_id, url, call.say).under(note))


def prepare(bot: Dicejack, view: AnyView) -> None:
    """Whatever slow work the game needs is begun in the lobby, so that it is done by the start."""
    if view.phase is Phase.LOBBY and (preparation := GAMES[view.kind].preparation(view.rules, len(view.players))):
        bot.spawn(bot.db.slowly(preparation))


async def _open(call: Call, bot: Dicejack, setup: Setup, location: Location, channel_id: int | None) -> Opened:
    return await bot.db.write(opening.open_table, call.request, bot.defaults, setup, location, channel_id)


async def _show(call: Call, bot: Dicejack, opened: Opened, setup: Setup | None = None) -> None:
    view = opened.snapshot.view
    if opened.new:
        log.info("Table %d (%s): %s", view.id, view.kind, view.phase)
        prepare(bot, view)
        await _post(call, bot, view, _note(call, opened, setup))
    elif view.private or any(each.user_id == call.request.user_id and not each.removed for each in view.roster):
        await present(call, bot, opened.snapshot, _note(call, opened, setup))
    else:
        await _show_a_copy(call, bot, opened.snapshot, replies.channel_held(view, call.request.moderator, call.say))


def _note(call: Call, opened: Opened, setup: Setup | None) -> str:
    view = opened.snapshot.view
    if opened.snapshot.waiting:
        return refusals.way_back(opened.snapshot.waiting, call.say)
    if opened.new:
        return call.say(setup.note) if setup and setup.note else ""
    if isinstance(view.mode, Day):
        return call.say(replies.YESTERDAYS) if view.mode.date < today(call.request.now) else ""
    if not setup or not (setup.chosen or setup.computers):
        return "" if opened.snapshot.comes_to_front else call.say(replies.ALREADY_OPEN)
    return call.say(replies.LOBBY_IN_THE_WAY if view.phase is Phase.LOBBY else replies.OPTIONS_UNUSED)


async def _can_host(call: Call, bot: Dicejack) -> bool:
    assert call.interaction
    if not call.request.guild_id:
        raise Refused(Reason.NEEDS_SERVER)
    if not call.request.can_write:
        raise Refused(Reason.CANNOT_WRITE)
    if not (channel := call.interaction.channel):
        raise Refused(Reason.CHANNEL_UNKNOWN)
    if isinstance(channel, discord.Thread):
        if channel.locked and not call.interaction.app_permissions.manage_threads:
            raise Refused(Reason.THREAD_LOCKED)
        # A private thread sends us its commands even if we are not in it, and its permissions do not show that.
        look = Http(f"look into private thread {channel.id}", "GET", f"/channels/{channel.id}")
        if channel.is_private() and (await bot.wire.ask(look)).status == 403:
            raise Refused(Reason.NOT_IN_THREAD)
    needed = ("view_channel", "send_messages_in_threads" if call.request.in_thread else "send_messages")
    if missing := [name for name in needed if not getattr(call.interaction.app_permissions, name)]:
        await call.answer(replies.missing(missing, call.say))
    return not missing
