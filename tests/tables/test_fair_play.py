"""Ratings, advice, verdicts and removals that a player would call just."""

from statistics import fmean

import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.ratings import evening
from bot.games import GAMES
from bot.games.dice import advice, coach
from bot.games.dice.rules import Dice, Order, Seat
from bot.games.view import Player
from bot.i18n import ENGLISH
from bot.matches import records as match_records
from bot.matches.queries import career
from bot.results import records
from bot.tables import moves
from bot.tables.turns import PAUSE
from tests.croupier import ANN, BOB, CY, DEE
from tests.days.test_days import solve
from tests.matches.test_matches import TO_18, TO_19, TO_20, all_stand, to_the_end

on_sqlite = pytest.mark.parametrize("url", ["sqlite:///test.db"])


def ratings(club):
    """By person: their rated games, and the sum of their edges in hundredths."""
    rows = [row for row in club.dump()["standings"] if row["period"] == "all"]
    return {row["user_id"]: (row["ranked"], round(row["edge"] / 10_000)) for row in rows}


def test_a_matchs_game_is_rated_by_the_points_among_its_people(club, rig):
    rig(TO_20, [6, 6, 4, 5], TO_18, TO_20, TO_19)
    all_stand(club, club.match(ANN, BOB, CY, DEE, computers=1))
    assert ratings(club) == {ANN: (1, 33), BOB: (1, -50), CY: (1, 33), DEE: (1, -17)}


@on_sqlite
def test_play_offs_ties_and_games_against_computers_are_not_rated(club, rig):
    rig(TO_20, TO_20)
    table = all_stand(club, club.match(ANN, BOB, games=1))
    rig(TO_20, TO_18)
    assert to_the_end(club, club.wait(table, PAUSE)).mode.score.champions
    to_the_end(club, club.match(CY, computers=2, games=1))
    assert set(ratings(club).values()) == {(0, 0)}


@on_sqlite
def test_the_reckless_come_last_on_the_leaderboard_as_in_the_match(club):
    found = evening(club, seats=6, seed=0, matches=1)
    reckless, steady, perfect = (fmean(rating for _, rating in players) for players in found.values())
    assert reckless < min(steady, perfect, 1000)


@given(st.lists(st.integers(0, 20), min_size=2, max_size=9), st.booleans())
def test_hint_auto_and_perfect_agree_in_a_match(totals, is_playoff):
    seats = tuple(Seat((total,) if total else ()) for total in totals)
    game = Dice(21, Order.FREE, seats, for_points=len(seats) > 2 and not is_playoff)
    auto, _ = advice.unasked_move(game, 0, Player("Ann", ANN, auto=True, match_seat=0))
    assert auto is advice.move(advice.perfect, game, 0)
    assert coach.hint(game, 0, ENGLISH).lower().startswith((auto, "either"))


@on_sqlite
@pytest.mark.parametrize("how", ["a big match", "time-outs", "leaving", "a kick"])
def test_there_is_no_verdict_on_what_was_not_graded_or_not_chosen(club, rig, how):
    rig([6, 6, 6, 6], TO_20, TO_19)
    if how == "a big match":
        club.match(ANN, BOB, CY, games=1)
        all_stand(club, club.move(ANN, "roll"))
    else:
        club.game(ANN, BOB)
        table = club.move(BOB, "roll")
        if how == "time-outs":
            table = club.wait(table, 45)
        else:
            table = club.move(ANN, "quit") if how == "leaving" else club.kick(CY, ANN, moderator=True)
        all_stand(club, table)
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


@pytest.mark.parametrize("by_block", [False, True])
def test_a_removal_pays_its_maker_nothing_and_costs_its_victim_no_rating(club, rig, by_block):
    rig(TO_18, TO_20)
    club.challenge(ANN, BOB, games=15)
    table = club.seat(BOB, "accept")
    for _ in range(3):
        table = club.wait(all_stand(club, table), PAUSE)
    before = ratings(club)
    club.block(BOB, by=ANN) if by_block else club.kick(ANN, BOB, moderator=True)
    assert not club.draw(table.id).open and ratings(club) == before
    assert club.run(career, ANN, ANN) == (1, 0, []) and not any(row["titles"] for row in club.dump()["standings"])
    export = club.export(BOB)
    assert {"seat": 1, "action": "leave", "draws": [], "by": "player", "removed": True} in export["games"][-1]["moves"]
    assert export["matches"][0]["removed"] == [1] and match_records.verify(export["matches"][0], {})
    assert records.verify(export["games"][-1], GAMES)
    club.forget(ANN)
    assert str(ANN) not in repr(club.dump())


@on_sqlite
def test_a_removers_bad_game_still_counts_and_so_does_removing_oneself(club, rig):
    rig(TO_18, TO_20, TO_19, TO_19)
    club.game(ANN, BOB, CY, DEE, pace="quick")
    club.kick(DEE, DEE, moderator=True)
    all_stand(club, club.kick(ANN, BOB, moderator=True))
    assert ratings(club) == {ANN: (1, -25), BOB: (0, 0), CY: (1, 75), DEE: (1, -25)}


@on_sqlite
def test_a_lapsed_streak_is_0_in_the_export(club):
    solve(club, club.private(ANN, "daily"))
    assert club.export(ANN)["tallies"]["daily"]["streak"] == 1
    club.now += 3 * 86_400
    assert club.export(ANN)["tallies"]["daily"]["streak"] == 0
