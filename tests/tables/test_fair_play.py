"""Standings, advice, verdicts and removals that a player would call just."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.games.dice import advice, coach
from bot.games.dice.rules import Dice, Order, Seat
from bot.games.view import Player
from bot.i18n import ENGLISH
from bot.results import leaderboards
from bot.tables import moves
from tests.croupier import ANN, BOB, CY, GUILD
from tests.matches.test_matches import TO_18, TO_19, TO_20, all_stand, to_the_end
from tests.puzzle.test_days import solve

on_sqlite = pytest.mark.parametrize("url", ["sqlite:///test.db"])


def standings(club):
    """By person: their wins, losses and titles."""
    rows = [row for row in club.dump()["standings"] if row["period"] == "all"]
    return {row["user_id"]: (row["wins"], row["losses"], row["titles"]) for row in rows}


@on_sqlite
def test_a_match_against_computers_alone_is_on_no_leaderboard(club, rig):
    rig([6, 6, 3, 6], [*TO_18, 6], [*TO_18, 6])
    to_the_end(club, club.match(CY, computers=2, games=5))
    assert club.tally(CY).wins == 4 and not standings(club)


@given(st.lists(st.integers(0, 20), min_size=2, max_size=9), st.booleans())
def test_hint_auto_and_perfect_agree_in_a_match(totals, is_playoff):
    seats = tuple(Seat((total,) if total else ()) for total in totals)
    game = Dice(21, Order.FREE, seats, for_points=len(seats) > 2 and not is_playoff)
    auto, _ = advice.unasked_move(game, 0, Player("Ann", ANN, auto=True, match_seat=0))
    assert auto is advice.move(advice.perfect, game, 0)
    assert coach.hint(game, 0, ENGLISH).lower().startswith((auto, "either"))


@on_sqlite
@pytest.mark.parametrize("how", ["a big match", "time-outs", "leaving"])
def test_there_is_no_verdict_on_what_was_not_graded_or_not_chosen(club, rig, how):
    rig([6, 6, 6, 6], TO_20, TO_19)
    if how == "a big match":
        club.match(ANN, BOB, CY, games=1)
        all_stand(club, club.move(ANN, "roll"))
    else:
        club.game(ANN, BOB)
        table = club.move(BOB, "roll")
        all_stand(club, club.wait(table, 45) if how == "time-outs" else club.move(ANN, "quit"))
    tally = club.tally(ANN)
    assert (tally.losses, tally.luck, tally.cost, tally.graded) == (1, 0, 0, 0)


@on_sqlite
@pytest.mark.parametrize(("move", "graded"), [("hit", 0), ("stay", 1)])
def test_a_hint_earns_nothing_if_followed_and_is_a_mistake_if_ignored(club, rig, move, graded):
    rig([6, 6, 10, 10, 10])
    club.private(ANN)
    club.run(moves.hint, club.request(ANN))
    club.move(ANN, move)
    tally = club.tally(ANN, "blackjack")
    assert (tally.graded, tally.sound, tally.cost > 0) == (graded, 0, graded)


@on_sqlite
def test_after_a_nuisance_is_removed_the_rest_of_a_match_counts(club, rig):
    rig(TO_20, TO_19, TO_18)
    club.match(ANN, BOB, CY, games=5)
    table = to_the_end(club, club.kick(ANN, CY, moderator=True))
    counted = table.number
    assert table.mode.score.champions == [0] and standings(club) == {ANN: (counted, 0, 1), BOB: (0, counted, 0)}


@on_sqlite
def test_a_reset_of_one_person_clears_only_their_rows(club, rig):
    rig(TO_20, TO_19)
    all_stand(club, club.game(ANN, BOB, pace="quick"))
    club.run(leaderboards.reset_one, GUILD, ANN)
    assert standings(club) == {BOB: (0, 1, 0)} and club.tally(ANN).wins == 1


@on_sqlite
def test_a_lapsed_streak_is_0_in_the_export(club):
    solve(club, club.private(ANN, "daily"))
    assert club.export(ANN)["tallies"]["daily"]["streak"] == 1
    club.now += 3 * 86_400
    assert club.export(ANN)["tallies"]["daily"]["streak"] == 0
