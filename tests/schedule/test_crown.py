"""The champion's role: it is on the champions, and on nobody else."""

from datetime import UTC, datetime, timedelta

import discord
import pytest

from bot.db import schema
from bot.db.transaction import upsert
from bot.privacy import deletion
from bot.schedule import crown, jobs
from bot.screen import GOLD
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
    assert crowned(play) == [set()]  # It keeps its place and look for the next champion.


def made(play):
    return [each for each in play.env.http_requests if each.method == "POST" and each.path.endswith("/roles")]


def order(play):
    roles = play.env.backend.get_guild(play.env.guild.id).roles.values()
    return [role.name for role in sorted(roles, key=lambda role: role.position)]


def drag_above(play, role, other):
    roles = sorted(play.env.backend.get_guild(play.env.guild.id).roles.values(), key=lambda each: each.position)
    ids = [each.id for each in roles if each.id != role.id]
    ids.insert(ids.index(other.id) + 1, role.id)
    play.env.backend.reorder_roles(play.env.guild.id, [{"id": each, "position": n} for n, each in enumerate(ids) if n])


@pytest.mark.parametrize("is_deleted", [False, True])
async def test_the_next_one_has_the_last_ones_place_colour_and_showing_apart(play, is_deleted):
    guild, backend = play.env.guild, play.env.backend
    [old] = crowns(play)
    assert old.hoist and old.color == GOLD
    red = guild.create_role("Red")
    backend.edit_role(guild.id, red.id, {"color": 0xFF0000})
    drag_above(play, red, old)
    await play.command(play.ann, "settings")
    assert "hides the crown's" in told(play)
    drag_above(play, old, red)
    backend.edit_role(guild.id, old.id, {"color": 0x00FF00, "hoist": False})
    before = order(play)
    await play.skip_to(MONDAY + timedelta(days=1))
    if is_deleted:
        backend.delete_role(guild.id, old.id)
        await play.skip_to(MONDAY + timedelta(days=2))
    else:
        await play.command(play.ann, "manage block", player=play.bob)
        await play.wait(11)
    [new] = crowns(play)
    assert new.id != old.id and (new.color, new.hoist, order(play)) == (0x00FF00, False, before)
    assert crowned(play) == [{play.bob.id if is_deleted else play.cy.id}]


@pytest.mark.parametrize("mishap", ["a move is refused", "it is deleted at once"])
async def test_its_place_outlasts_a_mishap(play, mishap):
    [old], red = crowns(play), play.env.guild.create_role("Red")
    drag_above(play, red, old)
    drag_above(play, old, red)
    before = order(play)
    await play.wait(11)
    if mishap == "a move is refused":
        play.env.inject_error("PATCH", f"/guilds/{play.env.guild.id}/roles", status=403, code=50013)
    else:
        play.env.backend.delete_role(play.env.guild.id, old.id)
    for days in (1, 7, 8, 14):
        await play.skip_to(MONDAY + timedelta(days=days))
        assert len(crowns(play)) == 1
    assert order(play) == before


async def test_the_post_that_named_the_champion_stays_when_the_post_moves_away_and_back(play):
    for channel in (play.env.guild.create_text_channel("other"), play.room):
        await play.command(play.ann, "schedule daily", channel=channel)
    await play.skip_to(MONDAY + timedelta(days=1))
    assert posts(play, "champion at Piles: Bob")


async def test_it_is_made_afresh_for_a_champion_who_wins_again(play, rig):
    [old] = crowns(play)
    play.env.backend.edit_role(
        play.env.guild.id, old.id, {"permissions": discord.Permissions(administrator=True).value}
    )
    play.env.backend.add_member_role(play.env.guild.id, play.cy.id, old.id)
    await play_a_run(play, play.bob)
    await play.skip_to(MONDAY + timedelta(weeks=1))
    assert crowned(play) == [{play.bob.id}] and crowns(play)[0].permissions == 0


async def test_it_passes_on_within_a_day_of_a_champions_leaving_and_comes_back_with_them(play):
    play.env.guild.remove_member(play.bob)
    await play.skip_to(MONDAY + timedelta(days=1))
    assert crowned(play) == [{play.cy.id}]
    for day in (2, 3):  # The second time, he is back before the bot has noticed.
        play.env.guild.add_member(play.users[play.bob.id])
        await play.skip_to(MONDAY + timedelta(days=day))
        assert crowned(play) == [{play.bob.id}]
        play.env.guild.remove_member(play.bob)


