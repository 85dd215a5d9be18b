"""Asking Discord who is still in a server, and making the crown, over real sockets."""

import time

from bot.games.ranking import Standing
from bot.messaging.membership import QUERIES_A_MINUTE
from bot.periods import Period, name_of
from bot.results import leaderboards
from bot.results.leaderboards import LeaderboardKey
from bot.schedule import crown, jobs
from tests.standin.models import text_of
from tests.standin.roles import MOST_ROLES


def rank(stage, people, period=Period.WEEK):
    """In every server. The first is the best."""
    keys = [LeaderboardKey(guild_id, "piles", name_of(period, time.time())) for guild_id in stage.fake.guilds]
    rows = {each.id: Standing(each.name, played=5, score=100 - n) for n, each in enumerate(people)}
    stage.query(lambda tx: [leaderboards.put(tx, key, *row) for key in keys for row in rows.items()])


async def test_a_leaderboard_takes_one_query_which_is_remembered(stage):
    fake = stage.fake
    gone = [fake.add_user("gone") for _ in range(30)]
    for each in gone:
        fake.leave(each, stage.guild)
    rank(stage, [*gone, stage.bob, stage.ann])
    for person, place in (stage.ann, 2), (stage.bob, 1):
        shown = text_of((await fake.slash(person, stage.room, "leaderboard")).message)
        assert "gone" not in shown and f"is number **{place}**" in shown
    assert len(fake.member_queries) == 1


async def test_everyone_is_shown_without_a_deferral_if_discord_does_not_answer(stage):
    stage.fake.ignores_member_queries = True
    rank(stage, [stage.bob])
    assert "**bob**" in text_of((await stage.fake.slash(stage.ann, stage.room, "leaderboard")).message)
    assert not [each for each in stage.fake.requests if "@original" in each.path and each.method == "PATCH"]


async def test_leaderboards_in_many_servers_stay_within_the_gateways_limit(offstage):
    stage, fake = offstage, offstage.fake
    rooms = [fake.add_channel(fake.add_guild()) for _ in range(125)]
    await stage.bot.start()
    rank(stage, [stage.bob])
    for room in rooms:
        assert "**bob**" in text_of((await fake.slash(fake.add_user("ann"), room, "leaderboard")).message)
    assert len(fake.member_queries) == QUERIES_A_MINUTE


async def test_a_crown_whose_reply_is_lost_is_found_and_anothers_is_left(stage):
    fake, guild = stage.fake, stage.guild
    rank(stage, [stage.bob], Period.LAST_WEEK)
    fake.fail_next(r"POST /guilds/\d+/roles", 500, applied=True)
    await fake.slash(fake.owner, stage.room, "schedule daily", crown=True)
    await fake.until(lambda: guild.roles)
    [ours] = guild.roles.values()
    second_bots = [fake.add_role(guild, name) for name in (crown.NAME, f"{crown.NAME} 12345")]
    await fake.quiet(0.3)
    await fake.slash(fake.owner, stage.room, "schedule daily", crown=True)  # So as not to wait for the next try.
    await fake.until(lambda: ours.holders)
    assert list(guild.roles.values()) == [ours, *second_bots] and (ours.name, ours.hoist) == (crown.NAME, True)


async def test_a_new_crown_takes_the_old_ones_place_among_roles_that_share_a_position(stage):
    fake, guild = stage.fake, stage.guild
    rank(stage, [stage.bob, stage.cy], Period.LAST_WEEK)
    fake.add_role(guild, "Top")
    await fake.slash(fake.owner, stage.room, "schedule daily", crown=True)
    await fake.until(lambda: any(role.holders for role in guild.roles.values()))
    fake.add_role(guild, "Bottom")  # Of roles with one position, the newest is the lowest.
    await fake.slash(fake.owner, stage.room, "manage block", player=stage.bob)
    await fake.slash(fake.owner, stage.room, "schedule daily", crown=True)
    await fake.until(lambda: any(stage.cy.id in role.holders for role in guild.roles.values()))
    lowest_first = sorted(guild.roles.values(), key=lambda role: (role.position, -role.id))
    assert [role.name for role in lowest_first] == ["Bottom", crown.NAME, "Top"]


async def test_settings_names_two_factor_and_a_full_list_of_roles(stage):
    fake, guild = stage.fake, stage.guild

    async def settings_after_a_try(trouble):
        await fake.slash(fake.owner, stage.room, "schedule daily", crown=True)
        await fake.until(lambda: stage.query(jobs.load, guild.id, jobs.Crown).trouble is trouble)
        return text_of((await fake.slash(fake.owner, stage.room, "settings")).message)

    guild.needs_two_factor = True
    assert "two-factor" in await settings_after_a_try(jobs.Trouble.NEEDS_TWO_FACTOR)
    guild.needs_two_factor = False
    for _ in range(MOST_ROLES - 2):
        fake.add_role(guild, "Another")
    assert "as many roles as Discord allows" in await settings_after_a_try(jobs.Trouble.TOO_MANY_ROLES)
