"""The one router for Dicejack's clicks. A button's id says all there is to know, so buttons outlive restarts."""

import discord
from discord.ext import commands

from bot import clicks
from bot.chat import actions, managing, personal, reports
from bot.chat.call import Call, now
from bot.chat.client import Dicejack
from bot.clicks import (
    AutoClick,
    DayClick,
    HelpClick,
    OpenClick,
    PageClick,
    ReviewClick,
    StatsClick,
    TableClick,
    Verdict,
    VerdictClick,
)
from bot.errors import Reason, Refused
from bot.games import GAMES
from bot.screen import plain
from bot.screens import replies

CONFIRM_WITHIN = 300  # Seconds.


class Buttons(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @commands.Cog.listener()
    async def on_interaction(self, interaction: discord.Interaction) -> None:
        custom_id = interaction.custom_id or ""
        if interaction.type is discord.InteractionType.component and custom_id.startswith(clicks.PREFIX):
            await self.bot.serve(interaction, _route, clicks.parse(custom_id))


async def _route(call: Call, bot: Dicejack, click: clicks.Click | None) -> None:
    match click:
        case TableClick():
            call.request = call.request._replace(via=click)
            await actions.do(call, bot, click.action)
        case AutoClick():
            call.request = call.request._replace(via=click)
            await actions.switch_auto(call, bot, click)
        case PageClick() if click.kind in GAMES and GAMES[click.kind].is_ranked:
            await reports.leaderboard(call, bot, click.kind, click.period, click.page)
        case DayClick() if click.kind == "daily":
            await reports.day_in_server(call, bot, click)
        case OpenClick(what) if what in bot.openings:
            await bot.openings[what](call, bot)
        case ReviewClick():
            await reports.review(call, bot, click)
        case StatsClick(user_id):
            await reports.stats_details(call, bot, user_id)
        case HelpClick():
            await reports.help_page(call, bot, click.topic)
        case VerdictClick(Verdict.KEEP):
            await call.answer_in_place(plain(call.say(replies.KEPT)))
        case VerdictClick(Verdict.FORGET, user_id) if user_id != call.request.user_id:
            raise Refused(Reason.NOT_YOURS)
        case VerdictClick() if _is_stale(call):
            raise Refused(Reason.EXPIRED)
        case VerdictClick(Verdict.FORGET):
            await personal.forget(call, bot)
        case VerdictClick(Verdict.RESET, guild_id):
            await managing.reset(call, bot, guild_id)
        case _:
            raise Refused(Reason.UNKNOWN_BUTTON)


def _is_stale(call: Call) -> bool:
    return call.clicked is not None and now() - call.clicked.created_at.timestamp() > CONFIRM_WITHIN


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Buttons(bot))
