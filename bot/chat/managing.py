"""The actions of those in charge of a server or a lobby."""

from bot import text
from bot.chat.call import Call
from bot.chat.client import Dicejack
from bot.chat.reports import for_the_channel
from bot.clicks import Verdict
from bot.errors import Reason, Refused
from bot.games.game import Settings
from bot.play.week import digest, schedule
from bot.results import leaderboard_screens, leaderboards
from bot.screen import plain
from bot.screens import replies, week
from bot.screens import settings as settings_page
from bot.tables import blocks, limits, moderation, settings
from bot.tables.request import Person


async def change_settings(call: Call, bot: Dicejack, changes: Settings) -> None:
    in_force = await bot.db.write(settings.change, guild_id := managed_server(call), bot.defaults, changes)
    blocked, scheduled = await bot.db.read(blocks.in_server, guild_id), await bot.db.read(schedule.of_server, guild_id)
    overview = week.overview(scheduled, await bot.db.read(digest.week_so_far, guild_id, call.request.now), call.say)
    await call.answer(settings_page.settings(in_force, blocked, overview, call.say))


async def kick(call: Call, bot: Dicejack, person: Person) -> None:
    if not call.request.guild_id:
        raise Refused(Reason.NEEDS_SERVER)
    snapshot = await bot.db.write(moderation.kick, call.request, person.user_id)
    bot.boards.tend(snapshot.view.id)
    await _tell_about(call, replies.KICKED, person)


async def block(call: Call, bot: Dicejack, person: Person) -> None:
    guild_id = managed_server(call)
    if person.is_bot:
        raise Refused(Reason.BLOCKED_A_BOT)
    for table_id in await bot.db.write(moderation.block, call.request, guild_id, person.user_id):
        bot.boards.tend(table_id)
    await _tell_about(call, replies.BLOCKED, person)


async def unblock(call: Call, bot: Dicejack, person: Person) -> None:
    was_blocked = await bot.db.write(blocks.remove, managed_server(call), person.user_id)
    await _tell_about(call, replies.UNBLOCKED if was_blocked else replies.WAS_NOT_BLOCKED, person)


async def ask_before_reset(call: Call, bot: Dicejack) -> None:
    await call.answer(replies.are_you_sure(Verdict.RESET, managed_server(call), call.say))


async def reset(call: Call, bot: Dicejack, guild_id: int) -> None:
    if managed_server(call) != guild_id:
        raise Refused(Reason.NEEDS_MANAGER)
    leaders = await leaderboards.reset(bot.db, guild_id)
    await call.answer_in_place(plain(call.say(replies.RESET)))
    if any(leaders.values()):
        farewell = leaderboard_screens.farewell(leaders, await for_the_channel(call, bot))
        await call.answer(farewell, public=await bot.db.write(limits.may_post, call.request))


def managed_server(call: Call) -> int:
    """A server can show these commands to anyone, so their default permission is not enough."""
    if not (call.request.guild_id and call.permissions.manage_guild):
        raise Refused(Reason.NEEDS_MANAGER)
    return call.request.guild_id


async def _tell_about(call: Call, sentence: str, person: Person) -> None:
    await call.answer(plain(call.say(sentence, name=text.someone(person.name, call.say))))
