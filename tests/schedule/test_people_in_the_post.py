"""The daily post names yesterday's players and game night's winner."""

from datetime import timedelta

import pytest

from tests.golden.evenings import TO_18, TO_20
from tests.golden.piles import SEVEN, SIXTEEN, TWENTY, play_a_run
from tests.golden.theatre import Theatre
from tests.schedule.test_posts import EIGHT, MONDAY, game_night, told

TUESDAY = MONDAY + timedelta(days=1)


@pytest.fixture
async def play(simulated):
    play = Theatre(simulated)
    await play.skip_to(MONDAY)
    await play.command(play.ann, "schedule daily")
    return play


async def test_it_has_each_players_best_run_with_the_best_first_and_the_flawless_marked(play, rig):
    await play.skip_to(TUESDAY)
    for dice in (SEVEN, TWENTY):
        rig(dice)
        await play_a_run(play, play.bob)
    rig(SIXTEEN)
    await play.command(play.cy, "piles")
    for move in ("c", "d", "b", "a", "stand"):
        await play.tap(play.cy, move)
    assert "Today here: Bob\u00a020, " in told(play) and " · **you 12**" in told(play)
    await play.skip_to(TUESDAY + timedelta(days=1))
    assert "🥇 20 points · **Bob**\u00a0💎\n    │ Cy\u00a012\n" in told(play) and "<12 Jan 00:00>" in told(play)


@pytest.mark.parametrize("since", [None, "was blocked", "deleted his data", "left", "game night was moved"])
async def test_it_names_game_nights_winner_once_unless_he_is_gone(play, rig, since):
    rig(TWENTY)
    await play_a_run(play, play.bob)
    rig(TO_20, TO_18)
    await game_night(play, game="dice", games=1)
    await play.skip_to(EIGHT - timedelta(minutes=10))
    for person in (play.bob, play.cy):
        await play.tap(person, "join")
    await play.skip_to(EIGHT)
    await play.wait(3)
    for person in (play.bob, play.cy):
        await play.tap(person, "stand")
    if since == "was blocked":
        await play.command(play.ann, "manage block", player=play.bob)
    elif since == "deleted his data":
        await play.command(play.bob, "mydata delete")
        await play.tap(play.bob, "forget")
    elif since == "left":
        play.env.guild.remove_member(play.bob)
    elif since:
        await play.command(play.ann, "schedule night", day="friday")
    await play.skip_to(TUESDAY)
    is_there = since in (None, "game night was moved")
    assert (
        ("Game night was won by **Bob**" in told(play))
        == ("Bob" in told(play))
        == ("runs of" in told(play))
        == is_there
    )
    await play.skip_to(TUESDAY + timedelta(days=1))
    assert "Piles this week" in told(play) and "Game night" not in told(play)
