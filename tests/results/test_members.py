"""Only a server's present members are ranked, under their present names."""

from datetime import UTC, datetime, timedelta

import discord
import pytest

from bot.cli.demo.simulator import text_of
from bot.games.ranking import Standing
from bot.messaging import membership
from bot.periods import Period, name_of
from bot.results import leaderboards
from bot.results.leaderboards import LeaderboardKey, Page
from bot.results.members import Members
from tests.croupier import GUILD
from tests.golden.month import solve
from tests.golden.piles import SEVEN, SIXTEEN, TWENTY, play_a_run
from tests.golden.theatre import Theatre
from tests.schedule.test_posts import told

SUNDAY = datetime(2026, 1, 4, 12, tzinfo=UTC)


@pytest.fixture
async def play(simulated, rig):
    """Bob is the best at everything, and Cy is second."""
    play = Theatre(simulated)
    await play.skip_to(SUNDAY)
    await play.command(play.ann, "schedule daily", quietly=True)
    for person, dice in (play.bob, TWENTY), (play.cy, SIXTEEN):
        rig(dice)
        await play_a_run(play, person)
        await solve(play, person)
    await play.wait(membership.REMEMBERED_FOR)
    return play


async def everything_that_ranks(play, rig):
    play.heard()
    rig(SEVEN)
    await play_a_run(play, play.ann)
    result = text_of(play.board())
    for game in ("piles", "daily"):
        await play.command(play.ann, "leaderboard", game=game)
    await play.tap(play.ann, f"dj:day-daily:{play.env.guild.id}:{SUNDAY.toordinal()}", on=play.board())
    await play.skip_to(SUNDAY + timedelta(hours=12))
    await play.command(play.ann, "leaderboard", game="piles", period="all")
    await play.command(play.ann, "manage reset")
    await play.tap(play.ann, "reset")
    return result + play.heard()


async def test_someone_who_has_left_is_on_no_list_and_takes_no_place(play, rig):
    play.env.guild.remove_member(play.bob)
    shown = await everything_that_ranks(play, rig)
    assert "Bob" not in shown and "2\\. **Cy" not in shown and "champion at Piles: Cy" in shown
    assert "You are number **2** here" in shown and "Today here: Cy" in shown and "the last leaders" in shown


async def test_everyone_has_their_present_name(play, rig):
    play.env.backend.get_guild(play.env.guild.id).members[play.bob.id].nick = "Robert"
    shown = await everything_that_ranks(play, rig)
    assert "Bob" not in shown and "champion at Piles: Robert" in shown and "Today here: Robert" in shown


async def test_someone_with_no_run_left_is_shown_their_place(play):
    play.env.guild.remove_member(play.bob)
    for _ in range(6):
        await play_a_run(play, play.cy)
    await play.command(play.cy, "piles")
    assert "all played" in told(play) and "You are number **1** here" in told(play)


async def test_whoever_comes_back_has_their_rows_again(play):
    play.env.guild.remove_member(play.bob)
    await play.command(play.ann, "leaderboard", game="piles")
    bob = play.env.guild.add_member(play.users[play.bob.id])
    await play.command(bob, "leaderboard", game="piles")
    assert "Bob is number **1**" in told(play)


async def test_they_are_shown_if_discord_cannot_say(play, monkeypatch):
    async def as_after_a_lost_connection(*_, **__):
        return []

    monkeypatch.setattr(discord.Guild, "query_members", as_after_a_lost_connection)
    play.env.inject_error("GET", "/guilds/*/members/*", status=503, times=None)
    await play.command(play.ann, "leaderboard", game="piles")
    assert "1\\. **Bob**" in told(play)
    await play.skip_to(SUNDAY + timedelta(hours=12))
    assert "champion at Piles: Bob" in told(play)


async def test_a_post_asks_by_requests_once_the_gateway_has_had_its_share(play, monkeypatch):
    monkeypatch.setattr(membership, "QUERIES_FOR_JOBS", 0)
    play.env.guild.remove_member(play.bob)
    await play.skip_to(SUNDAY + timedelta(hours=12))
    asked = [each.path for each in play.env.http_requests if "/members/" in each.path]
    assert "champion at Piles: Cy" in told(play) and "Bob" not in told(play) and len(asked) == 2


async def test_nobodys_name_is_stored_with_anothers_result(play):
    await play.command(play.bob, "mydata delete")
    await play.tap(play.bob, "forget")
    await play.wait(5)
    with play.env.bot.db.engine.connect() as connection:
        assert "Bob" not in repr(connection.exec_driver_sql("SELECT * FROM tables").all())


@pytest.mark.parametrize(("last_played", "heading"), [(None, "Piles · this week"), ("blackjack", "Blackjack · all")])
async def test_a_plain_leaderboard_is_of_the_game_played_last_or_else_piles(simulated, rig, last_played, heading):
    play = Theatre(simulated)
    if last_played:
        await solve(play, play.bob)
        rig([11, 11, 11, 4])
        await play.command(play.bob, last_played)
    rig()
    await play.command(play.bob, "dice solo")
    await play.tap(play.bob, "stand")
    await play.skip_to(SUNDAY + timedelta(days=1))
    await play.command(play.ann, "leaderboard")
    assert heading in told(play)


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_pages_and_places_close_up_over_those_who_have_left(club):
    key = LeaderboardKey(GUILD, "piles", name_of(Period.WEEK, club.now))
    club.run(lambda tx: [leaderboards.put(tx, key, n, Standing(f"P{n}", score=1000 - n)) for n in range(1, 301)])
    answers, queries = {}, 0
    while True:  # Every even one has left.
        found = club.run(
            leaderboards.leaderboard, members := Members(answers), 41, GUILD, Page("piles", Period.WEEK, 1), club.now
        )
        if not members.to_ask_about:
            break
        queries += 1
        answers |= {n: f"P{n}" if n % 2 else None for n in [*members.to_ask_about, *members.next_in_line][:99]}
    assert [(place, row.name) for place, row in found.rows] == [(n, f"P{2 * n - 1}") for n in range(11, 21)]
    assert (found.own.place, found.more, queries) == (21, True, 1)
