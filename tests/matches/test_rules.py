"""A match's rules, and the dice that are played for its points."""

from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.perfect import rivals_beaten
from bot.games import chance
from bot.games.dice import advice, odds, rules
from bot.games.dice.rules import Action, Dice, Order, Seat
from bot.games.moves import Outcome
from bot.games.view import Player
from bot.matches.rules import Scoreboard

BUST = None


def after(games, *results, seats=None, people=None):
    seats = seats or len(results[0])
    match = Scoreboard(games).seated(seats, range(seats) if people is None else people)
    for scores in results:
        match = match.next_game().after(Outcome(scores))
    return match


@pytest.mark.parametrize(
    ("scores", "expected"),
    [([20, 18, 20, 19], [2.5, 0, 2.5, 1]), ([12, 14, BUST, BUST, BUST], [3, 4, 0, 0, 0]), ([BUST, BUST], [0, 0])],
)
def test_points(scores, expected):
    assert Outcome(tuple(scores)).points == expected


@given(st.lists(st.none() | st.integers(0, 5), min_size=2, max_size=30))
def test_each_pair_shares_one_point_unless_both_bust(scores):
    pairs, busts = len(scores) * (len(scores) - 1), scores.count(BUST)
    assert 2 * sum(Outcome(tuple(scores)).points) == pairs - busts * (busts - 1)


def test_a_bust_is_below_a_negative_score_too():
    assert Outcome((None, -5, -3)).points == [0, 1, 2]
    assert Outcome((None, -1, -1, None)).points == [0, 2.5, 2.5, 0]


def test_a_void_game_gives_no_points_and_is_used_up():
    match = Scoreboard(2).seated(2, [0, 1]).next_game().after(Outcome((0, 0), void=True))
    assert match.points == (0, 0) and match.next_game().after(Outcome((1, 0))).champions == [0]


def test_it_ends_early_only_once_the_lead_is_more_than_can_be_made_up():
    assert after(3, (20, 19), (20, 19)).champions == [0]
    assert after(4, (20, 19), (20, 19)).contenders == [0, 1]
    assert after(2, (20, BUST, BUST)).contenders == [0, 1, 2]


def test_those_tied_at_the_top_play_off_until_one_leads():
    tied = [(20, 20, 20, 17)]
    assert after(1, *tied).contenders == [0, 1, 2]
    assert after(1, *tied, (BUST, BUST, BUST)).contenders == [0, 1, 2]
    assert after(1, *tied, (18, 19, 19)).contenders == [1, 2]
    decided = after(1, *tied, (18, 19, 19), (BUST, 16))
    assert (decided.champions, decided.points) == ([2], (2, 2, 2, 0))
    assert decided.places() == {2: 1, 0: 2, 1: 2, 3: 4}


def test_after_ten_playoffs_the_title_is_shared():
    assert not after(1, *[(20, 20)] * 10).champions and after(1, *[(20, 20)] * 11).champions == [0, 1]


def test_whoever_is_out_keeps_their_points_and_cannot_take_the_title():
    match = after(2, (21, 19, 18)).without(0).next_game()
    assert match.in_game == (1, 2)
    match = match.after(Outcome((20, 20)))
    assert (match.points, match.champions) == ((2, 1.5, 0.5), [1])


def test_it_takes_two_games_running_to_be_out_for_absence():
    match = after(9, seats=3)
    assert not match.with_absent([1]).with_absent([2]).with_absent([1]).out
    assert match.with_absent([1, 2]).with_absent([1]).out == {1}


def test_the_last_seat_takes_it_unless_no_person_is_left():
    assert after(5, seats=2).without(0).champions == [1]
    no_person = after(5, seats=3, people=[0]).without(0)
    assert not no_person.goes_on(0) and not no_person.champions


def test_a_title_takes_two_people_and_three_games():
    assert after(3, *[(20, 20)] * 3).gives_a_title
    assert not after(3, *[(20, 19)] * 2).gives_a_title and not after(3, *[(20, 20)] * 3, people=[0]).gives_a_title


def dealt(seats, goal, seed, order=Order.FREE):
    game = rules.start(seats, goal, order, quick=True, for_points=True)
    while game.dealing and not game.over:
        seat = game.to_move[0]
        action, by = advice.unasked_move(game, seat, Player("Ann", 1))
        assert by == "auto"
        game = rules.play(game, seat, action, chance.seeded(str(seed)))
    return game


@given(st.integers(2, 12), st.integers(6, 30), st.integers(), st.sampled_from(Order))
def test_quick_pace_leaves_everyone_within_five_of_the_goal_and_with_a_move(seats, goal, seed, order):
    game = dealt(seats, goal, seed, order)
    assert all(goal - 5 <= total <= goal for total in game.totals)
    assert game.yet_to_move == [seat for seat in range(seats) if game.gap(seat)]


def test_quick_pace_makes_no_move_where_the_first_roll_can_bust():
    assert dealt(3, 5, 0).nobody_has_rolled


def test_points_to_expect():
    game = Dice(21, Order.FREE, tuple(Seat((total,)) for total in (18, 19, 17, 22)), for_points=True)
    # 19 is worth 2½ and is best left alone; 20 and 21 are worth 3; the other three faces bust.
    assert odds.points(game, 0) == pytest.approx({Action.STAND: 2, Action.ROLL: 8.5 / 6})
    assert odds.chances(game, 0) is None and advice.chaser(game, 0) and not advice.perfect(game, 0)


def test_playing_for_points_beats_chasing_at_a_full_table():
    chaser, perfect = (
        fmean(rivals_beaten(adviser, n) for n in range(150)) for adviser in (advice.chaser, advice.perfect)
    )
    assert chaser < 0.35 and perfect > 0.45
