"""The actions that only look: reviews, stats, leaderboards and help."""

import asyncio
from datetime import date

import discord

from bot.chat.call import Call, now, person
from bot.chat.client import Dicejack
from bot.clicks import DayClick, PageClick, ReviewClick, ReviewPage, Topic
from bot.days import entries as days_entries
from bot.days import screens
from bot.days.modes import to_share
from bot.errors import Reason, Refused
from bot.i18n import Translator, translator
from bot.matches import queries, records
from bot.matches.screens import in_stats, own_place
from bot.periods import Period
from bot.results import leaderboard_screens, leaderboards, review_screens
from bot.results import stats as results_stats
from bot.screen import Picture
from bot.screens import help as help_pages
from bot.screens import replies
from bot.tables import blocks, limits, settings


async def for_the_channel(call: Call, bot: Dicejack) -> Translator:
    """For an answer that everyone there can read."""
    in_force = await bot.db.read(settings.of_server, call.request.guild_id, bot.defaults)
    return translator(settings.shared_language(in_force, call.request.language))


async def review(call: Call, bot: Dicejack, click: ReviewClick | None = None) -> None:
    table_id = click.table_id if click else call.clicked_table
    async with bot.reviews.turn(call.request.user_id):
        table_id, games = await bot.replays.games(call.request.user_id, table_id)
        if not click:
            match, part = await records.checked(bot.db, [each.record for each in games]), games[-1].record.in_match
            place = own_place(match, part.match_seats[games[-1].seat], call.say) if match and part else ""
            screen = review_screens.summary(games, table_id, call.say, place)
        else:
            page = review_screens.proof if click.page is ReviewPage.PROOF else review_screens.details
            screen = page(games, call.say, call.can_attach)
    await call.answer(screen)


async def stats(call: Call, bot: Dicejack, player: discord.User | discord.Member) -> None:
    say = await for_the_channel(call, bot)
    found, chart = await _charted(call, bot, player.id, say, in_detail=False)
    career = await bot.db.read(queries.career, player.id, call.request.user_id)
    screen = results_stats.page(
        person(player).name, found, in_stats(career, say), say, own=player.id == call.request.user_id, chart=chart
    )
    await call.answer(screen, public=await bot.db.write(limits.may_post, call.request))


async def stats_details(call: Call, bot: Dicejack, user_id: int) -> None:
    found, chart = await _charted(call, bot, user_id, call.say, in_detail=True)
    await call.answer(results_stats.details(found, call.say, chart))


async def _charted(
    call: Call, bot: Dicejack, user_id: int, say: Translator, *, in_detail: bool
) -> tuple[results_stats.Stats, Picture | None]:
    def draw(found: results_stats.Stats) -> Picture | None:
        from bot.results import chart  # Pillow is loaded on first use, off the event loop.

        return (chart.luck_and_dice if in_detail else chart.latest_games)(found, say)

    async with bot.charts.turn(call.request.user_id):
        found = await bot.db.read(results_stats.of_person, user_id, call.request.guild_id, now())
        return found, await asyncio.to_thread(draw, found) if call.can_attach else None


async def leaderboard(call: Call, bot: Dicejack, kind: str | None, period: Period, page: int = 0) -> None:
    """With no `kind`, it shows the first game that has been played here."""
    if not (guild_id := call.request.guild_id):
        raise Refused(Reason.NO_LEADERBOARD)
    await bot.db.write(leaderboards.rename, guild_id, call.request.user_id, call.request.name)
    kind = kind or await bot.db.read(leaderboards.first_played, guild_id, period, now())
    board = await bot.db.read(
        leaderboards.leaderboard, call.request.user_id, guild_id, PageClick(kind, period, page), now()
    )
    screen = leaderboard_screens.leaderboard(board, call.request.name, await for_the_channel(call, bot))
    if not call.clicked:
        await call.answer(screen, public=await bot.db.write(limits.may_post, call.request))
    elif call.clicked_own and not await bot.db.read(blocks.has, guild_id, call.request.user_id):
        await call.answer_in_place(screen)
    else:  # The page has its asker's own line on it.
        await call.answer(screen)


async def share(call: Call, bot: Dicejack) -> None:
    view = await bot.db.write(to_share, call.request)
    if call.in_dm:
        return await call.answer(screens.to_copy(view, call.say))
    if not await bot.db.write(limits.may_share, call.request, view.id):
        return await call.answer(screens.to_copy(view, call.say).under(call.say(replies.NOT_SHARED) + "\n"))
    say = await for_the_channel(call, bot)
    await call.answer(screens.shared(view, call.request.name, say, call.request.guild_id), public=True)


async def day_in_server(call: Call, bot: Dicejack, click: DayClick) -> None:
    entries = await bot.db.read(days_entries.entries_in_server, call.request, click)
    await call.answer(screens.in_server(click.kind, date.fromordinal(click.day), entries, call.say))


async def help_page(call: Call, bot: Dicejack, topic: Topic = Topic.PLAY) -> None:
    in_force = await bot.db.read(settings.of_server, call.request.guild_id, bot.defaults)
    screen = help_pages.page(topic, in_force, bot.config.privacy_url, call.say)
    await (call.answer(screen) if topic is Topic.RATINGS else call.answer_in_place(screen))
