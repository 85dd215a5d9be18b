"""Typed words, in channels and in DMs."""

import discord
from discord.ext import commands

from bot.chat import actions, opening, reports, words
from bot.chat.call import Call, server_of
from bot.chat.client import Dicejack
from bot.core.game import Setup
from bot.screens import replies


class Words(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        bot = self.bot
        if not message.flags.ephemeral:
            bot.boards.channels.saw(message.channel.id, message.id)
        if message.author.bot or message.is_system() or not bot.user:
            return
        own_roles = [role.id for role in message.role_mentions if role.tags and role.tags.bot_id == bot.user.id]
        text, in_dm = words.without_mention(message.content, bot.user.id, own_roles), not server_of(message)
        match meaning := words.parse(text, in_dm=in_dm):
            case Setup():
                await bot.serve(message, opening.here_in_private, meaning)
            case words.HELP:
                await bot.serve(message, reports.help_page)
            case words.STATS:
                await bot.serve(message, reports.stats, message.author)
            case str():
                await bot.serve(message, _do, meaning, None if in_dm else words.languages_of(text))
            case None if own_roles and not message.content:  # Without Message Content, it comes with no text.
                await bot.serve(message, _point, replies.ROLE_MENTIONED)
            case None if in_dm and not (await bot.get_context(message)).valid:  # Unless it is another cog's command.
                await bot.serve(message, actions.ask_again, text)


async def _point(call: Call, bot: Dicejack, sentence: str) -> None:
    if await bot.desk.may_speak(call):
        await call.tell(sentence)


async def _do(call: Call, bot: Dicejack, word: str, languages: frozenset[str] | None) -> None:
    call.request = call.request._replace(word_of=languages)
    await actions.do(call, bot, word)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Words(bot))
