"""Provides `/help`, which says how to play on one screen, with the rest a tap away."""

from enum import StrEnum

from discord import Interaction, app_commands

from bot.clicks import Click
from bot.client import Dicejack
from bot.cog import Cog, button, word
from bot.games import GAMES, listed
from bot.games.game import AnyGame, Settings
from bot.i18n import Translator, later
from bot.messaging.context import Context
from bot.screen import Block, Button, Heading, Row, Screen, SmallPrint, Text
from bot.tables import settings


class Topic(StrEnum):
    PLAY = "play"
    COMMANDS = "commands"
    TIPS = "tips"


TITLES = {
    Topic.PLAY: later("How to play"),
    Topic.COMMANDS: later("Commands"),
    Topic.TIPS: later("Tips"),
}
COMMANDS = (
    later(
        "**More dice**\n`/dice match` is several games, for points\n`/dice piles` is Piles for the whole channel\n"
        "`/dice challenge` asks a friend\n`/dice solo` is for one"
    ),
    later(
        "**In a game**\n`/roll` `/stand` `/hit` `/stay` make a move\n"
        "`/hint` gives advice\n`/board` shows it again\n`/quit` leaves it"
    ),
    later(
        "**Afterwards**\n`/review` goes through your last game\n"
        "`/stats` has your wins and losses\n`/leaderboard` ranks this server"
    ),
    later(
        "**Your data and your server**\n`/mydata export` sends you your data\n"
        "`/mydata delete` removes it\n`/settings` `/schedule daily` are for admins"
    ),
)
TIPS = (
    later(
        "**Typing.** A move counts when it is your whole message, in any casing. Edits don't count, so send it again."
    ),
    later("Tap **Auto** to have me play dice for you. Tap it again to take over."),
    later("**Out of time?** I move for you, and nobody waits for you until you tap or move again."),
    later("**Rules**, under any game, explains it."),
)
PAGES = {Topic.COMMANDS: COMMANDS, Topic.TIPS: TIPS}


class Help(Cog):
    @app_commands.command(description="How to play")
    async def help(self, interaction: Interaction) -> None:
        await self.show(Context.of(interaction), Topic.PLAY)

    @button("help-ratings")  # Release 1.2.0 had this page, and its buttons are still posted.
    @word("help", in_channels=False)
    async def first_page(self, ctx: Context, _: object) -> None:
        await self.show(ctx, Topic.PLAY)

    @button(*(f"help-{topic}" for topic in Topic))
    async def turn_page(self, ctx: Context, click: Click) -> None:
        await self.show(ctx, Topic(click.action.removeprefix("help-")))

    async def show(self, ctx: Context, topic: Topic) -> None:
        """Answers with a page of help, in place of the private page that was clicked if there is one."""
        in_force = await self.db.read(settings.of_server, ctx.request.guild_id, self.bot.defaults)
        screen = page(topic, in_force, self.bot.config.privacy_url, ctx.say, in_a_server=bool(ctx.request.guild_id))
        await (ctx.answer_in_place(screen) if ctx.clicked_in_private else ctx.answer(screen))


def page(topic: Topic, in_force: Settings, privacy_url: str, say: Translator, *, in_a_server: bool = True) -> Screen:
    """Returns one page of help, with buttons to play each game and to the other pages."""
    blocks: list[Block] = [Heading(say(TITLES[topic]), large=True)]
    if topic is Topic.PLAY:
        paragraphs = [_in_brief(game, in_force, say) for game in GAMES.values() if game.is_listed]
    else:
        paragraphs = [say(paragraph) for paragraph in PAGES[topic]]
    blocks += map(Text, paragraphs)
    privacy = (
        say("[Privacy](<{url}>)", url=privacy_url)
        if privacy_url
        else say("For the privacy policy, ask whoever runs this bot.")
    )
    playable = [game for game in GAMES.values() if in_a_server or not game.multiplayer]
    others = [Button(say(title), Click(f"help-{other}").id) for other, title in TITLES.items() if other is not topic]
    return Screen(
        [
            *blocks,
            SmallPrint(privacy),
            Row(listed.play_buttons(say, *(game for game in playable if not game.has_winners))),
            Row(listed.play_buttons(say, *(game for game in playable if game.has_winners))),
            Row(others),
        ]
    )


def _in_brief(game: AnyGame, in_force: Settings, say: Translator) -> str:
    """Returns a game's name, its command and the start of its guide, kept short so that all games fit on a phone."""
    guide = game.guide(game.rules_in(in_force), say).splitlines()
    return "\n".join([f"**{game.name(say)}** `{game.command}`", *guide[: 2 if game.has_winners else 1]])


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Help(bot))
