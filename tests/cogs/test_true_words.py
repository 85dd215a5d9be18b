"""What a board or a reply says is true for whoever reads it, and whenever they do."""

import re

import pytest

from bot.i18n import FOLDER
from tests.cogs.test_plain_answers import Reader

GROUP_DM = {"context": 2, "guild_id": None, "authorizing_integration_owners": {"1": "1"}}


@pytest.fixture
def play(simulated):
    return Reader(simulated)


async def test_a_refusal_names_the_host_only_where_there_is_one_who_may(play):
    await play.command(play.bob, "dice new")
    await play.tap(play.cy, "join")
    play.heard()
    await play.command(play.bob, "dice kick", player=play.cy)
    assert "Only a moderator (Manage Messages) can remove" in play.heard()
    await play.command(play.bob, "dice cancel")
    await play.command(play.bob, "dice match")
    await play.tap(play.cy, "join")
    for command, options in ("dice kick", {"player": play.bob}), ("dice cancel", {}), ("dice start", {}):
        play.heard()
        await play.command(play.cy, command, **options)
        assert "Bob" in (shown := play.heard()) and "whoever" not in shown
    await play.tap(play.bob, "leave")
    await play.tap(dee := play.newcomer("Dee"), "join")
    for person in (play.cy, dee):  # Cy only stands in for the host, and may not.
        for command, options in ("dice kick", {"player": dee}), ("dice cancel", {}):
            play.heard()
            await play.command(person, command, **options)
            assert "Only a moderator" in play.heard()


async def test_a_review_after_a_cancelled_game_names_its_own_game_and_time(play, rig):
    rig([10, 11, 9, 9])
    await play.command(play.ann, "blackjack")
    await play.wait(500)
    await play.duel()
    await play.command(play.ann, "dice cancel")
    play.heard()
    await play.command(play.ann, "review")
    assert re.search(r"Review: Blackjack\n.*last finished game.*<in -50\d s>", play.heard())


async def test_time_runs_out_once(play, rig):
    rig([1] * 9, [1] * 9)
    await play.duel()
    await play.tap(play.ann, "roll")
    await play.wait(46)
    assert "Time ran out for Bob" in play.heard()
    for action in ("roll", "roll", "stand"):
        await play.tap(play.ann, action)
        assert "Time ran out" not in play.heard()


async def test_no_safe_rolls_are_claimed_where_none_could_be_made(play):
    await play.duel(goal=5, pace="quick")
    await play.tap(play.ann, "rules")
    assert "Closest to 5" in (shown := play.heard()) and "safe roll" not in shown


async def test_a_lobby_promises_no_time_that_its_game_does_not_give(play):
    await play.command(play.ann, "dice new", computers=1)
    assert "45 s" not in play.heard()
    await play.tap(play.ann, "start")
    assert "10 min" in play.heard()


async def test_an_old_board_does_not_say_that_its_game_goes_on(play):
    await play.duel()
    await play.command(play.ann, "board")
    assert "⬇️" in (shown := play.heard()) and "goes on" not in shown


def test_a_time_that_stays_on_a_result_is_in_a_sentence_with_no_tense():
    """Or it reads "comes 24 hours ago". The rest are on boards that are redrawn when their time is up."""
    sentences = re.findall(
        r'(?m)^msgid "(.*(?:next|Next) (?:puzzle|run).*\{when\}.*)"', (FOLDER / "dicejack.pot").read_text("utf-8")
    )
    assert sorted(sentences) == ["Next puzzle: {when}.", "Next run: {when}."]


async def test_a_review_of_a_match_keeps_ties_apart_from_wins(play, rig):
    rig([6, 6, 6, 3], [6, 6, 6])
    await play.command(play.ann, "dice match", games=3)
    await play.tap(play.bob, "join")
    await play.tap(play.ann, "start")
    for _ in range(2):
        await play.tap(play.ann, "stand")
        await play.tap(play.bob, "stand")
        assert "Ann and Bob share game" in play.heard()
        await play.wait(6)
    for person, action in (play.ann, "roll"), (play.bob, "stand"):
        await play.tap(person, action)
    await play.command(play.ann, "review")
    assert "You won 1 of 3 games, and tied for first in 2" in play.heard()


async def test_three_who_share_a_game_are_all_named(play, rig):
    rig(*[[6, 6, 6]] * 3)
    people = [play.newcomer(name) for name in ("Maximiliana", "Wolfgang Amadeus", "Bartholomew")]
    await play.command(people[0], "dice match")
    for person, action in (people[1], "join"), (people[2], "join"), (people[0], "start"):
        await play.tap(person, action)
    for person in people:
        await play.tap(person, "stand")
    assert re.search(r"Maximiliana, Wolfgang.* and Bartholomew share game 1", play.heard())


async def test_a_match_that_nobody_played_names_no_winner_of_a_game(play):
    await play.command(play.ann, "dice piles", games=1)
    await play.tap(play.bob, "join")
    await play.tap(play.ann, "start")
    for seconds in (46, 9, 46):
        play.heard()
        await play.wait(seconds)
    assert "No winner" in (shown := play.heard()) and " wins " not in shown and " share " not in shown


async def test_a_blocked_persons_join_is_answered_once_and_in_private(play):
    await play.command(play.ann, "manage block", player=play.bob)
    await play.command(play.ann, "dice new")
    play.heard()
    await play.type(play.bob, "join")
    assert "in Bob's DM" in (shown := play.heard()) and "blocked you" in shown and "in #games" not in shown
    await play.wait(10)
    await play.type(play.bob, "join")
    assert "message" not in play.heard()


@pytest.mark.parametrize("command", ["dice match", "dice new", "dice join"])
async def test_outside_a_server_nobody_is_told_to_ask_an_admin(play, command):
    await play.command(play.ann, command, play.dm(play.ann), discord_says=GROUP_DM)
    assert "admin" not in (shown := play.heard()) and "Play Piles" in shown


@pytest.mark.parametrize(
    ("typed", "meaning"), [("jogar", "roll"), ("pile c", "c"), ("Stapel B", "b"), ("pilha d", "d")]
)
def test_words_that_people_type_in_a_channel(vocabulary, typed, meaning):
    assert vocabulary.parse(typed, in_dm=False) == vocabulary.parse(typed, in_dm=True) == meaning
    assert vocabulary.languages_of(typed) != frozenset()
