"""The one router for clicks. A button's id says all there is to know, so buttons outlive restarts."""

import asyncio

import discord
from discord.ext import commands

from bot.chat import actions
from bot.chat.call import Call, now
from bot.chat.client import Dicejack
from bot.play import lobby, personal
from bot.play.request import Refused
from bot.screens import buttons, replies, stats


class Buttons(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        if interaction.type is discord.InteractionType.component:
            await self.bot.desk.serve(interaction, self._route, interaction.custom_id or "")

    async def _route(self, call: Call, custom_id: str) -> None:
        click = buttons.parse(custom_id) or buttons.Click("")
        call.request = call.request._replace(table_id=click.subject, step=click.step)
        match click.action.split("-"):
            case ["roll" | "stand" | "auto" | "hit" | "stay" | "quit"]:
                await actions.move(call, self.bot, click.action)
            case [action] if action in lobby.ACTIONS:
                await actions.seat(call, self.bot, action)
            case ["hint"]:
                await actions.hint(call, self.bot)
            case ["again"]:
                await actions.play_again(call, self.bot)
            case ["review"]:
                await actions.review(call, self.bot)
            case ["rank", kind, period] if kind in stats.GAMES and period in stats.PERIODS:
                await actions.leaderboard(call, self.bot, kind, period, click.step)
            case ["forget"]:
                await self._forget(call, click.subject)
            case _:
                raise Refused("unknown button")

    async def _forget(self, call: Call, user_id: int) -> None:
        if user_id != call.user.id:
            raise Refused("not yours")
        views = await self.bot.db.write(personal.forget, user_id, now())
        await asyncio.gather(*map(self.bot.boards.show, views), call.replace(replies.FORGOTTEN))


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Buttons(bot))
