"""Provides the base class of a game's cog: it opens tables, makes moves at them, and shows what came of either."""

import logging
from collections.abc import Callable
from functools import partial

import discord

from bot import text
from bot.boards import screens, transactions
from bot.clicks import TableAction
from bot.cog import Cog
from bot.db.transaction import Transaction
from bot.discord_time import now
from bot.errors import Reason, Refused
from bot.games import GAMES
from bot.games.view import AnyView, InChannel, InPrivate, LastMove, Location, Phase
from bot.i18n import Translator, later
from bot.messaging.context import Context
from bot.messaging.reply import RequestFailed
from bot.periods import end_of_week
from bot.screen import Button, Note, Row, Screen, plain
from bot.tables import limits, lobby, moves, opening
from bot.tables.board_state import Snapshot
from bot.tables.opening import Opened, Setup
from bot.tables.refusals import RefusedAtTable

log = logging.getLogger(__name__)

DM_REFUSED = (400, 403)  # The HTTP statuses by which Discord says that a person's DMs are closed to us.
WAIT_FOR_A_DRAW = 3  # Seconds for which a move that seems to be unseen waits for its board's draw to be confirmed.
PERMISSIONS = {
    # Translators: Permissions are named exactly as Discord names them in your language.
    "view_channel": later("View Channel"),
    "send_messages": later("Send Messages"),
    "send_messages_in_threads": later("Send Messages in Threads"),
}


