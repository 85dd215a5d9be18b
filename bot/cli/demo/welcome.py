"""Draws the demo's first messages, and answers the one button that only the demo has."""

from bot.clicks import Click
from bot.cog import Cog, button
from bot.games import listed
from bot.games.dice import COMPETITION
from bot.i18n import Translator
from bot.messaging.context import Context
from bot.schedule import posts
from bot.screen import Button, Divider, Heading, Row, Screen, Text, lines

MORE = "demo-more"


def to_the_server(say: Translator) -> Screen:
    """Returns the first message in the demo's channel: a few words, a game to play, and the rest a tap away."""
    row = Row([*listed.play_buttons(say, COMPETITION), Button(say("More"), Click(MORE).id)])
    return Screen([Heading(say("Hello, I'm Dicejack")), Text(say("This server is pretend, and you are Ann.")), row])


def to_a_dm(say: Translator) -> Screen:
    how = say("Type `blackjack 5`, `piles` or `daily`, and then your moves.")
    return Screen([Heading(say("Dee's DM with the bot")), Text(how)])


class DemoTips(Cog):
    @button(MORE)
    async def more(self, ctx: Context, _: Click) -> None:
        """Answers with the welcome that a real server gets, and with what is different in the demo."""
        say, real = ctx.say, posts.welcome(0, ctx.say)
        about = lines(
            say("This is the real bot, and Ann is an admin. Type **/** for its commands."),
            # Translators: "Viewing as" is a control of the simulator's page, which is always in English.
            say("To play as Bob or Cy too, change Viewing as."),
            say("Only here, /skip jumps to the next scheduled post, and /crown to the week's champion."),
            say("Private games stay on this page; for a DM, press Enter in the terminal. The date is made up."),
        )
        await ctx.answer(real._replace(blocks=[about, Divider(), *real.blocks[1:]]))
