"""What the cogs of games share: opening a table, making a move at it, and showing what came of either."""

import logging
from collections.abc import Callable

import discord

from bot.boards import screens, transactions
from bot.clicks import TableAction
from bot.cog import Cog
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import GAMES
from bot.games.view import AnyView, InChannel, InPrivate, LastMove, Location, Phase
from bot.i18n import later
from bot.messaging.context import Context
from bot.messaging.reply import RequestFailed
from bot.screen import Button, Note, Row, Screen, plain
from bot.tables import limits, lobby, moves, opening
from bot.tables.board_state import Snapshot
from bot.tables.mode import Sitting
from bot.tables.opening import Opened, Setup

log = logging.getLogger(__name__)

DM_REFUSED = (400, 403)
DONE = {
    TableAction.JOIN: later("You're in."),
    TableAction.START: later("The game is on."),
    TableAction.CANCEL: later("Cancelled. What was unfinished counts for no one."),
}
PERMISSIONS = {
    # Translators: Permissions are named exactly as Discord names them in your language.
    "view_channel": later("View Channel"),
    "send_messages": later("Send Messages"),
    "send_messages_in_threads": later("Send Messages in Threads"),
}


class GameCog(Cog):
    # Playing

    async def move(self, ctx: Context, word: str) -> None:
        """`word` was typed, or names the button or the command."""
        try:
            snapshot = await self.change(ctx, lambda tx: moves.play(tx, ctx.request, word))
        except Refused as refused:
            if refused.reason is not Reason.UNSEEN or not refused.snapshot:
                raise
            # A quick player can see a board before Discord tells us that it is up.
            await self.bot.boards.wait_for_draws(refused.snapshot.view.id, patience=3)
            snapshot = await self.change(ctx, lambda tx: moves.play(tx, ctx.request, word))
        view, game = snapshot.view, GAMES[snapshot.view.kind]
        move = LastMove(view.seat_of(ctx.request.user_id) or 0, game.words[word])
        log.debug("Table %d: seat %d plays %s", view.id, move.seat, move.action)
        self.count_a_move(view)
        if ctx.is_command and not view.private:
            await ctx.answer(plain(game.receipt(view, move, ctx.say)))

    async def seat(self, ctx: Context, action: TableAction) -> None:
        """For one of a lobby's actions."""
        if ctx.guest:
            raise Refused(Reason.NEEDS_SERVER)
        view = (await self.change(ctx, lambda tx: lobby.act(tx, ctx.request, action))).view
        self._prepare(view)
        if ctx.is_command:
            await ctx.answer(
                plain(screens.farewell_to(view, ctx.say) if action is TableAction.LEAVE else ctx.say(DONE[action]))
            )
        elif ctx.clicked_in_private and action is TableAction.JOIN:  # It was a copy of the lobby.
            await ctx.answer_in_place(plain(ctx.say(DONE[action])))

    async def change(
        self, ctx: Context, use_case: Callable[[Transaction], Snapshot], if_it_goes_on: str = ""
    ) -> Snapshot:
        """Runs a use case and sees to its board. A private board follows its player, and a shared one stays put."""
        boards = self.bot.boards

        def note(snapshot: Snapshot) -> str:
            if snapshot.waiting:
                return screens.way_back(snapshot.waiting, ctx.say)
            return if_it_goes_on if snapshot.view.private and snapshot.view.open and not snapshot.view.put_aside else ""

        if ctx.clicked:
            snapshot = await boards.change_by_click(ctx, use_case, note)
            if snapshot.comes_to_front and ctx.in_dm:  # There, the newest board is the one that words go to.
                await boards.refresh(snapshot.view.id, post_in=ctx.dm_id)
            return snapshot
        snapshot = await self.db.write(use_case)
        if snapshot.view.private:
            await boards.show_anew(ctx, snapshot.view.id, ctx.dm_id, note(snapshot))
        else:
            boards.refresh(snapshot.view.id)
        return snapshot

    def count_a_move(self, view: AnyView) -> None:
        self.bot.moves += 1
        if not view.open:
            log.info("Table %d (%s): %s", view.id, view.kind, view.phase)

    # Opening

    async def open_in_channel(self, ctx: Context, setup: Setup) -> None:
        if await self.can_host(ctx):
            channel_id = ctx.request.channel_id
            await self.show_opened(ctx, await self._open(ctx, setup, InChannel(channel_id), channel_id), setup)

    async def open_in_private(self, ctx: Context, setup: Setup) -> None:
        """Where it was asked for. Outside a DM, only its player sees it."""
        await self.show_opened(ctx, await self._open(ctx, setup, InPrivate(ctx.request.user_id), ctx.dm_id), setup)

    async def open_in_dms(self, ctx: Context, setup: Setup) -> None:
        """If the person's DMs are closed, the game is played on the spot."""
        if not ctx.request.guild_id:
            return await self.open_in_private(ctx, setup)
        what, user = f"open a DM from server {ctx.request.guild_id}", discord.Object(ctx.request.user_id)
        try:
            dm_id: int | None = (await self.bot.sender.call_twice_if_need_be(what, lambda: self.bot.create_dm(user))).id
        except RequestFailed as failure:
            if failure.reply.status not in DM_REFUSED:
                return await ctx.tell("Discord couldn't open our DMs just now. Please try again.")
            dm_id = None
        opened = await self._open(ctx, setup, InPrivate(user.id), dm_id)
        view, note = opened.snapshot.view, _note(ctx, opened, setup)
        if dm_id:
            await self.bot.boards.show_anew(ctx, view.id, dm_id, note)
            shown = await self.db.write(transactions.load, view.id)
            if shown and shown.board_state.channel_id and not shown.board_state.refused_since:
                url = f"https://discord.com/channels/@me/{dm_id}"
                link = Button(ctx.say("Open the game"), url, GAMES[view.kind].emoji, "link")
                return await ctx.answer(
                    Screen([Note(ctx.say("Your game is in [our DMs](<{url}>).", url=url)), Row([link])])
                )
        closed = ctx.say("I can't DM you, so let's play here with the buttons. Only you can see this.")
        await self.bot.boards.show_anew(ctx, view.id, None, f"{closed} {note}".strip())

    async def can_host(self, ctx: Context) -> bool:
        """Whether a shared game can be played where it was asked for. If not, the person is told why."""
        assert ctx.interaction
        if not ctx.request.guild_id:
            raise Refused(Reason.NEEDS_SERVER)
        if not ctx.request.can_write:
            raise Refused(Reason.CANNOT_WRITE)
        if not (channel := ctx.interaction.channel):
            raise Refused(Reason.CHANNEL_UNKNOWN)
        if isinstance(channel, discord.Thread):
            if channel.locked and not ctx.interaction.app_permissions.manage_threads:
                raise Refused(Reason.THREAD_LOCKED)
            if channel.is_private() and not await self._is_in(channel):
                raise Refused(Reason.NOT_IN_THREAD)
        needed = ("view_channel", "send_messages_in_threads" if ctx.request.in_thread else "send_messages")
        if missing := [
            ctx.say(PERMISSIONS[name]) for name in needed if not getattr(ctx.interaction.app_permissions, name)
        ]:
            names = ctx.say.all_of(missing)
            await ctx.tell("To run a game here I need: {names}. Ask an admin, or try another channel.", names=names)
        return not missing

    async def _is_in(self, thread: discord.Thread) -> bool:
        """A private thread sends us its commands even if we are not in it, and its permissions do not show that."""
        try:
            await self.bot.sender.call(
                f"look into private thread {thread.id}", lambda: self.bot.fetch_channel(thread.id)
            )
        except RequestFailed as failure:
            return failure.reply.status != 403
        return True

    async def _open(self, ctx: Context, setup: Setup, location: Location, channel_id: int | None) -> Opened:
        return await self.db.write(opening.open_table, ctx.request, self.bot.defaults, setup, location, channel_id)

    def _prepare(self, view: AnyView) -> None:
        """Whatever slow work the game needs is begun in the lobby, so that it is done by the start."""
        if view.phase is Phase.LOBBY and (preparation := GAMES[view.kind].preparation(view.rules, len(view.players))):
            self.bot.spawn(self.db.slowly(preparation))

    # Showing

    async def show_opened(self, ctx: Context, opened: Opened, setup: Setup | None = None) -> None:
        view = opened.snapshot.view
        if opened.new:
            log.info("Table %d (%s): %s", view.id, view.kind, view.phase)
            self._prepare(view)
            await self._post(ctx, view, _note(ctx, opened, setup))
        elif view.private or any(each.user_id == ctx.request.user_id and not each.removed for each in view.roster):
            await self.show_again(ctx, opened.snapshot, _note(ctx, opened, setup))
        else:
            await self._show_a_copy(ctx, opened.snapshot, screens.channel_held(view, ctx.request.moderator, ctx.say))

    async def show_board(self, ctx: Context, note: str = "") -> None:
        await self.show_again(ctx, await self.db.write(moves.look, ctx.request, resumes=not note), note)

    async def show_again(self, ctx: Context, snapshot: Snapshot, note: str) -> None:
        """Answers with the board of a table that was open already. Within a limit, a channel's moves to the bottom."""
        if snapshot.view.private or await self.db.write(limits.claim_a_post, ctx.request):
            await self._post(ctx, snapshot.view, note)
        else:
            await self._show_a_copy(ctx, snapshot, note)

    async def _post(self, ctx: Context, view: AnyView, note: str) -> None:
        channel_id = view.location.channel_id if isinstance(view.location, InChannel) else ctx.dm_id
        await self.bot.boards.show_anew(ctx, view.id, channel_id, note)

    async def _show_a_copy(self, ctx: Context, snapshot: Snapshot, note: str) -> None:
        url = f"https://discord.com/channels/{ctx.request.guild_id}/{ctx.request.channel_id}"
        if live := snapshot.board_state.live:
            url += f"/{live.message.message_id}"
        await ctx.answer(screens.copy(snapshot.view, ctx.request.user_id, url, ctx.say).under(note))


def _note(ctx: Context, opened: Opened, setup: Setup | None) -> str:
    """What to say above the board of a table that someone has asked for."""
    view, say = opened.snapshot.view, ctx.say
    if opened.snapshot.waiting:
        return screens.way_back(opened.snapshot.waiting, say)
    if opened.new:
        return say(opened.note) if opened.note else ""
    if view.mode.slot:  # To ask for it is the way back to it.
        return ""
    if not setup or not (setup.chosen or setup.computers):
        return (
            ""
            if opened.snapshot.comes_to_front
            else say("This game is still open, so here it is again. Finish it to start another.")
        )
    if view.phase is Phase.LOBBY:
        return say(
            "This lobby is already open, so I didn't use your options. For others, cancel it first with `/dice cancel`."
        )
    if isinstance(view.mode, Sitting) and view.mode.goes_on(view.number):
        return say(
            "You have a hand to finish, so I didn't use your options. Tap Quit to make it your last, then ask again."
        )
    return say("This game is still open, so I didn't use your options. Finish it, then ask again.")