class GameCog(Cog):
    """Adds to `Cog` the methods that a game's commands need. Each answers the person, or raises `Refused`."""

    # Playing

    async def move(self, ctx: Context, word: str) -> None:
        """Makes a person's move and shows its board. `word` was typed, or is the name of the button or the command."""
        play = partial(moves.play, request=ctx.request, word=word)
        try:
            snapshot = await self.change_table(ctx, play)
        except RefusedAtTable as refused:
            if refused.reason is not Reason.UNSEEN:
                raise
            # A quick player can see a board before Discord has told us that it is up, so the move gets a second try.
            await self.bot.boards.wait_for_draws(refused.snapshot.view.id, WAIT_FOR_A_DRAW)
            snapshot = await self.change_table(ctx, play)
        view, game = snapshot.view, GAMES[snapshot.view.kind]
        move = LastMove(view.seat_of(ctx.request.user_id) or 0, game.words[word])
        log.debug("Table %d: seat %d plays %s", view.id, move.seat, move.action)
        self.count_a_move(view)
        if ctx.is_command and not view.private:
            await ctx.answer(plain(game.receipt(view, move, ctx.say)))

    async def act_in_lobby(self, ctx: Context, action: TableAction) -> None:
        """Does one of `lobby.ACTIONS`, such as Join or Start, and shows the board.

        A command also gets a private reply.
        """
        self.must_be_in_a_server(ctx)
        view = (await self.change_table(ctx, lambda tx: lobby.act(tx, ctx.request, action))).view
        self._begin_slow_work(view)
        if ctx.is_command:
            await ctx.answer(plain(_receipt(view, action, ctx)))
        elif ctx.clicked_in_private and action is TableAction.JOIN:  # The button was on a private copy of the board.
            await ctx.answer_in_place(plain(screens.welcome_to(view, ctx.say)))

    async def change_table(
        self, ctx: Context, use_case: Callable[[Transaction], Snapshot], note_if_open: str = ""
    ) -> Snapshot:
        """Runs a use case that changes a table, has its board brought up to date, and returns its snapshot.

        A click is answered by editing its board. After a word or a command, a private board is posted anew and a shared
        one is edited where it is. `note_if_open` is a note for a private board whose game is still in play.
        """
        boards = self.bot.boards
        note_for = partial(_note_after_a_change, note_if_open=note_if_open)
        if ctx.clicked:
            return await boards.change_by_click(ctx, use_case, note_for)
        snapshot = await self.db.write(use_case)
        if snapshot.view.private:
            await boards.show_anew(ctx, snapshot.view.id, ctx.dm_id, note_for(snapshot))
        else:
            boards.refresh(snapshot.view.id)
        return snapshot

    def count_a_move(self, view: AnyView) -> None:
        """Adds a move to the bot's metrics, and logs the table if that move has closed it."""
        self.bot.moves += 1
        if not view.open:
            log.info("Table %d (%s): %s", view.id, view.kind, view.phase)

    # Opening

    async def open_in_channel(self, ctx: Context, setup: Setup) -> None:
        """Opens a lobby in this channel and posts its board, or shows the table that is there already."""
        if await self.check_the_channel(ctx):
            channel_id = ctx.request.channel_id
            await self.show_opened(ctx, await self._open(ctx, setup, InChannel(channel_id), channel_id), setup)

    async def open_in_private(self, ctx: Context, setup: Setup) -> None:
        """Opens a private table, and shows its board where it was asked for.

        Outside a DM, only its player sees that.
        """
        await self.show_opened(ctx, await self._open(ctx, setup, InPrivate(ctx.request.user_id), ctx.dm_id), setup)

    async def open_in_dms(self, ctx: Context, setup: Setup) -> None:
        """Opens a private table with its board in the person's DMs. If those are closed, it is played on the spot."""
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
        view, note = opened.snapshot.view, _note_on_opening(opened, setup, ctx.say)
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

    def must_be_in_a_server(self, ctx: Context) -> None:
        """Raises `Refused` unless a request comes from a server that has added the bot."""
        if not ctx.request.guild_id:
            has_admins = ctx.interaction is not None and ctx.interaction.guild_id is not None
            raise Refused(Reason.NEEDS_SERVER if has_admins else Reason.NOT_A_SERVER)

    async def check_the_channel(self, ctx: Context) -> bool:
        """Returns True if a shared game can be played where it was asked for.

        If the bot lacks permissions there, it tells the person which and returns False. Other causes raise `Refused`.
        """
        channel, ours = self._channel_and_our_permissions(ctx)
        self.must_be_in_a_server(ctx)
        if not ctx.request.can_write:
            raise Refused(Reason.CANNOT_WRITE)
        if not channel:
            raise Refused(Reason.CHANNEL_UNKNOWN)
        if isinstance(channel, discord.Thread):
            if channel.locked and not ours.manage_threads:
                raise Refused(Reason.THREAD_LOCKED)
            if channel.is_private() and not await self._is_in(channel):
                raise Refused(Reason.NOT_IN_THREAD)
        needed = ("view_channel", "send_messages_in_threads" if ctx.request.in_thread else "send_messages")
        missing = [ctx.say(PERMISSIONS[name]) for name in needed if not getattr(ours, name)]
        if missing:
            names = ctx.say.all_of(missing)
            await ctx.tell("To run a game here I need: {names}. Ask an admin, or try another channel.", names=names)
        return not missing

    def _channel_and_our_permissions(self, ctx: Context) -> tuple[object, discord.Permissions]:
        """Returns the channel of a request, or None if Discord has not described it, and what the bot may do there."""
        if ctx.interaction:
            return ctx.interaction.channel, ctx.interaction.app_permissions
        channel = self.bot.get_channel(ctx.request.channel_id)
        if isinstance(channel, discord.abc.GuildChannel | discord.Thread):
            return channel, channel.permissions_for(channel.guild.me)
        return None, discord.Permissions.none()

    async def _is_in(self, thread: discord.Thread) -> bool:
        """Asks Discord whether the bot is in a private thread. Its commands reach us either way, with no sign of it."""
        try:
            await self.bot.sender.call(
                f"look into private thread {thread.id}", lambda: self.bot.fetch_channel(thread.id)
            )
        except RequestFailed as failure:
            return failure.reply.status != 403
        return True

    async def _open(self, ctx: Context, setup: Setup, location: Location, channel_id: int | None) -> Opened:
        """Runs `opening.open_table` in a transaction. It shows nothing."""
        return await self.db.write(opening.open_table, ctx.request, self.bot.defaults, setup, location, channel_id)

    def _begin_slow_work(self, view: AnyView) -> None:
        """Starts in the background any slow work that a lobby's game needs, so that it is done by the start."""
        if view.phase is not Phase.LOBBY:
            return
        if preparation := GAMES[view.kind].preparation(view.rules, len(view.players)):
            self.bot.spawn(self.db.slowly(preparation))

    # Showing

    async def show_opened(self, ctx: Context, opened: Opened, setup: Setup | None = None) -> None:
        """Answers with the board of a table that was asked for. If it is other people's, they get a private copy."""
        view = opened.snapshot.view
        has_a_seat = any(each.user_id == ctx.request.user_id and not each.removed for each in view.roster)
        if opened.new:
            log.info("Table %d (%s): %s", view.id, view.kind, view.phase)
            self._begin_slow_work(view)
            await self._post_board(ctx, view, _note_on_opening(opened, setup, ctx.say))
        elif view.private or has_a_seat:
            await self.show_again(ctx, opened.snapshot, _note_on_opening(opened, setup, ctx.say))
        else:
            await self._show_a_copy(ctx, opened.snapshot, screens.channel_held(view, ctx.request.moderator, ctx.say))

    async def show_board(self, ctx: Context, note: str = "") -> None:
        """Answers with the board of the person's table, under any note.

        With no note, one put aside is taken up again.
        """
        await self.show_again(ctx, await self.db.write(moves.visit, ctx.request, resumes=not note), note)

    async def show_again(self, ctx: Context, snapshot: Snapshot, note: str) -> None:
        """Posts a table's board anew. Someone who has moved a channel's too often gets a private copy instead."""
        if snapshot.view.private or await self.db.write(limits.claim_a_post, ctx.request):
            await self._post_board(ctx, snapshot.view, note)
        else:
            await self._show_a_copy(ctx, snapshot, note)

    async def _post_board(self, ctx: Context, view: AnyView, note: str) -> None:
        """Posts a table's board as a new message: in its channel, in this DM, or else as an ephemeral answer."""
        channel_id = view.location.channel_id if isinstance(view.location, InChannel) else ctx.dm_id
        await self.bot.boards.show_anew(ctx, view.id, channel_id, note)

    async def _show_a_copy(self, ctx: Context, snapshot: Snapshot, note: str) -> None:
        """Answers privately with a copy of a channel's board, and a link to the real one."""
        url = f"https://discord.com/channels/{ctx.request.guild_id}/{ctx.request.channel_id}"
        if live := snapshot.board_state.live:
            url += f"/{live.message.message_id}"
        await ctx.answer(screens.copy(snapshot.view, ctx.request.user_id, url, ctx.say).with_note(note))


