"""Where clicks and typed words come in, and all that can be done at any table."""

import asyncio
from contextlib import suppress
from functools import partial

import discord
from discord import Interaction, app_commands
from discord.ext import commands

from bot import clicks
from bot.boards import screens
from bot.boards.sender import table_on
from bot.clicks import Click, TableAction
from bot.client import Dicejack
from bot.cog import ask_to_confirm, button, word
from bot.days import sharing
from bot.db.connection import StorageError
from bot.errors import Reason, Refused
from bot.game_cog import DONE, GameCog
from bot.games import GAMES, buttons
from bot.i18n import later
from bot.messaging import words
from bot.messaging.context import Context, server_of
from bot.screen import Note, Row, Screen, plain
from bot.tables import limits, lobby, moves, opening, queries


class Play(GameCog):
    # Clicks. A button's id says all there is to know, so buttons outlive restarts.

    @commands.Cog.listener()
    async def on_interaction(self, interaction: Interaction) -> None:
        custom_id = interaction.custom_id or ""
        if interaction.type is discord.InteractionType.component and custom_id.startswith(clicks.PREFIX):
            await self.bot.dispatcher.run(interaction, partial(self.route_click, click=clicks.parse(custom_id)))

    async def route_click(self, ctx: Context, click: Click | None) -> None:
        if not click:
            raise Refused(Reason.UNKNOWN_BUTTON)
        if click.is_on_a_board:
            ctx.request = ctx.request._replace(via=click)
        if handler := self.bot.buttons.get(click.action) or self.bot.buttons.get(click.action.partition("-")[0]):
            await handler(ctx, click)
        elif any(click.action in game.words for game in GAMES.values()):
            await self.move(ctx, click.action)
        else:
            raise Refused(Reason.UNKNOWN_BUTTON)

    # Typed words

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        bot = self.bot
        if not message.flags.ephemeral:
            bot.boards.channels.saw(message.channel.id, message.id)
        if message.author == bot.user:
            return await self._look_for_a_second_copy(message)
        if message.author.bot or message.is_system() or not bot.user:
            return
        own_roles = [role.id for role in message.role_mentions if role.tags and role.tags.bot_id == bot.user.id]
        text, in_dm = words.without_mention(message.content, bot.user.id, own_roles), not server_of(message)
        pointer = None if in_dm else self._pointer(message, text, own_roles)
        if meaning := words.parse(text, in_dm=in_dm):
            languages = None if in_dm else words.languages_of(text)
            await bot.dispatcher.run(message, lambda ctx: self.route_word(ctx, meaning, languages, pointer))
        elif not (pointer or in_dm) or (await bot.get_context(message)).valid:
            pass  # It is chat, or another cog's command.
        elif pointer:
            await bot.dispatcher.run(message, lambda ctx: self._point(ctx, pointer))
        else:
            await bot.dispatcher.run(message, lambda ctx: self.show_board(ctx, screens.invalid(text, ctx.say)))

    async def _look_for_a_second_copy(self, ours: discord.Message) -> None:
        """Warns when a board is posted in the bot's name for a table that its database does not have."""
        is_an_answer = not server_of(ours) or ours.interaction_metadata  # The boards of `doctor --channel` are not.
        table_id = table_on(ours) if is_an_answer else None
        if not table_id or self.bot.boards.is_refreshing(table_id):
            return
        with suppress(StorageError):  # The clock logs it.
            if not await self.db.read(queries.by_id, table_id):
                self.bot.sender.failures.note_a_second_copy("it posted a game that this database does not have")

    async def route_word(
        self, ctx: Context, meaning: str, languages: frozenset[str] | None = None, pointer: str | None = None
    ) -> None:
        """A word that no cog has a handler for is a move."""
        ctx.request = ctx.request._replace(word_of=languages)
        try:
            await self.bot.words.get(meaning.split()[0], self.move)(ctx, meaning)
        except Refused as refused:
            if not pointer or refused.reason not in (Reason.NO_GAME, Reason.NO_COMPETITION, Reason.NOT_SEATED):
                raise
            await self._point(ctx, pointer)

    def _pointer(self, message: discord.Message, text: str, own_roles: list[int]) -> str | None:
        """What to say to something typed in a channel that was meant for the bot, should it be no move there."""
        if own_roles and not message.content:  # Without Message Content, it comes with no text.
            return later("That mentions my role, so I can't read it. Pick me from the list instead, or use `/help`.")
        if self.bot.boards.ephemerals.has_one_in(message.author.id, message.channel.id) and words.is_a_private_move(
            text
        ):
            return later("Only you can see your game here, so play it with its buttons.")
        if text != message.content.strip():
            return later("Type `/help` for the rules, or start with `/dice new`, `/blackjack`, `/piles` or `/daily`.")
        return None

    async def _point(self, ctx: Context, sentence: str) -> None:
        if await self.bot.dispatcher.may_speak(ctx):
            await ctx.tell(sentence)

    # At any table

    @app_commands.command(description="Leave your game")
    async def quit(self, interaction: Interaction) -> None:
        await self.quit_game(Context.of(interaction))

    @button(TableAction.QUIT)
    async def quit_or_leave(self, ctx: Context, click: Click) -> None:
        """In a channel the button is beside others and costs the game, so it asks first."""
        if ctx.clicked_in_private:
            return await self.quit_game(ctx)
        view = (await self.db.write(moves.before_leaving, ctx.request)).view
        warning = ctx.say("Leave this game? That counts as a loss.")
        if view.in_match:
            warning = ctx.say("Leave this match? You lose the game in hand, and can't come back or win the match.")
        await ask_to_confirm(ctx, warning, click._replace(action="quit-confirmed"))

    @button("quit-confirmed")
    async def confirm_leaving(self, ctx: Context, click: Click) -> None:
        view = (await self.db.write(moves.quit_game, ctx.request._replace(via=click))).view
        self.count_a_move(view)
        self.bot.boards.refresh(view.id)
        await ctx.answer_in_place(
            Screen([Note(screens.farewell_to(view, ctx.say)), Row([buttons.play_piles(ctx.say)])])
        )

    @word(TableAction.QUIT)
    async def quit_game(self, ctx: Context, _: object = None) -> None:
        last_hand = ctx.say("This is now your last hand. It will wait for you, however long you take.")
        view = (await self.change(ctx, lambda tx: moves.quit_game(tx, ctx.request), last_hand)).view
        self.count_a_move(view)
        if ctx.interaction and not view.private:
            await ctx.answer(plain(screens.farewell_to(view, ctx.say)))

    @app_commands.command(description="Show your game")
    async def board(self, interaction: Interaction) -> None:
        await self.show_board(Context.of(interaction))

    async def show_board(self, ctx: Context, note: str = "") -> None:
        await self.show_again(ctx, await self.db.write(moves.look, ctx.request, resumes=not note), note)

    @app_commands.command(description="See the odds")
    async def hint(self, interaction: Interaction) -> None:
        await self.give_hint(Context.of(interaction))

    @button(TableAction.HINT)
    @word(TableAction.HINT)
    async def give_hint(self, ctx: Context, _: object = None) -> None:
        snapshot = await self.db.write(moves.hint, ctx.request)
        view, seat = snapshot.view, snapshot.view.seat_of(ctx.request.user_id) or 0
        await self.bot.boards.redraw_if_stale(ctx, snapshot)
        advice = await asyncio.to_thread(GAMES[view.kind].coach.hint, view.state, seat, ctx.say)
        await ctx.answer(plain(f"💡 {advice}"))

    @button(*lobby.ACTIONS)
    async def lobby_button(self, ctx: Context, click: Click) -> None:
        await self.seat(ctx, TableAction(click.action))

    @word(*lobby.ACTIONS)
    async def lobby_word(self, ctx: Context, typed: str) -> None:
        await self.seat(ctx, TableAction(typed))

    @button(TableAction.AUTO)
    async def switch_auto(self, ctx: Context, _: Click) -> None:
        view = (await self.change(ctx, lambda tx: moves.switch_auto(tx, ctx.request))).view
        self.count_a_move(view)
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
        await self.change(ctx, lambda tx: moves.look(tx, ctx.request, resumes=True))

    @button(TableAction.RULES)
    @word(TableAction.RULES)
    async def rules(self, ctx: Context, _: object) -> None:
        snapshot = await self.db.write(moves.look, ctx.request)
        await self.bot.boards.redraw_if_stale(ctx, snapshot)
        await ctx.answer(screens.rules_panel(snapshot.view, ctx.say))

    @button(TableAction.DETAILS)
    async def own_place(self, ctx: Context, _: Click) -> None:
        snapshot = await self.db.write(moves.look, ctx.request)
        await self.bot.boards.redraw_if_stale(ctx, snapshot)
        await ctx.answer(screens.own_place(snapshot.view, ctx.request.user_id, ctx.say))

    @button(TableAction.TRY_AGAIN)
    async def try_again(self, ctx: Context, _: Click) -> None:
        await self.change(ctx, lambda tx: moves.try_again(tx, ctx.request))

    @button(TableAction.AGAIN)
    @word(TableAction.AGAIN)
    async def play_again(self, ctx: Context, _: object) -> None:
        private = ctx.in_dm or ctx.clicked_in_private
        if not private and not await self.can_host(ctx):
            return
        channel_id = ctx.dm_id if private else ctx.request.channel_id
        opened = await self.db.write(opening.again, ctx.request, self.bot.defaults, channel_id)
        if opened.joined:
            self.bot.boards.refresh(opened.snapshot.view.id)
            await ctx.tell(DONE[TableAction.JOIN])
        else:
            await self.show_opened(ctx, opened)

    @button(TableAction.SHARE)
    @word(TableAction.SHARE)
    async def share(self, ctx: Context, _: object) -> None:
        view = await self.db.write(sharing.to_share, ctx.request)
        if ctx.in_dm:
            await ctx.answer(sharing.to_copy(view, ctx.say))
        elif await self.db.write(limits.may_share, ctx.request, view.id):
            say = await self.for_the_channel(ctx)
            await ctx.answer(sharing.shared(view, ctx.request.name, say, ctx.request.guild_id), public=True)
        else:
            note = ctx.say("I post each result once in a channel. Here it is to copy:")
            await ctx.answer(sharing.to_copy(view, ctx.say).under(note + "\n"))

    @button("keep")
    async def keep(self, ctx: Context, _: Click) -> None:
        """The Cancel beside any Confirm."""
        await ctx.answer_in_place(plain(ctx.say("Cancelled. Nothing has changed.")))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Play(bot))
