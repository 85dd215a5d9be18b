"""Provides the commands for those who manage a server: its settings, its blocks, and a reset of its leaderboards."""

from functools import partial
from typing import Literal

import msgspec
from discord import Interaction, Permissions, User, app_commands
from discord.app_commands import Choice, Range

from bot import text
from bot.clicks import Click
from bot.client import Dicejack
from bot.cog import Cog, ask_to_confirm, button, managed_server, must_be_confirmed_in_time
from bot.errors import Reason, Refused
from bot.games import blackjack, dice, listed
from bot.games.dice.rules import Order
from bot.games.game import Settings
from bot.games.view import TableOptions
from bot.i18n import ALL, AUTO, OWN_NAME, Translator, later, translator
from bot.messaging.context import Context, person
from bot.results import leaderboard_screens, leaderboards
from bot.schedule import overview
from bot.screen import Block, Divider, Heading, Screen, SmallPrint, Text, lines, plain
from bot.tables import blocks, limits, moderation, settings
from bot.tables.opening import given

ORDERS = {Order.FREE: later("everyone at once"), Order.SEATS: later("one after another")}
MOST_BLOCKED = 50  # `/settings` names at most this many blocked people.
ITS_OPENERS = later("that of whoever starts a game")


def _languages() -> list[Choice[str]]:
    """Returns the choices for `/settings language`. Each language is named in itself, so its readers can find it."""
    return [Choice(name=AUTO, value=AUTO), *(Choice(name=translator(each)(OWN_NAME), value=each) for each in ALL)]


class Admin(Cog):
    manage = app_commands.Group(
        name="manage",
        description="Look after this server's games",
        default_permissions=Permissions(manage_guild=True),
        allowed_contexts=app_commands.AppCommandContext(guild=True, dm_channel=False, private_channel=False),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=False),
    )

    @app_commands.command(description="This server's defaults")
    @app_commands.describe(
        goal="The usual dice goal",
        order="All at once, or by seats",
        round_seconds="Time for a dice round",
        dealer_stands="Where the dealer stops",
        hints="Hints in shared games",
        host_controls="Only its opener runs a lobby",
        language="For boards that a channel shares",
    )
    @app_commands.choices(language=_languages())
    @app_commands.default_permissions(manage_guild=True)
    @app_commands.allowed_contexts(guilds=True, dms=False, private_channels=False)
    @app_commands.allowed_installs(guilds=True, users=False)
    async def settings(
        self,
        interaction: Interaction,
        goal: Range[int, 1, 100] | None = None,
        order: Literal["free", "seats"] | None = None,
        round_seconds: Range[int, 1, 86_400] | None = None,
        dealer_stands: Range[int, 12, 21] | None = None,
        hints: bool | None = None,
        host_controls: bool | None = None,
        language: str | None = None,
    ) -> None:
        """Saves any settings that were given, and answers with all of them, the schedule and recent activity."""
        of_games = given(goal=goal, order=order, dealer_stands=dealer_stands)
        of_tables = given(round_seconds=round_seconds, hints=hints, host_controls=host_controls, language=language)
        ctx = Context.of(interaction)
        guild_id = managed_server(ctx)
        in_force = await self.db.write(settings.change, guild_id, self.bot.defaults, {**of_games, **of_tables})
        assert interaction.guild
        schedule = overview.blocks(
            await self.db.read(overview.of_server, guild_id, ctx.request.now), interaction.guild, ctx.say
        )
        weeks = overview.activity_text(*await self.db.read(overview.last_two_weeks, guild_id, ctx.request.now), ctx.say)
        blocked = await self.db.read(blocks.in_server, guild_id)
        await ctx.answer(settings_page(in_force, blocked, [*schedule, weeks], ctx.say))

    @manage.command(description="Keep someone out of shared games and leaderboards")
    @app_commands.describe(player="Who")
    async def block(self, interaction: Interaction, player: User) -> None:
        """Blocks a person in this server, which also removes them from its open games."""
        ctx = Context.of(interaction)
        guild_id = managed_server(ctx)
        if player.bot:
            raise Refused(Reason.BLOCKED_A_BOT)
        for table_id in await self.db.write(moderation.block, ctx.request, guild_id, player.id):
            self.bot.boards.refresh(table_id)
        await ctx.tell(
            "{name} is blocked from this server's shared games and leaderboards. `/manage unblock` undoes that.",
            name=text.someone(person(player).name, ctx.say),
        )

    @manage.command(description="Let someone back in")
    @app_commands.describe(player="Who")
    async def unblock(self, interaction: Interaction, player: User) -> None:
        """Lifts this server's block on a person, or says that there was none."""
        ctx = Context.of(interaction)
        name = text.someone(person(player).name, ctx.say)
        if await self.db.write(moderation.unblock, managed_server(ctx), player.id):
            await ctx.tell("{name} can play here again, and is back on the leaderboards.", name=name)
        else:
            await ctx.tell("{name} wasn't blocked.", name=name)

    @manage.command(description="Start the leaderboards afresh")
    @app_commands.describe(player="Only this person's rows")
    async def reset(self, interaction: Interaction, player: User | None = None) -> None:
        """Asks the admin to confirm emptying the leaderboards, or one person's rows. It changes nothing by itself."""
        ctx = Context.of(interaction)
        confirm = Click("reset", managed_server(ctx))
        kept = [ctx.say(each.note_on_reset) for each in listed.rankings().values() if each.note_on_reset]
        warning = ctx.say("This empties this server's leaderboards, match wins too, and can't be undone.")
        if player:
            name, confirm = text.someone(person(player).name, ctx.say), Click("reset-player", player.id)
            warning = ctx.say("This takes {name} off this server's leaderboards, and can't be undone.", name=name)
        await ask_to_confirm(ctx, " ".join([warning, *kept]), confirm)

    @button("reset-player")
    async def confirm_reset_of_one(self, ctx: Context, click: Click) -> None:
        """Deletes from this server's leaderboards the rows of the person whose id is the click's subject."""
        must_be_confirmed_in_time(ctx)
        await self.db.write(leaderboards.reset_one, managed_server(ctx), click.subject)
        await ctx.answer_in_place(plain(ctx.say("Done. They start afresh.")))

    @button("reset")
    async def confirm_reset(self, ctx: Context, click: Click) -> None:
        """Empties the leaderboards of the server that the click names, and posts a farewell to their leaders."""
        must_be_confirmed_in_time(ctx)
        if managed_server(ctx) != click.subject:
            raise Refused(Reason.NEEDS_MANAGER)
        read = partial(leaderboards.all_time_leaders, guild_id=click.subject)
        leaders = await self.bot.membership.read(click.subject, read, ctx.request)
        await leaderboards.reset(self.db, click.subject)
        await ctx.answer_in_place(plain(ctx.say("Done. The leaderboards start afresh.")))
        if any(leaders.values()):
            farewell = leaderboard_screens.farewell(leaders, await self.channels_translator(ctx))
            await ctx.answer(farewell, public=await self.db.write(limits.claim_a_post, ctx.request))


