"""A week of Piles, and its champion."""

from datetime import UTC, datetime

import pytest

from bot.boards.screens import board
from bot.clicks import Click
from bot.errors import Refused
from bot.games import GAMES
from bot.games.piles import odds
from bot.i18n import ENGLISH
from bot.piles.runs import NoRunLeft
from bot.results import champions, leaderboards, records
from bot.tables import moderation, moves
from tests.croupier import ANN, BOB, CY, GUILD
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
    return [(each.name, each.score, each.played) for each in club.run(leaderboards.page, key, 0, 10)]


def crowned(club):
    return set(club.run(champions.of_last_week, GUILD, MONDAY + 7 * DAY))


def test_a_run_opens_each_weekday_and_keeps_until_sunday_ends(club, rig):
    rig(TWENTY)
    run(club, ANN)
    with pytest.raises(NoRunLeft) as refused:
        run(club, ANN)
    assert refused.value.progress.next_at == MONDAY + DAY / 2
    club.now = MONDAY + 6.5 * DAY - 1
    for _ in range(4):
        last = run(club, ANN)
    with pytest.raises(NoRunLeft):
        run(club, ANN)
    assert totals(club) == [("Annabel", 100, 5)] and last.mode.progress.place == 1
    club.now += 1
    assert run(club, ANN).mode.progress.total == 20


def test_a_total_shows_in_each_server_where_piles_is_opened_before_or_after(club, rig):
    rig(TWENTY)
    club.private(ANN, "piles", guild=GUILD)
    run(club, ANN, guild=None)
    with pytest.raises(NoRunLeft):
        run(club, ANN, guild=GUILD + 1)
    assert totals(club) == totals(club, GUILD + 1) == [("Annabel", 20, 1)] and not totals(club, GUILD + 2)


def test_quitting_throws_no_run_away_and_a_late_one_counts_for_neither_week(club, rig):
    rig(ALL_BUST)
    table = club.private(ANN, "piles", guild=GUILD)
    club.move(ANN, "quit")
    club.now += 7 * DAY
    assert (back := club.private(ANN, "piles", guild=GUILD)).id == table.id and back.state == table.state
    assert finish(club, back).mode.is_late and not totals(club) and not club.leaderboard(ANN, "piles", "week").rows
    assert club.private(ANN, "piles").mode.progress.runs == 0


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
    assert not finish(club, begun).mode.is_late and finish(club, last_weeks).mode.is_late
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
