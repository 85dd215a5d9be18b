"""Typed words, in channels and in DMs."""

import discord
from discord.ext import commands

from bot.chat import actions
from bot.chat.call import server_of
from bot.chat.client import Dicejack
from bot.screens import replies, words


class Words(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        bot, serve = self.bot, self.bot.desk.serve
        if message.author.bot or message.is_system() or not bot.user:
            return
        text, in_dm = words.without_mention(message.content, bot.user.id), not server_of(message)
        match word := words.parse(text, in_dm=in_dm):
            case None:
                if in_dm:
                    await serve(message, actions.show_board, bot, replies.invalid(text))
            case ("join" | "start", _):
                await serve(message, actions.seat, bot, word.action)
            case ("blackjack", rounds):
                await serve(message, actions.open_private, bot, "blackjack", rounds)
            case ("hint", _):
                await serve(message, actions.hint, bot)
            case ("help", _):
                await serve(message, actions.guide, bot)
            case (action, _):
                await serve(message, actions.move, bot, action)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Words(bot))