async def test_another_role_of_its_name_is_left_and_named(play):
    theirs = play.env.guild.create_role(crown.NAME)
    await play.skip_to(MONDAY + timedelta(weeks=1))
    await play.command(play.ann, "schedule stop", what="daily")
    assert "I am deleting its role" in told(play)
    await play.command(play.ann, "settings")
    assert [role.id for role in crowns(play)] == [theirs.id] and "I can't show that I made <@&" in told(play)


@pytest.mark.parametrize("path", ["/guilds/*/roles/*", "/guilds/*/members/*/roles/*"])
async def test_a_fault_after_it_is_made_does_not_make_another(play, path):
    play.env.inject_error("PUT" if "members" in path else "PATCH", path, status=503, times=None)
    before = len(made(play))
    await play.command(play.ann, "manage block", player=play.bob)
    await play.wait(200)
    play.env.backend.faults.clear()
    await play.wait(45)
    assert crowned(play) == [{play.cy.id}] and len(made(play)) == before + 1


async def test_at_most_five_are_made_in_a_day(play):
    before = len(made(play))
    for command in ("manage block", "manage unblock") * 3:
        await play.command(play.ann, command, player=play.bob)
        await play.wait(31)
    await play.command(play.ann, "settings")
    assert len(made(play)) == before + 4 and not crowned(play) and "five crowns today" in told(play)
    await play.skip_to(MONDAY + timedelta(days=1))
    assert crowned(play) == [{play.bob.id}]


@pytest.mark.parametrize(
    ("status", "code", "cause"),
    [
        (403, 60003, "two-factor"),
        (400, 30005, "as many roles as Discord allows"),
        (403, 50013, "I need Manage Roles"),
        (403, 50001, "error 50001"),
        (429, 0, "asked me to wait"),
    ],
)
async def test_settings_gives_the_real_cause_of_a_refusal(play, status, code, cause):
    play.env.inject_error("POST", "/guilds/*/roles", status=status, code=code, times=None)
    await play.skip_to(MONDAY + timedelta(weeks=1))
    await play.command(play.ann, "settings")
    assert cause in told(play) and "drag my own role" not in told(play)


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
    assert ("drag my own role" in told(play)) == (status == 403)
    play.env.backend.faults.clear()
    if restarts:
        await play.restart()
    await play.wait(45)
    assert not crowned(play)


async def test_the_crown_of_release_2_0_is_replaced_by_one_that_is_shown_apart(play):
    guild, db = play.env.guild, play.env.bot.db
    [role] = crowns(play)
    play.env.backend.edit_role(guild.id, role.id, {"hoist": False})
    next_monday = (MONDAY + timedelta(weeks=1)).timestamp()
    await db.write(jobs.save, jobs.Crown(guild.id, next_monday, is_wanted=True, role_id=role.id, worn_by=1))
    play.env.inject_error("DELETE", "/guilds/*/roles/*", status=503)
    await play.restart()
    await play.wait(55)
    assert crowned(play) == [{play.bob.id}] and crowns(play)[0].hoist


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
    for day in (1, 2):
        await play.skip_to(MONDAY + timedelta(days=day))
    await play.command(play.ann, "settings")
    assert bool(holders(play, old)) == ("couldn't take the old" in told(play)) == is_above_the_bot
    assert sum(each.method == "DELETE" and str(old.id) in each.path for each in play.env.http_requests) == 1


def test_one_that_discord_keeps_refusing_in_mid_week_is_tried_again_the_next_day(club):
    wednesday = (MONDAY + timedelta(days=2, hours=12)).timestamp()
    planned = jobs.Crown(1, is_wanted=True)
    planned.wait_for((MONDAY + timedelta(weeks=1)).timestamp())
    club.run(jobs.save, planned)
    club.run(crown.undo_wrong_clock, 1, wednesday)
    for _ in range(len(jobs.PAUSES) + 1):
        club.run(jobs.note_refusal, club.run(jobs.load, 1, jobs.Crown), jobs.Trouble.CROWN_REFUSED, wednesday)
    assert club.run(jobs.load, 1, jobs.Crown).due_at == (MONDAY + timedelta(days=3)).timestamp()
