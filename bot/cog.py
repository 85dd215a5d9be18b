"""What Dicejack's own cogs share. A cog of your own can use it too, or be a plain `commands.Cog`.

    class Greetings(Cog):
        @app_commands.command(description="Say hello")
        async def hello(self, interaction: Interaction) -> None:
            ctx = Context.of(interaction)
            wave = Button(ctx.say("Wave"), Click("hello-wave").id)
            await ctx.answer(Screen([Text(ctx.say("Hello!")), Row([wave])]))

        @button("hello-wave")
        async def wave(self, ctx: Context, click: Click) -> None:
            await ctx.tell("You waved.")

    async def setup(bot: Dicejack) -> None:
        await bot.add_cog(Greetings(bot))

cogs/help.py has the imports for these.
To say no, a handler raises `Refused`. The dispatcher answers that, and any error.
"""

import inspect
from collections.abc import Callable
from typing import TypeVar

import discord
from discord.ext import commands

from bot.clicks import Click
from bot.client import Dicejack
from bot.errors import Reason, Refused
from bot.i18n import Translator, translator
from bot.messaging.context import Context
from bot.screen import Button, Note, Row, Screen
from bot.tables import settings

Handler = TypeVar("Handler", bound=Callable[..., object])
CONFIRM_WITHIN = 300  # Seconds.


def button(*actions: str) -> Callable[[Handler], Handler]:
    """Marks a method that takes the context and the click. `rank` also gets `rank-dice-week`."""
    return _marker("buttons", actions)


def word(*words: str) -> Callable[[Handler], Handler]:
    """Marks a method that takes the context and what was typed, in English. bot/messaging/words.py lists the words."""
    return _marker("words", words)


def _marker(kind: str, names: tuple[str, ...]) -> Callable[[Handler], Handler]:
    def mark(handler: Handler) -> Handler:
        setattr(handler, kind, names)
        return handler

    return mark


class Cog(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot, self.db = bot, bot.db

    async def cog_load(self) -> None:
        for name, function in inspect.getmembers(type(self), inspect.isfunction):
            self.bot.buttons |= dict.fromkeys(getattr(function, "buttons", ()), getattr(self, name))
            self.bot.words |= dict.fromkeys(getattr(function, "words", ()), getattr(self, name))

    async def interaction_check(self, interaction: discord.Interaction) -> bool:
        """discord.py calls this before each of the cog's slash commands."""
        interaction.extras["context"] = await self.bot.dispatcher.begin(interaction)
        return interaction.extras["context"] is not None

    async def for_the_channel(self, ctx: Context) -> Translator:
        """For an answer that everyone there can read."""
        in_force = await self.db.read(settings.of_server, ctx.request.guild_id, self.bot.defaults)
        return translator(settings.shared_language(in_force, ctx.request.language))


def managed_server(ctx: Context) -> int:
    """A server can show a command to anyone, so its default permission is not enough."""
    if not (ctx.request.guild_id and ctx.permissions.manage_guild):
        raise Refused(Reason.NEEDS_MANAGER)
    return ctx.request.guild_id


async def ask_to_confirm(ctx: Context, warning: str, confirm: Click) -> None:
    """Before something that cannot be undone."""
    cancel = Button(ctx.say("Cancel"), Click("keep", confirm.subject).id)
    await ctx.answer(Screen([Note(warning), Row([Button(ctx.say("Confirm"), confirm.id, style="danger"), cancel])]))


def must_be_confirmed_in_time(ctx: Context) -> None:
    """Both times are Discord's."""
    assert ctx.interaction and ctx.clicked
    if (ctx.interaction.created_at - ctx.clicked.created_at).total_seconds() > CONFIRM_WITHIN:
        raise Refused(Reason.EXPIRED)
