"""Provides the commands that look back: a review of the last game, a person's stats, and a server's leaderboards."""

from functools import partial

import discord
from discord import Interaction, app_commands
from discord.app_commands import Choice

from bot.clicks import Click, TableAction
from bot.client import Dicejack
from bot.cog import Cog, button, word
from bot.db.transaction import Transaction
from bot.discord_time import now
from bot.errors import Reason, Refused
from bot.games import FEATURED_GAME, listed
from bot.i18n import Translator, translator
from bot.job_queue import JobQueue
from bot.matches import queries, records
from bot.matches.screens import in_stats
from bot.matches.standings import own_place
from bot.messaging.context import Context, person
from bot.modes import GAME_DATA
from bot.periods import Period
from bot.results import activity, leaderboard_screens, leaderboards, review_screens, stats
from bot.results.leaderboard_screens import PERIODS
from bot.results.leaderboards import Page
from bot.results.members import Members
from bot.results.replays import Replays
from bot.results.review import Reviewed
from bot.screen import Screen
from bot.tables import blocks, last_game, limits, settings
from bot.tables.last_game import Played
from bot.tables.request import Person, Request

# The first page of every leaderboard, by the action of the buttons that lead to that leaderboard.
FIRST_PAGES = {Page(kind, period).click.action: Page(kind, period) for kind in listed.rankings() for period in Period}


