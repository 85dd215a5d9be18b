"""The champion's role: it is on the champions, and on nobody else."""

from datetime import UTC, datetime, timedelta

import discord
import pytest

from bot.db import schema
from bot.db.transaction import upsert
from bot.privacy import deletion
from bot.schedule import crown, jobs
from tests.golden.piles import TWENTY, play_a_run
from tests.golden.theatre import Theatre
from tests.schedule.test_posts import posts, told

MONDAY = datetime(2026, 1, 5, tzinfo=UTC)


@pytest.fixture
async def play(simulated, rig):
    """Bob is champion, and Cy has come second."""
    play = Theatre(simulated)
    await play.command(play.ann, "schedule daily", crown=True)
    for person, dice in (play.bob, TWENTY), (play.cy, [6] * 8):
        rig(dice)
        await play_a_run(play, person)
    await play.skip_to(MONDAY)
    assert crowned(play) == [{play.bob.id}] and posts(play, "champion at Piles: Bob")
    return play


def crowns(play):
    return [role for role in play.env.backend.get_guild(play.env.guild.id).roles.values() if role.name == crown.NAME]


def holders(play, role):
    members = play.env.backend.get_guild(play.env.guild.id).members
    return {user_id for user_id, member in members.items() if role.id in member.role_ids}


def crowned(play):
    return [holders(play, role) for role in crowns(play)]


async def test_it_has_no_permissions_and_whatever_it_is_given_goes_with_it(play, rig):
    [role] = crowns(play)
    assert role.permissions == 0
    play.env.backend.edit_role(play.env.guild.id, role.id, {"permissions": discord.Permissions(ban_members=True).value})
    rig(TWENTY)
    for person in (play.ann, play.cy):
        await play_a_run(play, person)
    await play.skip_to(MONDAY + timedelta(weeks=1))
    assert crowned(play) == [{play.ann.id, play.cy.id}] and crowns(play)[0].permissions == 0
    await play.skip_to(MONDAY + timedelta(weeks=2))
    assert not crowned(play)


@pytest.mark.parametrize("how", ["blocked", "deleted", "forgotten by the host"])
async def test_it_leaves_a_champion_who_is_gone(play, how):
    if how == "blocked":
        await play.command(play.ann, "manage block", player=play.bob)
    elif how == "deleted":
        await play.command(play.bob, "mydata delete")
        await play.tap(play.bob, "forget")
    else:
        await play.env.bot.db.write(deletion.begin, play.bob.id, MONDAY.timestamp())
    await play.wait(75)
    assert crowned(play) == [{play.cy.id}]


@pytest.mark.parametrize("status", [403, 503])
@pytest.mark.parametrize("restarts", [False, True])
async def test_one_failed_request_leaves_no_stale_crown(play, status, restarts):
    play.env.inject_error("DELETE", "/guilds/*/roles/*", status=status, code=50013, times=None)
    await play.command(play.ann, "schedule stop", what="daily")
    await play.command(play.ann, "settings")
    assert crowned(play) and "couldn't delete its role" in told(play)
    play.env.backend.faults.clear()
    if restarts:
        await play.restart()
    await play.wait(45)
    assert not crowned(play)


async def test_a_restore_leaves_no_second_crown(play):
    guild, db = play.env.guild, play.env.bot.db
    stray = guild.create_role(crown.NAME)
    play.env.backend.add_member_role(guild.id, play.cy.id, stray.id)
    old = await db.read(jobs.load, guild.id, jobs.Crown)
    old.role_id, old.worn_by = 1, None
    await db.write(jobs.save, old)
    await play.restart()
    await play.wait(11)
    assert crowned(play) == [{play.bob.id}]


async def test_turning_it_on_takes_manage_roles_and_turning_it_off_deletes_it(play):
    manager = play.env.guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
    play.env.backend.add_member_role(play.env.guild.id, play.cy.id, manager.id)
    await play.command(play.cy, "schedule daily", crown=False)
    await play.command(play.cy, "schedule daily", crown=True)
    assert "you need Manage Roles" in told(play) and not crowned(play)


@pytest.mark.parametrize("is_above_the_bot", [False, True])
async def test_the_role_of_release_1_2_is_taken_back_once(play, is_above_the_bot):
    guild, old = play.env.guild, play.env.guild.create_role("Champ")
    play.env.backend.add_member_role(guild.id, play.cy.id, old.id)
    if is_above_the_bot:
        play.env.backend.edit_role(guild.id, old.id, {"position": 99})
    row = {"guild_id": guild.id, "user_id": play.cy.id, "role_id": old.id}
    await play.env.bot.db.write(lambda tx: tx.run(upsert(schema.champions), **row))
    for _ in range(2):
        await play.restart()
        await play.wait(11)
    await play.command(play.ann, "settings")
    assert bool(holders(play, old)) == ("couldn't take the old" in told(play)) == is_above_the_bot
    assert sum(each.method == "DELETE" and str(old.id) in each.path for each in play.env.http_requests) == 1


def test_one_that_discord_keeps_refusing_in_mid_week_is_tried_again_the_next_day(club):
    wednesday = (MONDAY + timedelta(days=2, hours=12)).timestamp()
    planned = jobs.Crown(1, is_wanted=True)
    planned.wait_for((MONDAY + timedelta(weeks=1)).timestamp())
    club.run(jobs.save, planned)
    club.run(crown.make_due, 1, wednesday)
    for _ in range(len(jobs.PAUSES) + 1):
        club.run(jobs.note_refusal, club.run(jobs.load, 1, jobs.Crown), jobs.Trouble.CROWN_REFUSED, wednesday)
    assert club.run(jobs.load, 1, jobs.Crown).due_at == (MONDAY + timedelta(days=3)).timestamp()
