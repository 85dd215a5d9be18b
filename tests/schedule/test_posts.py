"""The welcome, the daily post and game night."""

from datetime import UTC, datetime, timedelta

import discord
import pytest

from bot.cli.demo.simulator import simulated_server, text_of
from bot.schedule import jobs
from bot.tables import queries
from tests.golden.evenings import TO_18, TO_20
from tests.golden.theatre import Theatre

MONDAY = datetime(2026, 1, 5, tzinfo=UTC)
EIGHT = MONDAY + timedelta(hours=20)
DAILY, LOBBY = "Piles this week", "If you are alone, you play a computer."


@pytest.fixture
def play(simulated):
    return Theatre(simulated)


def posts(play, words, room=None):
    return [message for message in (room or play.room).history() if words in text_of(message)]


def told(play):
    return "\n".join(play.lines).rpartition("\n> ")[2]


def sent(play):
    return [each for each in play.env.http_requests if each.method == "POST" and each.path.endswith("/messages")]


async def game_night(play, **options):
    await play.command(play.ann, "schedule night", day="monday", time="8pm", zone="UTC", **options)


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
    assert posts(play, DAILY) and posts(play, "A match of 5") and "Hand 1 of" in "".join(play.lines)


async def test_nothing_is_posted_twice_after_an_old_backup_is_restored(play):
    await play.command(play.ann, "schedule daily")
    await game_night(play)
    db = play.env.bot.db
    backup = await db.read(jobs.of_server, play.env.guild.id)
    await play.skip_to(EIGHT - timedelta(minutes=10))
    [(lobby_id, _)] = await db.read(queries.in_channels)
    await db.write(queries.remove, lobby_id)  # The backup knows nothing of it.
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
    assert len(posts(play, DAILY)) == 1 and len(sent(play)) == 2 and not posts(play, LOBBY)


async def test_turning_it_on_again_repeats_nothing(play):
    for _ in range(2):
        await play.command(play.ann, "schedule daily")
        await play.command(play.ann, "schedule stop", what="daily")
    assert len(sent(play)) == 1


async def test_a_refused_post_is_tried_a_few_times_and_again_the_next_day(play):
    play.env.inject_error("POST", f"/channels/{play.room.id}/messages", status=403, code=50013, times=None)
    await play.command(play.ann, "schedule daily")
    for hours in range(1, 14, 2):
        await play.skip_to(datetime(2026, 1, 1, hours, tzinfo=UTC))
    await play.command(play.ann, "settings")
    assert len(sent(play)) == 5 and "⚠️ Discord refused" in told(play) and "Next: <02 Jan 00:00>" in told(play)
    play.env.backend.faults.clear()
    await play.skip_to(datetime(2026, 1, 2, tzinfo=UTC))
    await play.command(play.ann, "settings")
    assert posts(play, DAILY) and "⚠️" not in told(play)


async def test_a_quiet_week_is_one_card_and_settings_says_when_it_rests(play):
    await play.command(play.ann, "schedule daily")
    for day in range(2, 11):
        await play.skip_to(datetime(2026, 1, day, tzinfo=UTC))
    await play.command(play.ann, "settings")
    assert len(posts(play, DAILY)) == 1 and "It is paused" in told(play) and "Next:" not in told(play)


async def test_the_daily_post_has_a_time_of_its_own_and_nothing_is_guessed(play):
    await play.command(play.ann, "schedule daily", time="7:30", zone="EST")
    assert "Which time" in told(play) and not await play.env.bot.db.read(jobs.of_server, play.env.guild.id)
    await play.tap(play.ann, "schedule-pick")  # The last choice.
    assert "Which time zone?" in told(play) and "[New York · 19:00 · clocks change" in told(play)
    await play.tap(play.ann, play.button("schedule-pick").rpartition(":")[0] + ":0")
    assert "at 19:30 in time zone America/New York" in told(play) and "Next: <02 Jan 00:30>" in told(play)


