"""The welcome, the daily post, the champion's role and game night."""

from datetime import UTC, datetime, time, timedelta

import discord
import pytest

from bot.cli.demo.simulator import simulated_server, text_of
from bot.errors import Refused
from bot.periods import periods
from bot.results import leaderboards
from bot.results.leaderboards import LeaderboardKey
from bot.schedule import jobs, local_time
from bot.schedule.local_time import Weekly
from bot.tables import queries
from tests.golden.evenings import TO_18, TO_20
from tests.golden.theatre import Theatre

MONDAY = datetime(2026, 1, 5, tzinfo=UTC)
EIGHT = MONDAY + timedelta(hours=20)


@pytest.fixture
def play(simulated):
    return Theatre(simulated)


def posts(play, words, room=None):
    return [message for message in (room or play.room).history() if words in text_of(message)]


def told(play):
    return "\n".join(play.lines).rpartition("\n> ")[2]


async def game_night(play, **options):
    await play.command(play.ann, "schedule night", day="monday", time="8pm", zone="UTC", **options)


def let_the_bot_give_roles(play, *names):
    roles = [play.env.guild.create_role(name, permissions=discord.Permissions.none()) for name in names]
    for position, role in enumerate([*roles, play.env.bot.guilds[0].me.top_role], 50):
        play.env.backend.edit_role(play.env.guild.id, role.id, {"position": position})
    return roles


async def make_best(play, person, games=10):
    key = LeaderboardKey(play.env.guild.id, "dice", periods(play.env.now().timestamp())["week"])
    for _ in range(games):
        await play.env.bot.db.write(leaderboards.add_game, key, person.id, person.name, won=True, edge=500_000)


def holders(play, role):
    members = play.env.backend.get_guild(play.env.guild.id).members
    return {user_id for user_id, member in members.items() if role.id in member.role_ids}


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("20:00", "20:00"),
        ("8pm", "20:00"),
        ("20h30", "20:30"),
        ("12 a.m.", "00:00"),
        ("8.15 PM", "20:15"),
        ("20", "20:00"),
    ],
)
def test_times(typed, read):
    assert local_time.read_time(typed) == time.fromisoformat(read)


@pytest.mark.parametrize(
    ("typed", "why"), [("8", "ambiguous"), ("24:00", "unread"), ("13pm", "unread"), ("²", "unread")]
)
def test_times_that_are_refused(typed, why):
    with pytest.raises(Refused, match=why):
        local_time.read_time(typed)


def test_zones():
    assert [local_time.read_zone(each) for each in ("new york", "europe/berlin")] == [
        "America/New_York",
        "Europe/Berlin",
    ]
    for typed in ("EST", "../../etc/passwd", "Etc/GMT+5", ""):
        with pytest.raises(Refused, match="unknown zone"):
            local_time.read_zone(typed)


@pytest.mark.parametrize(
    ("since", "starts"), [("03-23", ["03-29 01:30", "04-05 00:30"]), ("10-19", ["10-25 00:30", "11-01 01:30"])]
)
def test_a_skipped_time_comes_an_hour_later_and_a_repeated_one_once(since, starts):
    weekly, at = Weekly(6, time(2, 30), "Europe/Berlin"), datetime.fromisoformat(f"2026-{since}T00:00Z").timestamp()
    for start in starts:
        assert f"{datetime.fromtimestamp(at := weekly.after(at), UTC):%m-%d %H:%M}" == start


async def test_the_welcome_comes_once_and_its_buttons_start_things():
    async with simulated_server(welcome=True) as server:
        await welcomed(Theatre(server))


async def welcomed(play):
    await play.wait(1)
    await play.restart()
    await play.wait(11)
    [_] = posts(play, "Hello")
    welcome = play.board()
    await play.tap(play.bob, "open-post", on=welcome)
    assert "Manage Server" in told(play)
    for person, button in (play.ann, "post"), (play.bob, "puzzle"), (play.bob, "match"):
        await play.tap(person, f"open-{button}", on=welcome)
    assert posts(play, "A new puzzle") and posts(play, "Match of 5") and "Hand 1 of" in "".join(play.lines)


