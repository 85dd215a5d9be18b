"""Things that players really do, and that must get an answer which is true and easy to act on."""

import re

import discord
import pytest

from tests.golden.theatre import Theatre


class Reader(Theatre):
    async def duel(self, **options):
        await self.command(self.ann, "dice new", quietly=True, **options)
        await self.tap(self.bob, "join", quietly=True)
        await self.tap(self.ann, "start", quietly=True)


@pytest.fixture
def play(simulated):
    return Reader(simulated)


@pytest.mark.parametrize("where", ["in a lobby", "out of a game"])
async def test_commands_go_to_the_private_game_of_someone_who_is_not_playing_here(play, rig, where):
    rig([6, 6, 2, 2])
    await (play.command(play.ann, "dice new") if where == "in a lobby" else play.duel(goal=5))
    if where == "out of a game":
        await play.tap(play.ann, "roll")
    await play.command(play.ann, "dice solo", quietly=True)
    play.heard()
    for command, answer in ("roll", "6, aiming for 21"), ("hint", "Roll is my advice"), ("quit", "Short of goal"):
        await play.command(play.ann, command)
        assert answer in play.heard()


async def test_hit_and_stay_are_cards_even_in_a_competition(play, rig):
    rig([2, 3, 9, 9, 4])
    await play.duel()
    await play.command(play.ann, "blackjack", quietly=True)
    for command, answer in ("hit", "You have 9"), ("stay", "You lost"), ("stay", "You stand on 0"):
        await play.command(play.ann, command)
        assert answer in play.heard()


async def test_play_again_keeps_what_the_opener_chose_and_follows_the_settings_for_the_rest(play):
    await play.command(play.ann, "dice new", order="seats", computers=1)
    await play.command(play.ann, "dice cancel")
    await play.command(play.ann, "settings", goal=30, round_seconds=20, order="free")
    await play.tap(play.ann, "again")
    await play.tap(play.bob, "join", quietly=True)
    await play.tap(play.ann, "start")
    assert "Closest to 30 wins" in (shown := play.heard()) and "20 s a move" in shown


async def test_options_that_cannot_be_used_are_not_dropped_in_silence(play, rig):
    rig([2, 3, 9, 9])
    dm = play.dm(play.ann)
    await play.command(play.bob, "dice new")
    await play.command(play.ann, "dice new", goal=15)
    assert "lobby open, for Bob" in (shown := play.heard()) and "As a moderator" in shown
    await play.tap(play.ann, "join")
    assert "🙂 **Ann**" in (shown := play.heard()) and "You're in." in shown
    await play.command(play.ann, "dice new", goal=15)
    assert "didn't use your options" in (shown := play.heard()) and "</dice cancel>" in shown
    await play.type(play.ann, "blackjack five", dm)
    assert "didn't catch a number" in (shown := play.heard()) and "Hit or stay?" in shown and "Quit" not in shown
    await play.type(play.ann, "blackjack rounds:10", dm)
    assert "didn't use your options" in play.heard()
    await play.type(play.ann, "stay", dm)
    await play.type(play.ann, "blackjack rounds:10", dm)
    assert "Hand 1 of 10" in play.heard()


async def test_review_stats_and_again_can_be_typed_in_a_dm_and_leave_in_a_game(play, rig):
    rig([10, 11, 9, 9])
    await play.type(play.ann, "blackjack 2", play.dm(play.ann))
    for word, answer in ("review", "You won 2 of 2"), ("stats", "Blackjack: 2 wins"), ("again", "All time: 4 wins"):
        await play.type(play.ann, word, play.dm(play.ann))
        assert answer in play.heard()
    await play.duel()
    await play.type(play.bob, "leave")
    assert "Bob left" in play.heard()


