"""Provides the buttons, words and commands that work at any table: its moves, its lobby, Quit, Hint and the rest."""

import asyncio
from functools import partial

from discord import Interaction, app_commands

from bot.boards import screens
from bot.clicks import Click, TableAction
from bot.client import Dicejack
from bot.cog import ask_to_confirm, button, word
from bot.errors import Reason, Refused
from bot.game_cog import GameCog
from bot.games import FEATURED_GAME, GAMES, listed
from bot.messaging.context import Context
from bot.screen import Note, Row, Screen, plain
from bot.tables import focus, limits, lobby, moves, opening, sharing


class Play(GameCog):
    @button(*listed.moves())
    async def move_by_click(self, ctx: Context, click: Click) -> None:
        """Makes the move that a button stands for, in whichever game its table has."""
        await self.move(ctx, click.action)

    @word(*listed.moves_in_private(), in_channels=False)
    @word(*listed.moves_in_channels(), in_dms=False)
    async def move_by_word(self, ctx: Context, typed: str) -> None:
        """Makes the move that was typed, in this channel's game or the person's private one."""
        await self.move(ctx, typed)

    @app_commands.command(description="Leave your game")
    async def quit(self, interaction: Interaction) -> None:
        await self.quit_game(Context.of(interaction))

    @button(TableAction.QUIT)
    async def quit_or_leave(self, ctx: Context, click: Click) -> None:
        """Quits a private game at once.

        In a channel it asks first, since the button is beside others and costs the game.
        """
        if ctx.clicked_in_private:
            return await self.quit_game(ctx)
        view = (await self.db.write(moves.ask_to_leave, ctx.request)).view
        if any(player.user_id == ctx.request.user_id for player in view.latecomers):
            return await self.act_in_lobby(ctx, TableAction.LEAVE)  # They have nothing to lose yet.
        warning = ctx.say("Leave this game? That counts as a loss.")
        if view.in_match:
            warning = ctx.say("Leave this match? You lose the game in hand, and can't come back or win the match.")
        await ask_to_confirm(ctx, warning, click._replace(action="quit-confirmed"))

    @button("quit-confirmed")
    async def confirm_leaving(self, ctx: Context, click: Click) -> None:
        """Takes the person out of the shared table that the click names, and says what that has cost them."""
        view = (await self.db.write(moves.quit_game, ctx.request._replace(via=click))).view
        self.count_a_move(view)
        self.bot.boards.refresh(view.id)
        await ctx.answer_in_place(
            Screen(
                [Note(screens.farewell_to(view, ctx.request.user_id, ctx.say)), Row(listed.featured_button(ctx.say))]
            )
        )

    @word(TableAction.QUIT, in_channels=False)
    async def quit_game(self, ctx: Context, _: object = None) -> None:
        """Takes the person out of their game, or has it end after this hand or be put aside, and shows its board."""
        last_hand = ctx.say("This is now your last hand.")
        view = (await self.change_table(ctx, lambda tx: moves.quit_game(tx, ctx.request), last_hand)).view
        self.count_a_move(view)
        if ctx.interaction and not view.private:
            await ctx.answer(plain(screens.farewell_to(view, ctx.request.user_id, ctx.say)))

    @app_commands.command(description="Show your game")
    async def board(self, interaction: Interaction) -> None:
        await self.show_board(Context.of(interaction))

    @app_commands.command(description="See the odds")
    async def hint(self, interaction: Interaction) -> None:
        await self.give_hint(Context.of(interaction))

    @button(TableAction.HINT)
    @word(TableAction.HINT, in_channels=False)
    async def give_hint(self, ctx: Context, _: object = None) -> None:
        """Shows the coach's advice on a private game's board, or answers privately with it in a channel's game."""
        ask = partial(moves.hint, request=ctx.request)
        if ctx.clicked_in_private:
            await self.change_table(ctx, ask)
            return
        snapshot = await self.db.write(ask)
        view, seat = snapshot.view, snapshot.view.seat_of(ctx.request.user_id) or 0
        if view.private:
            return await self.show_again(ctx, snapshot, "")
        await self.bot.boards.redraw_if_stale(ctx, snapshot)
        advice = await asyncio.to_thread(GAMES[view.kind].coach.hint, view.state, seat, ctx.say)
        await ctx.answer(plain(f"💡 {advice}"))

    @button(*lobby.ACTIONS)
    async def lobby_button(self, ctx: Context, click: Click) -> None:
        await self.act_in_lobby(ctx, TableAction(click.action))

    @word(*lobby.TYPED_ACTIONS, in_dms=False)
    async def lobby_word(self, ctx: Context, typed: str) -> None:
        await self.act_in_lobby(ctx, TableAction(typed))

    @button(TableAction.AUTO)
    async def switch_auto(self, ctx: Context, _: Click) -> None:
        """Turns Auto on or off for the person who clicked, and tells them privately what it now does.

        That is the click's one response, so the board is drawn through its channel.
        """
        view = (await self.db.write(moves.switch_auto, ctx.request)).view
        self.count_a_move(view)
        self.bot.boards.refresh(view.id)
        if not view.open:
            return
        if not any(player.auto and player.user_id == ctx.request.user_id for player in view.players):
            await ctx.tell("Auto is off.")
        elif view.in_match:
            await ctx.tell("Auto is on: I make the move that Hint would give you. Tap Auto again to stop.")
        else:
            await ctx.tell("Auto is on: I roll for you while you can't bust or are behind, and otherwise stand.")

    @button(TableAction.RESUME)
    async def resume(self, ctx: Context, _: Click) -> None:
        """Takes up again the private game that was put aside, and shows its board."""
        await self.change_table(ctx, lambda tx: moves.visit(tx, ctx.request, resumes=True))

    @button(screens.BACK)
    async def go_back(self, ctx: Context, click: Click) -> None:
        """Posts anew the board of the private table that the click names, and takes it up if it was put aside."""
        ctx.request = ctx.request._replace(via=click)
        await self.show_board(ctx)

    @button(screens.CODE)
    async def show_code(self, ctx: Context, click: Click) -> None:
        """Answers the Proof button under a table's rules with the code that will prove its draws."""
        ctx.request = ctx.request._replace(via=click)
        await ctx.answer(screens.code_panel((await self.db.write(moves.visit, ctx.request)).view, ctx.say))

    @button(TableAction.RULES)
    @word(TableAction.RULES, in_channels=False)
    async def rules(self, ctx: Context, _: object) -> None:
        """Answers privately with the rules of the person's table, and redraws its board if that is stale."""
        snapshot = await self.db.write(moves.visit, ctx.request)
        await self.bot.boards.redraw_if_stale(ctx, snapshot)
        await ctx.answer(screens.rules_panel(snapshot.view, ctx.say))

    @button(TableAction.DETAILS)
    async def own_place(self, ctx: Context, _: Click) -> None:
        """Answers privately with where the person stands at a table, and redraws its board if that is stale."""
        snapshot = await self.db.write(moves.visit, ctx.request)
        await self.bot.boards.redraw_if_stale(ctx, snapshot)
        await ctx.answer(screens.own_place(snapshot.view, ctx.request.user_id, ctx.say))

    @button(TableAction.TRY_AGAIN)
    async def try_again(self, ctx: Context, _: Click) -> None:
        """Begins the next try at a private table that is between tries."""
        await self.change_table(ctx, lambda tx: moves.try_again(tx, ctx.request))

    @button(TableAction.AGAIN)
    @word(TableAction.AGAIN, in_channels=False)
    async def play_again(self, ctx: Context, _: object) -> None:
        """Opens another table like the last and shows it, or seats the person at one that was opened first."""
        private = ctx.in_dm or ctx.clicked_in_private
        if not private and not await self.check_the_channel(ctx):
            return
        channel_id = ctx.dm_id if private else ctx.request.channel_id
        opened = await self.db.write(opening.again, ctx.request, self.bot.defaults, channel_id)
        if opened.joined:
            self.bot.boards.refresh(opened.snapshot.view.id)
            await ctx.answer(plain(screens.welcome_to(opened.snapshot.view, ctx.say)))
        else:
            await self.show_opened(ctx, opened)

    @word("practice", in_channels=False)
    async def practise(self, ctx: Context, _: str) -> None:
        """Taps the Practice button of the game that the person last touched, or else that of the featured game."""
        touched = await self.db.read(focus.table_of, ctx.request.user_id)
        practice = (touched and touched.game.practice_button) or FEATURED_GAME.practice_button
        if not practice:
            raise Refused(Reason.NO_GAME)
        await self.bot.handlers.of_button(practice.target)(ctx, Click(practice.target))

    @button(TableAction.SHARE)
    @word(TableAction.SHARE, in_channels=False)
    async def share(self, ctx: Context, _: object) -> None:
        """Posts a finished result in this channel.

        In a DM, or past a limit, it gives the person the text to copy instead.
        """
        view = await self.db.write(sharing.share, ctx.request)
        if ctx.in_dm:
            await ctx.answer(sharing.to_copy(view, ctx.say))
        elif await self.db.write(limits.claim_a_share, ctx.request, view.id):
            say = await self.channels_translator(ctx)
            await ctx.answer(sharing.to_post(view, ctx.request.name, say, ctx.request.guild_id), public=True)
        else:
            note = ctx.say("I post each result once in a channel. Here it is to copy:")
            await ctx.answer(sharing.to_copy(view, ctx.say).with_note(note + "\n"))

    @button("keep")
    async def keep(self, ctx: Context, _: Click) -> None:
        """Handles the Cancel that stands beside any Confirm, by saying that nothing has changed."""
        await ctx.answer_in_place(plain(ctx.say("Cancelled. Nothing has changed.")))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Play(bot))