class Stats(Cog):
    def __init__(self, bot: Dicejack) -> None:
        """Makes the cache of replayed games, and the queues that take one person's reviews or stats one at a time."""
        super().__init__(bot)
        self._replays = Replays(bot.db, bot.spawn)
        self._reviews = JobQueue(at_once=10)  # A review replays whole games, so few run at once.
        self._stats = JobQueue(at_once=1000)  # Stats are cheap, and queue only so that a person's posts are counted.

    @app_commands.command(description="Go over your last game")
    async def review(self, interaction: Interaction) -> None:
        await self.show_review(Context.of(interaction))

    @button(TableAction.REVIEW)
    @word(TableAction.REVIEW, in_channels=False)
    async def show_review(self, ctx: Context, _: object = None) -> None:
        """Answers with the summary of the person's games at the table that was clicked, or else at their last one."""
        async with self._reviews.turn(ctx.request.user_id):
            table_id, played = await self.db.write(last_game.open_review, ctx.request, ctx.clicked_table)
            games = await self._replay(played)
            match = await records.read_and_verify(self.db, [each.record for each in games])
            part = games[-1].record.in_match
            place = own_place(match, part.match_seats[games[-1].seat], ctx.say) if match and part else ""
            ended = None if ctx.clicked else played[-1].ended
            screen = review_screens.summary(games, table_id, ctx.say, place, ended)
        await ctx.answer(screen)

    @button("review-moves", "review-proof")
    async def review_in_depth(self, ctx: Context, click: Click) -> None:
        """Answers a review's Details or Proof button. The click's subject is the table's id."""
        page = review_screens.proof if click.action == "review-proof" else review_screens.details
        ctx.request = ctx.request._replace(via=click)
        async with self._reviews.turn(ctx.request.user_id):
            _, played = await self.db.write(last_game.open_review, ctx.request, click.subject)
            screen = page(await self._replay(played), ctx.say, ctx.can_attach)
        await ctx.answer(screen)

    async def _replay(self, played: list[Played]) -> list[Reviewed]:
        """Returns each of a person's finished games, replayed and judged."""
        return [await self._replays.of_seat(each.game_id, each.seat, each.record) for each in played]

    @app_commands.command(description="Wins, losses and streaks")
    @app_commands.describe(player="Usually yourself")
    async def stats(self, interaction: Interaction, player: discord.User | None = None) -> None:
        await self.show_stats(Context.of(interaction), person(player or interaction.user))

    @word("stats", in_channels=False)
    async def typed_stats(self, ctx: Context, _: str) -> None:
        await self.show_stats(ctx, Person(ctx.request.user_id, ctx.request.name))

    async def show_stats(self, ctx: Context, player: Person) -> None:
        """Answers with someone's stats, in public if the asker's limit on posts allows.

        The answer waits only for a read, and the post is counted afterwards. So one person's requests take turns.
        """
        request = ctx.request

        def read(tx: Transaction) -> tuple[Screen, bool]:
            """Returns the page of stats, and whether it may be public."""
            in_force = settings.of_server(tx, request.guild_id, self.bot.defaults)
            say = translator(settings.shared_language(in_force, request.language))
            more = [
                block for data in GAME_DATA.values() for block in data.in_stats(tx, player.user_id, request.now, say)
            ]
            matches = in_stats(queries.career(tx, player.user_id, request.user_id), say)
            found = stats.of_person(tx, player.user_id, request.guild_id, request.now)
            return stats.page(player.name, found, [*more, *matches], say), limits.may_post(tx, request)

        async with self._stats.turn(request.user_id):
            screen, is_public = await self.db.read(read)
            await ctx.answer(screen, public=is_public)
            if is_public and not ctx.in_dm:
                await self.db.write_soon(limits.claim_a_post, request)

    @button("stats-details")
    async def stats_details(self, ctx: Context, click: Click) -> None:
        """Answers the Details button under someone's stats. The click's subject is that person's id."""
        found = await self.db.read(stats.of_person, click.subject, ctx.request.guild_id, now())
        await ctx.answer(stats.details(await self.db.read(last_game.name_of, click.subject), found, ctx.say))

    @app_commands.command(description="This server's best")
    @app_commands.describe(game="Which game", period="Usually all time, and for Piles this week")
    @app_commands.choices(
        game=[Choice(name=kind, value=kind) for kind in listed.rankings()],
        period=[Choice(name=name, value=period.value) for period, name in PERIODS.items()],
    )
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    async def leaderboard(self, interaction: Interaction, game: str | None = None, period: str | None = None) -> None:
        await self.show_leaderboard(Context.of(interaction), game, Period(period) if period else None)

    @word("leaderboard", in_channels=False)
    async def typed_leaderboard(self, ctx: Context, _: str) -> None:
        """Says where leaderboards are, since a DM has none."""
        raise Refused(Reason.NO_LEADERBOARD)

    @button(*FIRST_PAGES)
    async def turn_page(self, ctx: Context, click: Click) -> None:
        """Shows the leaderboard that a button leads to. The click's number is the page's."""
        kind, period, _ = FIRST_PAGES[click.action]
        await self.show_leaderboard(ctx, kind, period, click.number)

    async def show_leaderboard(self, ctx: Context, kind: str | None, period: Period | None, number: int = 0) -> None:
        """Answers with a page of this server's leaderboard, after updating the asker's name on their rows.

        With no `kind`, it shows the game that was played here last. A click turns the page of the asker's own
        leaderboard in place.
        """
        if not (guild_id := ctx.request.guild_id):
            raise Refused(Reason.NO_LEADERBOARD)
        await self.db.write(leaderboards.rename, guild_id, ctx.request.user_id, ctx.request.name)
        kind = kind or await self.db.read(_game_played_last, guild_id)
        page = Page(kind, period or listed.rankings()[kind].default_period, number)
        say = await self.channels_translator(ctx)
        draw = partial(_draw_leaderboard, request=ctx.request, guild_id=guild_id, page=page, say=say)
        screen = await self.bot.membership.read(guild_id, draw, ctx.request)
        if not ctx.clicked:
            await ctx.answer(screen, public=await self.db.write(limits.claim_a_post, ctx.request))
        elif ctx.clicked_own and not await self.db.read(blocks.has, guild_id, ctx.request.user_id):
            await ctx.answer_in_place(screen)
        else:  # A page has its asker's own line on it, so someone else's is not changed.
            await ctx.answer(screen)


def _game_played_last(tx: Transaction, guild_id: int) -> str:
    """Returns the kind of game that a server last played for a leaderboard, or else that of the featured game."""
    kind = activity.last_kind(tx, guild_id)
    return kind if kind and kind in listed.rankings() else FEATURED_GAME.kind


def _draw_leaderboard(
    tx: Transaction, members: Members, request: Request, guild_id: int, page: Page, say: Translator
) -> Screen:
    """Returns a page of a server's leaderboard for the person who asked, or the game's own screen in place of it."""
    data = GAME_DATA.get(page.kind)
    if data and (own := data.own_leaderboard(tx, members, guild_id, page, request.now, say)):
        return own
    board = leaderboards.leaderboard(tx, members, request.user_id, guild_id, page, request.now)
    return leaderboard_screens.leaderboard(board, request.name, say)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Stats(bot))