async def test_nothing_is_posted_twice_after_an_old_backup_is_restored(play):
    await play.command(play.ann, "schedule daily")
    await game_night(play)
    db = play.env.bot.db
    backup = await db.read(jobs.of_server, play.env.guild.id)
    await play.skip_to(EIGHT - timedelta(minutes=10))
    await play.command(play.ann, "dice cancel")
    await play.skip_to(EIGHT)  # Long after Discord has forgotten the nonces.
    before = len(play.env.http_requests)
    for each in backup:
        await db.write(jobs.save, each)
    await play.restart()
    await play.wait(11)
    assert not [each for each in play.env.http_requests[before:] if each.method == "POST" and "/messages" in each.path]
    assert all(each.due_at > EIGHT.timestamp() for each in await db.read(jobs.of_server, play.env.guild.id))


async def test_after_downtime_only_todays_post_is_made(play):
    await play.command(play.ann, "schedule daily")
    await game_night(play)
    await play.skip_to(EIGHT + timedelta(minutes=31))
    assert len(posts(play, "A new puzzle")) == 2 and not posts(play, "game night!")


async def test_turning_it_on_again_repeats_nothing(play):
    for _ in range(2):
        await play.command(play.ann, "schedule daily")
        await play.command(play.ann, "schedule stop", what="daily")
    assert len([each for each in play.env.http_requests if each.method == "POST" and "/messages" in each.path]) == 1


async def test_a_channel_that_stops_working_is_dropped_and_settings_says_why(play):
    play.env.inject_error("POST", f"/channels/{play.room.id}/messages", status=403, code=50013, times=None)
    await play.command(play.ann, "schedule daily")
    for hours in range(1, 14, 2):
        await play.skip_to(datetime(2026, 1, 1, hours, tzinfo=UTC))
    assert len([each for each in play.env.http_requests if each.method == "POST" and "/messages" in each.path]) == 5
    await play.command(play.ann, "settings")
    assert "**stopped**" in told(play) and "HTTP 403" in told(play)


async def test_the_champions_role_moves_and_is_checked_each_time(play):
    [role] = let_the_bot_give_roles(play, "Champion")
    await play.command(play.ann, "schedule daily", champion_role=role)
    for week, (best, games, holder) in enumerate(
        [(play.bob, 10, {play.bob.id}), (play.cy, 9, set()), (play.cy, 10, {play.cy.id})]
    ):
        await make_best(play, best, games)
        await play.skip_to(MONDAY + timedelta(weeks=week))
        assert holders(play, role) == holder
    assert posts(play, "champion: Bob")
    await make_best(play, play.bob)
    play.env.backend.edit_role(play.env.guild.id, role.id, {"permissions": discord.Permissions(ban_members=True).value})
    await play.skip_to(MONDAY + timedelta(weeks=3))
    await play.command(play.ann, "settings")
    assert not holders(play, role) and "permissions that others lack" in told(play)


async def test_a_champion_who_is_forgotten_loses_the_role_and_is_in_no_post(play):
    [role] = let_the_bot_give_roles(play, "Champion")
    await make_best(play, play.bob)
    await play.skip_to(MONDAY)
    await play.command(play.ann, "schedule daily", champion_role=role)
    await play.command(play.bob, "mydata export")
    assert holders(play, role) == {play.bob.id} and 'champion_roles: [{"server"' in told(play)
    await play.command(play.bob, "mydata delete")
    await play.tap(play.bob, "forget")
    await play.command(play.ann, "schedule daily", other := play.env.guild.create_text_channel("other"))
    assert not holders(play, role) and posts(play, "A new puzzle", other) and not posts(play, "Bob", other)


