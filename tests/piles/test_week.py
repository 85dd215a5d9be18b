"""A week of Piles, and its champion."""

from datetime import UTC, datetime

import pytest

from bot.boards import pruning
from bot.boards.screens import board
from bot.clicks import Click
from bot.errors import Refused
from bot.games import GAMES
from bot.games.piles import odds
from bot.games.view import InPrivate
from bot.i18n import ENGLISH
from bot.piles import given_away
from bot.piles.runs import NoRunLeft
from bot.results import champions, leaderboards, records
from bot.results.members import Members
from bot.tables import moderation, moves, opening
from tests.croupier import ANN, BOB, CY, GUILD, private_setup
from tests.golden.piles import SIXTEEN, TWENTY
from tests.matches.test_matches import TO_18, TO_20, to_the_end

DAY = 86_400
MONDAY = datetime(2027, 1, 11, 12, tzinfo=UTC).timestamp()
ALL_BUST = [6] * 8


@pytest.fixture(autouse=True)
def monday(club):
    club.now = MONDAY


def finish(club, table, choose=odds.best_move):
    while table.open:
        word = choose(table.state).value
        table = club.move(table.players[0].user_id, word, via=Click(word, table.id, table.step))
    return table


def run(club, person, guild=GUILD, kind="piles"):
    return finish(club, club.private(person, kind, guild=guild))


def totals(club, guild=GUILD):
    key = leaderboards.LeaderboardKey(guild, "piles", "2027-W02")
    return [
        (each.name, each.score, each.played) for _, each in club.run(leaderboards.ranked, Members(), key, range(10))
    ]


def crowned(club):
    return set(club.run(champions.of_last_week, Members(), GUILD, MONDAY + 7 * DAY))


def test_a_run_opens_each_day_and_the_best_five_of_seven_count(club, rig):
    rig(ALL_BUST)
    worst = run(club, ANN).state.score
    with pytest.raises(NoRunLeft) as refused:
        run(club, ANN)
    assert refused.value.progress.next_at == MONDAY + DAY / 2
    club.now = MONDAY + 6.5 * DAY - 1
    for dice in (TWENTY, TWENTY, ALL_BUST, TWENTY, TWENTY, TWENTY):
        rig(dice)
        last = run(club, ANN)
    with pytest.raises(NoRunLeft):
        run(club, ANN)
    assert totals(club) == [("Annabel", 100, 7)]
    result = repr(board(last.view(), ENGLISH, True))
    assert "Counted: 20 + 20 + 20 + 20 + 20" in result and f"Not counted: {worst}, {worst}" in result
    assert f"<t:{int(MONDAY + 6.5 * DAY)}:F>" in result and "Sunday" not in result
    club.now += 1
    assert run(club, ANN).mode.progress.total == 20


def test_a_result_that_is_on_no_leaderboard_says_so(club):
    club.now += 2 * DAY
    club.block(BOB)
    results = [run(club, person, guild) for person, guild in ((ANN, None), (ANN, GUILD), (ANN, None), (BOB, GUILD))]
    told = ["on no leaderboard" in repr(board(each.view(), ENGLISH, True)) for each in results]
    assert told == [True, False, False, True]


def test_a_run_in_a_dm_leaves_a_new_name_as_it_is(club):
    club.now += DAY
    run(club, ANN)
    club.run(leaderboards.rename, GUILD, ANN, "Anna")
    run(club, ANN, guild=None)
    assert [name for name, *_ in totals(club)] == ["Anna"]


def test_stats_has_the_points_given_away_in_a_run_week_by_week(club, rig):
    rig(SIXTEEN)
    averages = []
    for choose in (lambda run: min(values := odds.choices(run), key=values.get), odds.best_move):
        club.now += 7 * DAY
        finish(club, club.private(ANN, "piles"), choose)
        averages.append(club.review(ANN)[0].review.cost / 1e6)
    weeks = club.run(given_away.of_person, ANN)
    assert [(str(each.monday), each.given_away) for each in weeks] == [("2027-01-18", averages[0]), ("2027-01-25", 0)]
    assert averages[0] > 1


def test_a_days_scores_are_exported_deleted_and_kept_for_two_days(club, rig):
    rig(TWENTY)
    for person in (ANN, BOB):
        run(club, person)
    theirs = club.export(ANN)["piles_week"]
    assert theirs["each_run"] == [{"date": "2027-01-11", "score": 20, "flawless": True}]
    assert theirs["day_scores"] == [{"server": str(GUILD), "date": "2027-01-11", "scores": [20]}]
    club.forget(ANN)
    left = []
    for days in (1, 2):
        while club.run(pruning.prune_a_piece, MONDAY + days * DAY):
            pass
        left.append([row["user_id"] for row in club.dump()["day_scores"]])
    assert left == [[BOB], []]


def test_a_total_shows_in_each_server_where_piles_is_opened_before_or_after(club, rig):
    rig(TWENTY)
    club.private(ANN, "piles", guild=GUILD)
    run(club, ANN, guild=None)
    with pytest.raises(NoRunLeft):
        run(club, ANN, guild=GUILD + 1)
    assert totals(club) == totals(club, GUILD + 1) == [("Annabel", 20, 1)] and not totals(club, GUILD + 2)