@pytest.mark.parametrize(
    ("time", "night", "starts"),
    [("midnight", "Saturday and Sunday", "04 Jan 00:00"), ("0:00", "Friday and Saturday", "03 Jan 00:00")],
)
async def test_a_game_night_at_midnight_names_both_its_days(play, time, night, starts):
    await play.command(play.ann, "schedule night", day="saturday", time=time, zone="UTC")
    assert f"in the night between {night}, at 00:00" in told(play) and f"Next: <{starts}>" in told(play)
    await play.command(play.ann, "schedule night", time="8pm")
    assert "Saturday, at 20:00" in told(play)


async def test_a_zone_in_the_time_is_used_unless_another_is_given(play):
    await play.command(play.ann, "schedule night", day="friday", time="7:30 Seattle")
    await play.tap(play.ann, "schedule-pick")  # The last choice.
    assert "at 19:30 in time zone America/Los Angeles" in told(play)
    await play.command(play.ann, "schedule night", time="8pm EST", zone="UTC+8")
    assert "at 20:00 in time zone UTC+08:00" in told(play)


async def test_a_place_that_is_not_known_is_said_to_be(play):
    await play.command(play.ann, "schedule daily", zone="@everyone's Narnia")
    assert "I don't know the place “@\\u200beveryone's Narnia”" in told(play)
    assert not await play.env.bot.db.read(jobs.of_server, play.env.guild.id)


@pytest.mark.parametrize(
    ("time", "zone", "day"), [("8am", "Sydney", "Tuesday"), ("6pm", "Seattle", "Sunday"), ("9am", "Berlin", "Monday")]
)
async def test_the_reply_names_the_local_day_of_the_champion(play, time, zone, day):
    await play.command(play.ann, "schedule daily", time=time, zone=zone)
    assert f"{day}'s post names the week's champion." in told(play)


@pytest.mark.parametrize("is_stopped_between", [False, True])
async def test_a_day_has_one_post_however_its_time_is_moved(play, is_stopped_between):
    await play.command(play.ann, "schedule daily", time="9am", zone="UTC")
    for hour in (9, 24 + 9, 24 + 12):
        await play.skip_to(datetime(2026, 1, 1, tzinfo=UTC) + timedelta(hours=hour))
    if is_stopped_between:
        await play.command(play.ann, "schedule stop", what="daily")
    await play.command(play.ann, "schedule daily", time="6pm")
    assert "Next: <03 Jan 18:00>" in told(play)
    await play.skip_to(datetime(2026, 1, 2, 18, tzinfo=UTC))
    assert len(sent(play)) == 2
    await play.skip_to(datetime(2026, 1, 3, 18, tzinfo=UTC))
    assert len(sent(play)) == 3


async def test_a_post_that_is_moved_to_an_hour_that_has_passed_comes_at_once_if_the_day_has_had_none(play):
    await play.command(play.ann, "schedule daily", time="6pm", zone="UTC")
    await play.skip_to(datetime(2026, 1, 2, 12, tzinfo=UTC))
    await play.command(play.ann, "schedule daily", time="9am")
    assert len(sent(play)) == 2 and "Next: <03 Jan 09:00>" in told(play)


async def test_a_post_that_is_missed_until_the_day_is_over_is_dropped(play):
    await play.command(play.ann, "schedule daily", time="9pm", zone="UTC")
    await play.skip_to(datetime(2026, 1, 3, 1, tzinfo=UTC))
    assert len(sent(play)) == 1
    await play.skip_to(datetime(2026, 1, 3, 21, tzinfo=UTC))
    assert len(sent(play)) == 2


async def test_a_post_that_moves_away_and_back_is_in_each_channel_once(play):
    other = play.env.guild.create_text_channel("other")
    for channel in (play.room, other, play.room):
        await play.command(play.ann, "schedule daily", channel=channel)
        await play.skip_to(play.env.now() + timedelta(minutes=20))
    assert len(sent(play)) == 2 and len(posts(play, DAILY)) == len(posts(play, DAILY, other)) == 1


async def test_options_that_are_left_out_are_kept_and_shown(play):
    await game_night(play, games=3, ping=play.env.guild.create_role("Players", mentionable=True))
    await play.command(play.ann, "schedule night", time="21:00")
    assert all(
        part in told(play) for part in ("Monday, at 21:00 in time zone UTC", "3 games", "ping <@&", "<05 Jan 21:00>")
    )