@pytest.mark.parametrize("flaw", ["powers", "override", "above the bot", "above the admin", "everyone"])
async def test_a_role_that_is_a_way_to_power_is_refused(play, flaw):
    env, admin = play.env, play.ann
    lower, role = let_the_bot_give_roles(play, "Manager", "Champion")
    if flaw == "powers":
        env.backend.edit_role(env.guild.id, role.id, {"permissions": discord.Permissions(kick_members=True).value})
    elif flaw == "override":
        env.guild.create_text_channel("secret", overwrites={role: discord.PermissionOverwrite(view_channel=True)})
    elif flaw == "above the bot":
        env.backend.edit_role(env.guild.id, role.id, {"position": 10**6})
    elif flaw == "above the admin":
        rights = discord.Permissions(manage_guild=True, manage_roles=True)
        env.backend.edit_role(env.guild.id, lower.id, {"permissions": rights.value})
        env.backend.add_member_role(env.guild.id, (admin := play.bob).id, lower.id)
    else:
        role = env.guild.default_role
    await play.wait(1)
    await play.command(admin, "schedule daily", champion_role=role)
    assert "That role" in told(play) or "that role" in told(play)
    assert not await env.bot.db.read(jobs.of_server, env.guild.id)


async def test_game_night_pings_its_role_once_and_then_its_players(play, rig):
    rig(TO_20, TO_18)
    await game_night(play, ping=play.env.guild.default_role)
    assert "everyone's" in told(play)
    await game_night(play, ping=(role := play.env.guild.create_role("Players", mentionable=True)))
    await play.command(play.bob, "dice new", quietly=True)
    await play.skip_to(EIGHT - timedelta(minutes=10))
    for person in (play.bob, play.cy):
        await play.tap(person, "join")
    for command in ("dice start", "dice cancel"):
        await play.command(play.bob, command)
        assert "starts by itself" in told(play)
    await play.skip_to(EIGHT)
    await play.wait(5)
    mentions = [
        each.json["allowed_mentions"] for each in play.env.http_requests if "/messages" in each.path and each.json
    ]
    users = [play.bob.id, play.cy.id]
    assert [each for each in mentions if each != {"parse": []}] == [
        {"parse": [], "roles": [role.id]},
        {"parse": [], "users": users},
    ]


async def test_game_night_waits_for_a_game_of_two_and_then_has_its_ten_minutes(play):
    await game_night(play)
    await play.skip_to(EIGHT - timedelta(minutes=11))
    await play.command(play.bob, "dice challenge", player=play.cy, seconds=600)
    await play.tap(play.cy, "accept")
    await play.skip_to(EIGHT - timedelta(minutes=5))
    assert not posts(play, "game night!")
    await play.command(play.cy, "quit")
    await play.wait(20)
    assert len(posts(play, "game night!")) == 1 and "20:05" in told(play)


async def test_a_timed_lobby_is_one_for_each_person_and_gives_way_while_they_are_alone(play):
    await play.command(play.bob, "dice match", starts_in=60)
    await play.command(play.bob, "dice match", play.env.guild.create_text_channel("other"), starts_in=5)
    assert "already have a match waiting" in told(play)
    await play.command(play.cy, "dice new")
    await play.wait(5)
    assert posts(play, "made way") and len(await play.env.bot.db.read(queries.in_channels)) == 1


async def test_game_nights_call_is_tried_again_though_its_lobby_is_up(play):
    await game_night(play)
    play.env.inject_error("POST", f"/channels/{play.room.id}/messages", status=503)
    await play.skip_to(EIGHT - timedelta(minutes=10))
    assert posts(play, "Match of 5") and not posts(play, "game night!")
    await play.wait(45)
    assert len(posts(play, "game night!")) == len(posts(play, "Match of 5")) == 1


async def test_a_match_that_all_but_one_have_left_gives_way_to_game_night(play):
    await game_night(play)
    await play.skip_to(EIGHT - timedelta(minutes=11))
    await play.command(play.bob, "dice match", computers=1, pace="classic")
    await play.tap(play.cy, "join")
    await play.tap(play.bob, "start")
    await play.command(play.cy, "quit")
    await play.skip_to(EIGHT - timedelta(minutes=10))
    assert posts(play, "game night!")


@pytest.mark.parametrize(("joined", "why"), [(1, "Too few came"), (2, "I was away")])
async def test_a_lobby_whose_time_is_long_past_says_truly_why_there_is_no_game(play, joined, why):
    await game_night(play)
    await play.skip_to(EIGHT - timedelta(minutes=10))
    for person in (play.bob, play.cy)[:joined]:
        await play.tap(person, "join")
    await play.skip_to(EIGHT + timedelta(hours=1))
    await play.wait(5)
    assert posts(play, why)