def test_quitting_throws_no_run_away(club, rig):
    rig(ALL_BUST)
    table = club.private(ANN, "piles", guild=GUILD)
    club.move(ANN, "quit")
    club.now += 6 * DAY
    assert (back := club.private(ANN, "piles", guild=GUILD)).id == table.id and back.state == table.state


@pytest.mark.parametrize("by", ["a move", "asking for Piles"])
def test_a_run_that_is_open_at_the_weeks_end_is_dropped_with_a_word(club, by):
    old = club.private(ANN, "piles", guild=GUILD)
    club.now += 6.5 * DAY
    if by == "a move":
        with pytest.raises(Refused, match="week over"):
            club.move(ANN, "a", via=Click("a", old.id, old.step))
    opened = club.run(opening.open_table, club.request(ANN), {}, private_setup("piles"), InPrivate(ANN), None)
    assert opened.new and ("was dropped" in opened.note) == (by != "a move")
    assert "doesn't count" in repr(board(club.draw(old.id).view(), ENGLISH, True))
    assert not club.draw(old.id).mode.can_be_shared and not club.export(ANN)["games"] and not club.dump()["standings"]


def test_a_double_tap_places_a_die_once_and_the_next_is_not_known_early(club, rig):
    rig(SIXTEEN)
    table = club.private(ANN, "piles")
    assert table.seed not in repr(table.view()) + repr(club.export(ANN)) and table.state.die == 6
    click = Click("a", table.id, table.step)
    club.move(ANN, "a", via=click)
    with pytest.raises(Refused, match="old button"):
        club.move(ANN, "a", via=click)
    assert club.draw(table.id).state.piles == (18, 14, 15, 16)


def test_only_practice_has_hints_and_it_counts_for_nothing(club):
    club.private(ANN, "piles")
    with pytest.raises(Refused, match="no hints"):
        club.run(moves.hint, club.request(ANN))
    for _ in range(7):
        table = club.private(ANN, "piles_practice", guild=GUILD)
        club.run(moves.hint, club.request(ANN))
        finish(club, table)
    assert not totals(club) and not club.export(ANN)["games"]


def test_a_run_is_exported_proved_and_deleted_and_that_is_no_second_go(club, rig):
    rig(TWENTY)
    run(club, ANN)
    [game] = club.export(ANN)["games"]
    assert (game["game"], game["result"]) == ("piles", {"piles": [21] * 4, "score": 20}) and records.verify(game, GAMES)
    club.forget(ANN)
    assert str(ANN) not in repr(club.dump())
    club.now += 6 * DAY
    assert run(club, ANN).kind == "piles_practice" and not crowned(club)
    club.now += DAY
    assert run(club, ANN).kind == "piles"


def test_the_highest_total_is_champion_whatever_happened_at_dice(club, rig):
    rig(TO_20, TO_18)
    for _ in range(10):
        club.game(CY, BOB, pace="quick")
        to_the_end(club, club.move(BOB, "quit"))
    assert not crowned(club)
    for person, dice in (ANN, TWENTY), (BOB, TWENTY), (CY, ALL_BUST):
        rig(dice)
        run(club, person)
    club.reset()
    club.run(leaderboards.reset_one, GUILD, ANN)
    assert crowned(club) == {ANN, BOB}
    club.block(ANN)
    club.forget(BOB)
    assert crowned(club) == {CY}
    club.run(moderation.unblock, GUILD, ANN)
    assert crowned(club) == {ANN}


def test_a_clock_that_goes_back_past_the_weeks_end_gives_no_run_and_loses_none(club, rig):
    rig(TWENTY)
    club.now = MONDAY - DAY
    last_weeks = club.private(BOB, "piles", guild=GUILD)
    club.now = MONDAY
    run(club, ANN)
    club.private(BOB, "piles", guild=GUILD)
    begun = club.private(CY, "piles", guild=GUILD)
    club.now = MONDAY - DAY
    with pytest.raises(NoRunLeft):
        run(club, ANN)
    assert not finish(club, begun).mode.is_late and club.draw(last_weeks.id).mode.is_late
    club.now = MONDAY
    with pytest.raises(NoRunLeft):
        run(club, ANN)
    assert totals(club) == [("Cyrano", 20, 1), ("Annabel", 20, 1)] and len(club.dump()["standings"]) == 2
    assert not club.export(BOB)["games"]


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
@pytest.mark.parametrize("kind", ["piles", "piles_practice"])
@pytest.mark.parametrize("ends_in", [GUILD, None])
def test_a_result_offers_piles_together_only_in_a_server(club, kind, ends_in):
    table = club.private(ANN, kind, guild=GUILD)
    while table.open:
        table = club.move(ANN, odds.best_move(table.state).value, guild=ends_in)
    assert ("Piles together" in repr(board(table.view(), ENGLISH, True))) == bool(ends_in)
