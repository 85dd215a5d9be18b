"""The one router for clicks. A button's id says all there is to know, so buttons outlive restarts."""

import discord
from discord.ext import commands

from bot.chat import actions, managing, reports
from bot.chat.call import Call, now
from bot.chat.client import Dicejack
from bot.chat.sources import Source
from bot.core import clicks
from bot.core.clicks import AutoClick, DayClick, ForgetClick, HelpClick, KeepClick, PageClick, ResetClick, TableClick
from bot.core.refusals import Refusal
from bot.core.screen import plain
from bot.games import GAMES
from bot.play import forgetting
from bot.play.request import Refused
from bot.screens import replies
from bot.storage import blocks

CONFIRM_WITHIN = 300  # Seconds.


class Buttons(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @commands.Cog.listener()
    async def on_click(self, source: Source) -> None:
        await self.bot.desk.serve(source, self._route)

    async def _route(self, call: Call) -> None:
        assert call.clicked
        match click := clicks.parse(call.clicked.custom_id):
            case TableClick():
                call.request = call.request._replace(via=click)
                await actions.do(call, self.bot, click.action)
            case AutoClick():
                call.request = call.request._replace(via=click)
                await actions.switch_auto(call, self.bot, click)
            case PageClick() if click.kind in GAMES:
                await reports.leaderboard(call, self.bot, click.kind, click.period, click.page)
            case DayClick() if click.kind in GAMES:
                await reports.day_in_server(call, self.bot, click)
            case HelpClick():
                await reports.help_page(call, self.bot, click.topic)
            case KeepClick():
                await call.replace(plain(call.say(replies.KEPT)))
            case ForgetClick():
                await self._forget(call, click.user_id)
            case ResetClick():
                _must_be_fresh(call)
                await managing.reset(call, self.bot, click.guild_id)
            case _:
                raise Refused(Refusal.UNKNOWN_BUTTON)

    async def _forget(self, call: Call, user_id: int) -> None:
        if user_id != call.request.user_id:
            raise Refused(Refusal.NOT_YOURS)
        _must_be_fresh(call)
        bot = self.bot
        for table_id in await bot.db.write(forgetting.begin, user_id, now()):
            bot.boards.tend(table_id)
        bot.readers.forget(user_id)
        async with bot.personal_data.turn(user_id):
            await forgetting.finish(bot.db, user_id, now())
        is_blocked = await bot.db.read(blocks.servers_of, user_id)
        await call.replace(plain(call.say(replies.FORGOTTEN_BUT_BLOCKED if is_blocked else replies.FORGOTTEN)))


def _must_be_fresh(call: Call) -> None:
    if call.clicked and now() - discord.utils.snowflake_time(call.clicked.message_id).timestamp() > CONFIRM_WITHIN:
        raise Refused(Refusal.EXPIRED)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Buttons(bot))