def _receipt(view: AnyView, action: TableAction, ctx: Context) -> str:
    """Returns the private answer to `/dice join`, `/dice leave`, `/dice start` or `/dice cancel`."""
    match action:
        case TableAction.JOIN:
            return screens.welcome_to(view, ctx.say)
        case TableAction.LEAVE:
            return screens.farewell_to(view, ctx.request.user_id, ctx.say)
        case TableAction.START:
            return ctx.say("The game is on.")
        case _:
            return ctx.say("Cancelled. What was unfinished counts for no one.")


def _note_after_a_change(snapshot: Snapshot, note_if_open: str) -> str:
    """Returns the line to go above a board that has just changed: `note_if_open` if it is a private game's in play."""
    view = snapshot.view
    return note_if_open if view.private and view.open and not view.put_aside else ""


def _note_on_opening(opened: Opened, setup: Setup | None, say: Translator) -> str:
    """Returns what to say above the board of a table that someone has asked for, such as that it was open already."""
    view = opened.snapshot.view
    if opened.new:
        return say(opened.note, week_ends=text.day_and_time(end_of_week(now()))) if opened.note else ""
    if view.mode.slot:
        return ""  # Asking for such a game is the usual way back to it.

    gave_options = setup is not None and bool(setup.chosen or setup.computers)
    if gave_options and view.phase is Phase.LOBBY:
        return say(
            "This lobby is already open, so I didn't use your options. For others, cancel it first with `/dice cancel`."
        )
    if gave_options:
        return view.mode.why_options_went_unused(view, say)
    return say("This game is still open, so here it is again. Finish it to start another.")