@pytest.mark.parametrize("change", ["stop", "tomorrow", "five past", "cancel"])
async def test_an_open_lobby_follows_a_change(play, change):
    await game_night(play)
    await play.skip_to(EIGHT - timedelta(minutes=10))
    for person in (play.bob, play.cy):
        await play.tap(person, "join")
    await play.skip_to(EIGHT - timedelta(minutes=4))
    if change == "stop":
        await play.command(play.ann, "schedule stop", what="night")
    elif change == "cancel":
        await play.command(play.ann, "dice cancel")
        await game_night(play)
    else:
        await play.command(
            play.ann, "schedule night", **{"day": "tuesday"} if change == "tomorrow" else {"time": "20:05"}
        )
    await play.skip_to(EIGHT + timedelta(minutes=1))
    assert not posts(play, "Game 1 of") and len(posts(play, LOBBY)) == (change in ("five past", "cancel"))
    await play.skip_to(EIGHT + timedelta(minutes=5))
    await play.wait(5)
    assert bool(posts(play, "Game 1 of")) == (change == "five past")


async def test_settings_tells_what_has_gone_wrong_and_what_to_do(play):
    guild, other = play.env.guild, play.env.guild.create_text_channel("other")
    await play.command(play.ann, "schedule daily", channel=other)
    manager = guild.create_role("Manager", permissions=discord.Permissions(manage_guild=True))
    play.env.backend.add_member_role(guild.id, play.cy.id, manager.id)
    room = guild.create_text_channel("night", overwrites={play.cy: discord.PermissionOverwrite(mention_everyone=False)})
    role = guild.create_role("Players", mentionable=True)
    await play.command(play.cy, "schedule night", room, day="monday", time="8pm", zone="UTC", ping=role)
    await play.env.bot.get_channel(other.id).delete()
    play.env.backend.edit_role(guild.id, role.id, {"mentionable": False})
    await play.wait(1)
    await play.command(play.ann, "settings")
    assert all(part in told(play) for part in ("has been deleted", "can't ping that role", "Last week:"))
    await play.skip_to(EIGHT - timedelta(minutes=10))
    assert posts(play, LOBBY, room) and not any(each.json["allowed_mentions"].get("roles") for each in sent(play))


async def test_game_night_waits_for_a_lobby_of_two(play):
    await game_night(play)
    await play.skip_to(EIGHT - timedelta(minutes=11))
    await play.command(play.bob, "dice match", starts_in=60, games=2)
    await play.tap(play.cy, "join")
    for minutes in (-10, 31):
        await play.skip_to(EIGHT + timedelta(minutes=minutes))
    await play.command(play.ann, "settings")
    assert posts(play, "A match of 2") and not posts(play, "A match of 5") and "Another game held" in told(play)


async def test_the_welcome_waits_for_a_channel_where_members_can_answer(play):
    everyone = play.env.guild.default_role
    await play.env.bot.get_channel(play.room.id).set_permissions(
        play.env.bot.guilds[0].default_role, send_messages=False
    )
    now = play.env.now().timestamp()
    await play.env.bot.db.write(jobs.save, jobs.Welcome(play.env.guild.id, due_at=now, joined_at=now))
    play.env.guild.create_text_channel("secret", overwrites={everyone: discord.PermissionOverwrite(view_channel=False)})
    await play.wait(60)
    assert not sent(play)
    chat = play.env.guild.create_text_channel("chat")
    await play.wait(45)
    assert len(sent(play)) == 1 and posts(play, "Hello", chat)


async def test_a_welcome_that_discord_refuses_is_given_up_a_day_after_joining():
    async with simulated_server(welcome=True) as server:
        play = Theatre(server)
        play.env.inject_error("POST", f"/channels/{play.room.id}/messages", status=403, code=50013, times=None)
        joined = play.env.now()
        await play.restart()
        for hours in range(2, 25, 2):
            await play.skip_to(joined + timedelta(hours=hours))
        tries = len(sent(play))
        play.env.backend.faults.clear()
        for hours in range(26, 144, 12):
            await play.skip_to(joined + timedelta(hours=hours))
        assert not posts(play, "Hello") and len(sent(play)) == tries == 5
        assert not await play.env.bot.db.read(jobs.due, float("inf"))