async def test_the_bots_role_can_be_mentioned_before_a_word(play):
    env = play.env
    role, other = env.guild.create_role("Dicejack"), env.guild.create_role("Gamers")
    env.bot.get_guild(env.guild.id).get_role(role.id).tags = discord.RoleTags({"bot_id": env.bot.user.id})
    await play.duel()
    await play.type(play.bob, f"<@&{other.id}> roll")
    await play.type(play.ann, f"<@&{role.id}> roll")
    assert "Ann rolled" in (shown := play.heard()) and "Bob rolled" not in shown


async def test_there_is_one_turn_ping_at_a_time_and_none_after_the_end(play, rig):
    rig([3, 3], [2, 2])
    await play.duel(order="seats")
    for person, button in (play.ann, "roll"), (play.bob, "roll"), (play.ann, "stand"), (play.bob, "stand"):
        [ping] = [message for message in play.room.history() if "your turn" in message.content]
        assert ping.content.startswith(person.mention)
        await play.tap(person, button)
    assert not [message for message in play.room.history() if message.content]


async def test_a_review_names_the_worst_mistake_and_has_the_figures_a_tap_away(play, rig):
    rig([6, 6, 5, 9, 6], first=[[10, 10, 9, 9]])
    dm = play.dm(play.ann)
    for word in ("blackjack 2", "stay", "hint", "stay", "review"):
        play.heard()
        await play.type(play.ann, word, dm)
    assert "Review: Blackjack" in (shown := play.heard()) and re.search(r"(?s)Hand 2: .* 12.*48%.*15%", shown)
    await play.tap(play.ann, "review-moves", dm)
    assert "the best move: 1 of 2" in play.heard()
    await play.command(play.bob, "stats", player=play.ann)
    await play.tap(play.bob, "stats-details")
    assert "More about Ann" in (shown := play.heard()) and "the best move: 1 of 2" in shown


async def test_a_review_is_of_the_game_just_played(play, rig):
    rig([10, 11, 9, 9], [3], [2])
    await play.command(play.ann, "blackjack")
    await play.command(play.ann, "dice new", computers=1)
    for person, button in (play.bob, "join"), (play.ann, "start"), (play.bob, "roll"):
        await play.tap(person, button)
    await play.command(play.ann, "quit")
    play.heard()
    await play.command(play.ann, "review")
    assert "still going on without you" in (shown := play.heard()) and "won" not in shown
    await play.command(play.cy, "daily", date="2025-12-25")
    while "hit" in play.buttons(play.board()):
        await play.tap(play.cy, "hit")
    assert "Practice" in play.heard()
    await play.command(play.cy, "review")
    assert "Review: Puzzle practice" in (shown := play.heard()) and "You solved" not in shown


async def test_the_code_that_was_saved_in_hand_1_is_under_proof(play, rig):
    rig([10, 10, 9, 9])
    dm = play.dm(play.ann)
    for word in ("blackjack 5", "rules"):
        await play.type(play.ann, word, dm)
    await play.tap(play.ann, "code", dm)
    [saved] = re.findall("`([0-9a-f]{64})`", play.heard())
    for word in (*["stay"] * 5, "review"):
        await play.type(play.ann, word, dm, quietly=True)
    await play.tap(play.ann, "review-proof", dm)
    assert f"Hand 1: `{saved}`" in play.heard()


async def test_a_game_that_would_be_void_says_so(play):
    await play.duel()
    await play.command(play.bob, "quit")
    assert "unless nobody rolls" in play.heard()
    await play.tap(play.ann, "hint")
    assert "If nobody does, there is no game" in (shown := play.heard()) and "100%" not in shown


async def test_the_leaderboard_opens_on_the_game_that_was_played_and_knows_a_new_name(play, rig):
    rig([10, 11, 9, 9])
    await play.command(play.ann, "blackjack", quietly=True)
    play.env.backend.get_guild(play.env.guild.id).members[play.ann.id].nick = "Annie"
    await play.command(play.ann, "leaderboard")
    assert "Blackjack · all time" in (shown := play.heard()) and "**Annie** · 1 win, 0 losses" in shown
    await play.tap(play.ann, "rank-dice-all")
    assert "Dice · all time" in play.heard()