def settings_page(in_force: Settings, blocked: list[int], week: list[Block], say: Translator) -> Screen:
    """Returns the answer to `/settings`: a line for each option, who is blocked, and then the blocks in `week`."""
    options = msgspec.convert(in_force, TableOptions)
    of_dice, of_cards = dice.COMPETITION.rules_in(in_force), blackjack.BLACKJACK.rules_in(in_force)
    language = str(in_force.get("language", AUTO))
    current = lines(
        say("Total to aim for in dice: **{goal}**", goal=of_dice.goal),
        say("Players move: **{order}**", order=say(ORDERS[of_dice.order])),
        say.plural(
            "Time for a move: **{number} second**", "Time for a move: **{number} seconds**", options.round_seconds
        ),
        say("Blackjack dealer stops at: **{total}**", total=of_cards.dealer_stands),
        say("Hints in shared games: **on**") if options.hints else say("Hints in shared games: **off**"),
        say("Who starts a game: **whoever opened it**")
        if options.host_controls
        else say("Who starts a game: **any player**"),
        say(
            "Language: **{language}**",
            language=say(ITS_OPENERS) if language == AUTO else translator(language)(OWN_NAME),
        ),
    )
    how = say("Change one with an option of `/settings`. Open games and lobbies keep their old ones.")
    where = say("To keep me to one channel: Server Settings > Integrations > Dicejack.")
    names = " ".join(f"<@{user_id}>" for user_id in blocked[:MOST_BLOCKED])
    if len(blocked) > MOST_BLOCKED:
        names += " …"
    kept_out = [Text(say("Blocked: {names}", names=names))] if blocked else []
    if not options.host_controls:
        how += " " + say("Alone against computers, you always have 10 minutes a move.")
    return Screen(
        [
            Heading(say("⚙️ This server's settings")),
            current,
            *kept_out,
            SmallPrint(how),
            Divider(),
            *week,
            SmallPrint(where),
        ]
    )


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Admin(bot))