async def test_a_refused_welcome_is_tried_again_at_a_midnight_within_its_day(play):
    await play.skip_to(noon := datetime(2026, 1, 1, 12, tzinfo=UTC))
    play.env.inject_error("POST", f"/channels/{play.room.id}/messages", status=403, code=50013, times=None)
    welcome = jobs.Welcome(play.env.guild.id, due_at=noon.timestamp(), joined_at=noon.timestamp())
    await play.env.bot.db.write(jobs.save, welcome)
    for hours in range(1, 12, 2):
        await play.skip_to(noon + timedelta(hours=hours))
    assert len(sent(play)) == 5
    play.env.backend.faults.clear()
    await play.skip_to(noon + timedelta(hours=12))
    assert len(posts(play, "Hello")) == 1


async def test_game_night_pings_its_role_once_and_then_its_players(play, rig):
    rig(TO_20, TO_18)
    await game_night(play, ping=play.env.guild.default_role)
    assert "I never ping everyone" in told(play)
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
    assert not posts(play, LOBBY)
    await play.command(play.cy, "quit")
    await play.wait(20)
    assert len(posts(play, LOBBY)) == 1 and "20:05" in told(play)


async def test_a_timed_lobby_is_one_for_each_person_and_gives_way_while_they_are_alone(play):
    await play.command(play.bob, "dice match", starts_in=60)
    await play.command(play.bob, "dice match", play.env.guild.create_text_channel("other"), starts_in=5)
    assert "already have a match waiting" in told(play)
    await play.command(play.cy, "dice new")
    await play.wait(5)
    assert posts(play, "made way") and len(await play.env.bot.db.read(queries.in_channels)) == 1


async def test_a_match_that_all_but_one_have_left_gives_way_to_game_night(play):
    await game_night(play)
    await play.skip_to(EIGHT - timedelta(minutes=11))
    await play.command(play.bob, "dice match", computers=1, pace="classic")
    await play.tap(play.cy, "join")
    await play.tap(play.bob, "start")
    await play.command(play.cy, "quit")
    await play.skip_to(EIGHT - timedelta(minutes=10))
    assert posts(play, LOBBY)


@pytest.mark.parametrize(("joined", "why"), [(0, "Nobody joined"), (1, "I was away")])
async def test_a_lobby_whose_time_is_long_past_says_truly_why_there_is_no_game(play, joined, why):
    await game_night(play)
    await play.skip_to(EIGHT - timedelta(minutes=10))
    for person in (play.bob, play.cy)[:joined]:
        await play.tap(person, "join")
    await play.skip_to(EIGHT + timedelta(hours=1))
    await play.wait(5)
    assert posts(play, why)


async def test_a_new_game_night_is_of_piles_together_and_one_person_gets_a_game(play):
    await game_night(play)
    assert "Piles together. A match of 3 games." in told(play)
    await play.skip_to(EIGHT - timedelta(minutes=10))
    assert posts(play, "Game night\n**👥 Piles together**")
    await play.tap(play.bob, "join")
    await play.skip_to(EIGHT)
    await play.wait(3)
    assert posts(play, "Game 1 of 3") and posts(play, "🤖Computer") and posts(play, "45 s a move")
    assert {"a", "join"} <= play.buttons(play.board()).keys()


@pytest.mark.parametrize("minutes_past", [-5, 8])
async def test_a_change_of_game_closes_the_lobby_and_opens_another(play, minutes_past):
    await game_night(play)
    await play.skip_to(EIGHT + timedelta(minutes=minutes_past))
    assert len(posts(play, LOBBY)) == 1
    await play.command(play.ann, "schedule night", game="dice")
    await play.wait(5)
    [lobby] = posts(play, LOBBY)
    assert "Dice**\nA match of 5 games." in text_of(lobby) and posts(play, "An admin has changed game night")
    await play.command(play.ann, "schedule night", games=2)
    assert "Dice. A match of 2 games." in told(play)


async def test_a_newcomer_reaches_a_game_against_the_computer_in_three_taps():
    async with simulated_server(welcome=True) as server:
        await (play := Theatre(server)).wait(1)
        for button in ("open-piles-together", "computer", "start"):
            await play.tap(play.bob, button)
        assert "to a pile" in told(play) and "🤖Computer" in told(play)
