"""One person with several private games: where words go, and where a hint shows."""

from datetime import timedelta

import pytest

from bot.cli.demo.simulator import text_of
from tests.golden.theatre import Theatre


class Alone(Theatre):
    @property
    def here(self):
        return self.dm(self.ann)

    async def send(self, *words):
        """Types each in Ann's DM, and returns what the last one brought."""
        for word in words:
            self.heard()
            await self.type(self.ann, word, self.here)
        return self.heard()

    async def press(self, action, on=None):
        self.heard()
        await self.tap(self.ann, action, self.here, on=on)
        return self.heard()

    def newest_board(self):
        messages = self.env.backend.messages[self.here.id].values()
        return text_of([each for each in messages if {"rules", "resume"} & self.buttons(each).keys()][-1])


@pytest.fixture
def play(simulated, rig):
    rig([2, 3, 4, 5, 6, 6, 6])
    return Alone(simulated)


@pytest.mark.parametrize("game", ["blackjack", "practice"])
async def test_a_hint_is_a_line_on_the_board_until_the_next_move(play, game):
    await play.send(game)
    for _ in range(3):
        await play.press("hint")
    [board] = play.here.history()[1:]
    assert text_of(board).count("💡") == 1
    shown = await play.send("hint")
    assert shown.count("+ message") == 1 and "💡" in play.newest_board()
    assert "💡" not in (await play.send("hit" if game == "blackjack" else "a")).partition("+ message")[2]


async def test_in_a_channel_a_hint_is_a_private_answer(play):
    await play.command(play.ann, "dice new", computers=1)
    await play.tap(play.ann, "start")
    play.heard()
    await play.tap(play.ann, "hint")
    assert "seen by one person\n    💡" in (shown := play.heard()) and "~ message" not in shown


@pytest.mark.parametrize("action", ["hint", "rules", "hit", "quit"])
async def test_any_tap_on_an_older_board_makes_it_the_newest_and_words_go_to_it(play, action):
    await play.send("blackjack 3")
    older = play.board(play.here)
    await play.send("piles")
    await play.press(action, on=older)
    assert "Hit or stay?" in play.newest_board()
    assert "Back to" not in (shown := await play.send("stay")) and " Dealer (card_" in shown


async def test_a_tap_on_an_older_result_makes_that_the_newest_board(play):
    await play.send("blackjack", "stay")
    older = play.board(play.here)
    await play.send("piles")
    await play.press("review", on=older)
    assert "You lost" in play.newest_board()
    assert "Hit or stay?" in await play.send("again")


@pytest.mark.parametrize("hand", ["is over", "is open"])
async def test_a_move_of_another_open_game_gets_a_button_back_to_it(play, hand):
    shown = await play.send("piles", "daily", "blackjack", *(["stay"] if hand == "is over" else []))
    assert "Piles" not in shown and "puzzle" not in shown
    assert "[🗼 Back to Piles" in (shown := await play.send("c")) and "puzzle" not in shown
    assert "Beat the dealer" in await play.send("rules")
    await play.press("back")
    assert "Run 1" in play.newest_board()
    assert "D → " in (shown := await play.send("c")) and "Back to" not in shown


async def test_nobody_with_an_open_game_is_told_that_they_have_none(play):
    await play.send("piles", "blackjack", "stay")
    for word in ("hit", "hint", "quit", "hello"):
        assert "no game going" not in (shown := await play.send(word)) and "Piles is" not in shown


async def test_a_move_at_a_game_that_is_put_aside_gets_a_button_back_to_it(play):
    assert "Back to Piles" in await play.send("piles", "quit", "a")
    await play.press("back")
    assert "D → " in await play.send("a")


@pytest.mark.parametrize(
    ("before", "typed", "answer"),
    [
        ([], "puzzle", "Hand 1 of"),
        ([], "leaderboard", "Leaderboards belong to servers"),
        (["piles"], "Pile C", "You rolled (die_6)"),
        (["piles"], "left one", "Type a pile's letter"),
        (["blackjack"], "SHtay", "SHtay is invalid. Type `hit` or `stay`."),
        ([], "hello", "Type `blackjack`, `piles`, `daily` or `help`"),
        (["blackjack", "stay"], "hello", "Type `blackjack`, `piles`, `daily` or `help`"),
    ],
)
async def test_a_word_is_understood_or_answered_with_what_can_be_typed(play, before, typed, answer):
    assert answer in (shown := await play.send(*before, typed)) and "Pile C is invalid" not in shown


async def test_the_puzzles_first_board_says_that_one_way_of_winning_will_do(play):
    assert "only one way" in (shown := await play.send("daily")) and "You win the hand" not in shown


async def test_yesterdays_puzzle_says_so_and_has_a_button_to_todays(play):
    assert "Yesterday" not in await play.send("daily")
    await play.skip_to(play.env.now() + timedelta(days=1))
    assert "## 🧩 Yesterday's" in await play.press("hit")
    assert "## 🧩 Hand 1" in (shown := await play.press("todays-puzzle")) and "Yesterday" not in shown
    assert "## 🧩 Hand 1" in await play.send("daily")


async def test_a_puzzle_that_closes_with_tries_left_does_not_say_that_none_are(play):
    await play.send("daily")
    await play.skip_to(play.env.now() + timedelta(days=3))
    shown = await play.press("hit")
    assert "has closed" in shown and "No tries left" not in shown and "yesterday" not in shown.lower()


async def test_an_old_result_that_is_redrawn_promises_no_next_puzzle(play):
    await play.send("daily")
    for _ in range(3):
        while "hit" in play.buttons(play.board(play.here)):
            await play.send("hit")
        await play.send("again")
    await play.skip_to(play.env.now() + timedelta(days=3))
    shown = await play.press("rules")
    assert "Go to today's" in shown and "Next puzzle" not in shown and "yesterday" not in shown


async def test_nobody_is_sent_back_to_a_puzzle_that_has_closed(play):
    await play.send("daily")
    await play.skip_to(play.env.now() + timedelta(days=3))
    assert "Daily puzzle" not in await play.send("piles", "hit")


async def test_board_stays_with_a_game_that_has_ended_wherever_it_is_asked_for(play):
    await play.send("daily", "blackjack", "stay")
    await play.command(play.ann, "board")
    assert "You lost" in play.heard()


async def test_details_of_an_older_games_review_bring_it_to_the_front(play):
    await play.send("blackjack", "stay", "review", "piles")
    await play.press("review-moves")
    assert "You lost" in play.newest_board()


async def test_no_move_is_suggested_at_a_game_that_is_put_aside(play):
    assert "Type" not in (shown := await play.send("piles", "quit", "foo")) and "foo is invalid" in shown


async def test_a_practice_that_was_played_on_hints_is_not_flawless(play, rig):
    rig([5, 5, 5, 5, 6, 6, 6, 3, 3])
    shown = await play.send("practice", "hint", "a", "b", "c", "roll")
    assert "20 points" in shown and "Flawless" not in shown
