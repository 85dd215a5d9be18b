"""Typed words, in channels and in DMs."""

import discord
from discord.ext import commands

from bot.chat import actions, opening, reports, sources, words
from bot.chat.call import Call
from bot.chat.client import Dicejack
from bot.core.game import Setup


class Words(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        bot, serve = self.bot, self.bot.desk.serve
        if message.is_system() or not bot.user:
            return
        own_roles = [role.id for role in message.role_mentions if role.tags and role.tags.bot_id == bot.user.id]
        source = sources.of_message(message)
        text, in_dm = words.without_mention(message.content, bot.user.id, own_roles), source.in_dm
        match meaning := words.parse(text, in_dm=in_dm):
            case Setup():
                await serve(source, opening.here_in_private, bot, meaning)
            case words.HELP:
                await serve(source, reports.help_page, bot)
            case words.STATS:
                await serve(source, reports.stats, bot, message.author)
            case str():
                await serve(source, self._do, meaning, None if in_dm else words.languages_of(text))
            case None if in_dm:
                await serve(source, actions.ask_again, bot, text)

    async def _do(self, call: Call, word: str, languages: frozenset[str] | None) -> None:
        call.request = call.request._replace(word_of=languages)
        await actions.do(call, self.bot, word)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Words(bot))