async def test_auto_against_computers_says_what_it_did(play):
    await play.command(play.ann, "dice new", computers=1)
    await play.tap(play.ann, "start")
    await play.tap(play.ann, "auto")
    assert "I played for Ann" in (shown := play.heard()) and "Auto is on" not in shown


async def test_a_lone_survivor_who_has_stood_is_not_asked_again(play, rig):
    rig([3], [4, 6])
    await play.duel(goal=6)
    for person, button in (play.ann, "roll"), (play.bob, "roll"), (play.ann, "stand"), (play.bob, "roll"):
        await play.tap(person, button)
    assert "Ann wins!" in (shown := play.heard()) and "Ann\u00a01 · Bob\u00a00" in shown


async def test_small_things_are_said_truly(play, rig):
    rig([3, 3, 9, 9], [3])
    await play.duel()
    await play.tap(play.ann, "roll")
    for person in (play.ann, play.bob):
        await play.tap(person, "quit")
        assert "Leave this game?" in (shown := play.heard()) and f"{person.name} left" not in shown
        await play.tap(person, "quit-confirmed")
    assert "Everyone left." in play.heard()
    await play.command(play.ann, "settings", round_seconds=1)
    assert "**1 second**" in play.heard()
    await play.command(play.ann, "stats", player=play.cy)
    assert "No games yet" in (shown := play.heard()) and "Start with" not in shown
    await play.type(play.ann, "blackjack 5", dm := play.dm(play.ann))
    await play.tap(play.ann, "quit", dm)
    assert "quit" not in play.buttons(play.board(dm))


async def test_hit_is_about_cards_even_beside_a_dice_lobby(play):
    await play.command(play.ann, "dice new")
    play.heard()
    await play.command(play.ann, "hit")
    assert "You have no game going" in play.heard()


async def test_a_reset_needs_manage_server_when_it_is_confirmed_too(play, rig):
    rig([10, 11, 9, 9])
    await play.command(play.ann, "blackjack", quietly=True)
    await play.command(play.ann, "manage reset")
    confirm = play.buttons(play.board())["reset"]
    await play.tap(play.bob, confirm)
    await play.tap(play.ann, f"dj:reset:{play.env.guild.id + 1}:0", on=play.board())
    assert play.heard().count("That needs Manage Server") == 2
    await play.command(play.ann, "leaderboard")
    assert "Blackjack · all time" in play.heard()


@pytest.mark.parametrize(
    ("dice", "told"), [([4], "stand to win"), ([3], "standing shares the win"), ([2], "standing loses")]
)
async def test_the_last_to_choose_is_told_what_standing_brings(play, rig, dice, told):
    rig(dice, [3])
    await play.duel()
    for person, button in (play.ann, "roll"), (play.bob, "roll"), (play.bob, "stand"):
        play.heard()
        await play.tap(person, button)
    assert told in (shown := play.heard()) and ("Stand blue" in shown) == (told == "stand to win")


async def test_someone_elses_leaderboard_keeps_its_own_line(play):
    await play.command(play.cy, "leaderboard")
    play.heard()
    await play.tap(play.ann, "rank-dice-week")
    assert (shown := play.heard()).startswith("+ message 2 in #games, seen by one person") and "~ message" not in shown


async def test_a_game_can_be_reviewed_while_its_match_goes_on_and_after_that_is_cancelled(play, rig):
    rig([6, 6, 3, 5], [6, 6, 3, 4])
    await play.command(play.ann, "dice match", games=3)
    for person, button in (play.bob, "join"), (play.ann, "start"), (play.ann, "stand"), (play.bob, "stand"):
        await play.tap(person, button, quietly=True)
    await play.command(play.ann, "review")
    assert "**You won.**" in play.heard()
    await play.command(play.ann, "dice cancel")
    await play.tap(play.bob, "review")
    assert "**You lost.**" in play.heard()
