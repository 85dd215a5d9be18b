import pytest

from bot.clicks import Click
from bot.errors import Refused
from bot.games.dice import advice
from bot.games.dice import game as dice_game
from bot.tables import moves, queries, settings
from tests.croupier import ANN, BOB, CY, DEE, EVE, GUILD, PEOPLE, ROOM


def test_any_seated_player_can_start_and_an_idle_lobby_closes(club):
    club.lobby(ANN, BOB)
    with pytest.raises(Refused, match="not seated"):
        club.seat(CY, "start")
    assert club.seat(BOB, "start").phase == "playing"
    idle = club.lobby(ANN, room=ROOM + 1)
    with pytest.raises(Refused, match="too few"):
        club.seat(ANN, "start", room=ROOM + 1)
    assert club.wait(idle, 599) is None and club.wait(idle, 1).phase == "idle"


def test_a_26th_is_refused(club):
    club.lobby(ANN, computers=24)
    with pytest.raises(Refused, match="table full"):
        club.seat(BOB, "join")


def test_an_absent_player_is_waited_for_once_and_can_come_back(club):
    table = club.game(*PEOPLE, goal=100)
    for user in [*PEOPLE, *PEOPLE[1:]]:
        club.move(user, "roll")
    assert club.wait(table, 44) is None and club.wait(table, 1).state.round == 3
    for user in PEOPLE[1:]:
        table = club.move(user, "roll")
    assert table.state.round == 4 and table.awaited == [1, 2, 3, 4]
    assert len(club.move(ANN, "roll").state.seats[0].dice) == 2


def test_a_click_out_of_turn_brings_a_player_back(club):
    table = club.game(ANN, BOB, order="seats")
    assert club.wait(table, 45).players[0].away
    with pytest.raises(Refused, match="timed out"):
        club.move(ANN, "roll")
    assert club.move(BOB, "roll").awaited == [0]


def test_an_idle_table_ends_once_and_leaves_no_timer(club):
    table = club.game(ANN, BOB)
    ends = [club.wait(table, 45) for _ in range(10)]
    assert ends[0].state.void and not any(ends[1:]) and not club.run(queries.due, club.now)
    assert not club.dump()["results"]


def test_one_person_among_computers_gets_ten_minutes(club):
    assert club.game(ANN, computers=2).deadline == club.now + 600


def test_no_deadline_passes_on_a_board_that_was_not_shown(club):
    table = club.game(ANN, BOB)
    assert club.run(queries.due, club.now + 999)
    club.run(moves.play, club.request(ANN), "roll")
    assert not club.run(queries.due, club.now + 999) and club.wait(table, 999) is None


def test_leaving_is_a_bust_and_only_a_moderator_cancels_play(club, rig):
    rig([6], [1])
    club.game(ANN, BOB)
    club.move(ANN, "roll")
    with pytest.raises(Refused, match="cannot cancel"):
        club.seat(ANN, "cancel")
    club.move(ANN, "quit")
    club.move(BOB, "roll")
    assert club.move(BOB, "stand").state.statuses == "LW"
    club.game(ANN, BOB)
    club.move(ANN, "roll")
    assert club.seat(CY, "cancel", moderator=True).phase == "cancelled"
    assert [club.tally(user)[:3] for user in (ANN, BOB)] == [(0, 0, 1), (1, 0, 0)]


def test_a_lobbys_leave_button_cannot_lose_a_game_that_has_begun(club):
    table = club.game(ANN, BOB)
    with pytest.raises(Refused, match="already started"):
        club.seat(BOB, "leave", via=Click("leave", table.id, 0))


def test_auto_rolls_while_safe_or_behind(club, rig):
    rig([6, 6, 4, 3], [6, 6, 6])
    club.game(ANN, BOB)
    club.auto(ANN)
    for _ in range(3):
        club.move(BOB, "roll")
    assert club.move(BOB, "stand").state.totals == [19, 18]
    assert club.move(BOB, "stand").state.statuses == "WL" and club.tally(ANN).graded == 0


def stand_ends_game(table):
    return advice.stand_ends_game(table.state, table.players)


def test_the_board_knows_when_a_stand_would_end_the_game(club, rig):
    rig([6], [1])
    club.game(ANN, BOB)
    assert not stand_ends_game(club.move(ANN, "roll"))
    club.move(BOB, "roll")
    assert stand_ends_game(club.move(ANN, "stand"))
    assert not stand_ends_game(club.game(CY, computers=1, order="seats", room=ROOM + 1))


def test_a_game_keeps_the_settings_it_began_with(club):
    club.run(settings.change, GUILD, {}, {"goal": 30, "round_seconds": 10, "hints": False})
    club.game(ANN, BOB)
    club.run(settings.change, GUILD, {}, {"goal": 5, "round_seconds": 99, "hints": True})
    club.move(ANN, "roll")
    table = club.move(BOB, "roll")
    assert (table.state.goal, table.deadline) == (30, club.now + 10)
    with pytest.raises(Refused, match="no hints"):
        club.run(moves.hint, club.request(ANN))


def duel(club, first, second):
    club.game(first, second, goal=6)
    club.move(first, "roll")
    table = club.move(second, "roll")
    while table.open:
        table = club.move((first, second)[table.awaited[0]], "stand")


def test_tallies_keep_sole_and_shared_wins_and_streaks(club, rig):
    for dice in ([6], [1]), ([6], [6]), ([1], [6]), ([6], [1]):
        rig(*dice)
        duel(club, ANN, BOB)
    tally = club.tally(ANN)
    assert (tally.wins, tally.shared, tally.losses, tally.streak, tally.best_streak) == (3, 1, 1, 1, 2)
    assert (
        dice_game.times_by_face(tally.counts) == [1, 0, 0, 0, 0, 3]
        and tally.share == 2_500_000
        and club.tally(ANN, guild=GUILD) == tally
    )


def test_a_winner_comes_first(club, rig):
    rig([6], [5, 5])
    duel(club, ANN, BOB)
    rows = club.leaderboard(BOB).rows
    assert [row.name for _, row in rows] == ["Annabel", "Roberto"]


def test_the_leaderboard_counts_wins_and_then_losses_in_games_of_two_people(club, rig):
    rig([6], [5, 5])
    for _ in range(5):
        club.game(DEE, computers=1, goal=6)
        club.move(DEE, "roll")
    for winner, loser in (ANN, BOB), (BOB, ANN), (BOB, ANN), (CY, EVE):
        duel(club, winner, loser)

    def board(period, days=0):
        return club.leaderboard(ANN, "dice", period, days)

    assert [(place, *row[:3]) for place, row in board("all").rows] == [
        (1, "Roberto", 2, 1),
        (2, "Cyrano", 1, 0),
        (3, "Annabel", 1, 2),
        (4, "Evelyn", 0, 1),
    ]
    assert board("all").own.place == 3 and club.tally(DEE).wins == 5
    assert board("week").rows == board("month", 7).rows == board("all", 99).rows
    assert not board("week", 7).rows and not board("month", 31).rows
