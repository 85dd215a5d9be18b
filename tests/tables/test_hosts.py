"""Hosts, moderators and admins."""

from datetime import UTC, datetime

import pytest

from bot.errors import Refused
from bot.games import GAMES
from bot.games.view import InChannel
from bot.results import leaderboards
from bot.results.members import Members
from bot.tables import blocks, settings
from bot.tables.opening import Setup
from tests.croupier import ANN, BOB, CY, DEE, GUILD, ROOM

HOSTS_ACTIONS = ("start", "cancel", "computer", "uncomputer")


@pytest.mark.parametrize("action", HOSTS_ACTIONS)
def test_only_the_host_or_a_moderator_runs_a_matchs_lobby(club, action):
    club.match_lobby(ANN, BOB, computers=1)
    for person, why in (
        (BOB, "not your event" if action == "cancel" else "not host"),
        (CY, "not seated|cannot cancel"),
    ):
        with pytest.raises(Refused, match=why):
            club.seat(person, action)
    assert club.seat(CY, action, moderator=True).host.user_id == ANN


def test_the_role_passes_on_from_a_host_who_leaves_or_goes_quiet(club):
    club.match_lobby(ANN, BOB, CY)
    assert club.seat(ANN, "leave").host.user_id == BOB
    club.now += 179
    club.seat(BOB, "computer")
    club.now += 179
    with pytest.raises(Refused, match="not host"):
        club.seat(CY, "uncomputer")
    club.now += 1
    with pytest.raises(Refused, match="not seated"):
        club.seat(DEE, "start")
    with pytest.raises(Refused, match="cannot kick"):
        club.kick(CY, BOB)
    assert club.seat(CY, "uncomputer").computers == 0 and club.seat(CY, "start").phase == "playing"


@pytest.mark.parametrize("how", ["quiet", "left"])
def test_taking_over_is_for_starting(club, how):
    club.match_lobby(ANN, BOB, CY)
    club.now += 180
    if how == "left":
        club.seat(ANN, "leave")
    club.seat(BOB, "computer")
    with pytest.raises(Refused, match="not your event" if how == "quiet" else "cannot cancel"):
        club.seat(BOB, "cancel")
    with pytest.raises(Refused, match="only the host kicks" if how == "quiet" else "cannot kick"):
        club.kick(BOB, CY)
    club.seat(CY, "leave")
    assert club.seat(ANN if how == "quiet" else BOB, "cancel").phase == "cancelled"


def test_a_player_cannot_kick_a_moderator(club):
    club.match_lobby(ANN)
    club.seat(BOB, "join", moderator=True)
    with pytest.raises(Refused, match="kicked a moderator"):
        club.kick(ANN, BOB)
    assert len(club.kick(CY, BOB, moderator=True).players) == 1


def test_whoever_is_kicked_cannot_rejoin(club):
    club.match_lobby(ANN, BOB, CY, DEE, pace="classic")
    with pytest.raises(Refused, match="only the host kicks"):
        club.kick(BOB, CY)
    assert len(club.kick(ANN, BOB).players) == 3
    with pytest.raises(Refused, match="removed"):
        club.seat(BOB, "join")
    club.seat(ANN, "start")
    with pytest.raises(Refused, match="cannot kick"):
        club.kick(ANN, CY)
    with pytest.raises(Refused, match="they are not seated"):
        club.kick(ANN, BOB, moderator=True)
    assert club.kick(BOB, CY, moderator=True).mode.score.out == {1}


def test_a_plain_lobby_has_a_host_only_with_host_controls(club):
    club.lobby(ANN, BOB, computers=1)
    with pytest.raises(Refused, match="cannot kick"):
        club.kick(ANN, BOB)
    assert club.seat(BOB, "uncomputer").computers == 0 and club.seat(BOB, "cancel").players[1].cancelled
    assert club.game(ANN, computers=1, room=ROOM + 9).clock.seconds == 600

    club.run(settings.change, GUILD, {}, {"host_controls": True})
    club.lobby(ANN, BOB)
    with pytest.raises(Refused, match="not host"):
        club.seat(BOB, "start")
    club.lobby(ANN, room=ROOM + 1, computers=1)
    with pytest.raises(Refused, match="too many lobbies"):
        club.match_lobby(ANN, room=ROOM + 2)
    assert club.seat(ANN, "start", room=ROOM + 1).clock.seconds == 45
    assert club.lobby(ANN, room=ROOM + 2).open


def play_once(club, *people):
    club.game(*people)
    for person in people:
        club.move(person, "roll")
    for person in people:
        table = club.move(person, "stand")
    return table


def test_a_block_keeps_someone_out_until_it_is_lifted_even_if_they_are_forgotten(club, rig):
    rig([6], [5], [4])
    old = play_once(club, ANN, BOB, CY)
    lobby = club.lobby(BOB, ANN)
    assert club.block(ANN) == [lobby.id]
    board = club.leaderboard(CY)
    assert [(place, row.name) for place, row in board.rows] == [(1, "Cyrano"), (1, "Roberto")] and board.own.place == 1
    for attempt in (
        lambda: club.seat(ANN, "join"),
        lambda: club.lobby(ANN, room=ROOM + 1),
        lambda: club.again(ANN, old),
    ):
        with pytest.raises(Refused, match=r"^blocked"):
            attempt()
    with pytest.raises(Refused, match="rival blocked"):
        club.challenge(BOB, ANN, room=ROOM + 1)
    assert club.private(ANN, "solo", guild=GUILD).open and club.export(ANN)["blocked_in"] == [str(GUILD)]

    assert club.run(blocks.remove, GUILD, ANN) and club.leaderboard(ANN).own.place == 1
    club.block(ANN)
    club.forget(ANN)
    assert [name for name, rows in club.dump().items() if str(ANN) in repr(rows)] == ["blocks"]


def test_a_reset_names_the_leaders_and_leaves_tallies_and_other_servers(club, rig, monkeypatch):
    monkeypatch.setattr(leaderboards, "ROWS_AT_ONCE", 2)
    rig([6], [5])
    play_once(club, ANN, BOB)
    club.private(CY, guild=GUILD + 1)
    club.move(CY, "stay")
    leaders = club.run(leaderboards.all_time_leaders, Members(), GUILD)
    club.reset()
    assert [leader.name for _, leader in leaders["dice"]] == ["Annabel", "Roberto"]
    assert {row["guild_id"] for row in club.dump()["standings"]} == {GUILD + 1}
    assert club.tally(ANN, guild=GUILD).wins == 1


def test_a_block_leaves_games_in_other_servers_alone(club):
    elsewhere = club.open(club.request(ANN, guild=GUILD + 1, room=ROOM + 1), Setup(GAMES["dice"]), InChannel(ROOM + 1))
    hand, here = club.private(ANN, "solo", guild=GUILD), club.lobby(BOB, ANN)
    assert club.block(ANN) == [here.id]
    assert [club.draw(table.id).seat_of(ANN) for table in (elsewhere, hand, here)] == [0, 0, None]


def test_a_week_that_spans_new_year_is_one_week(club, rig):
    rig([6], [5])
    for day in (datetime(2026, 12, 28, tzinfo=UTC), datetime(2027, 1, 3, 23, tzinfo=UTC)):
        club.now = day.timestamp()
        play_once(club, ANN, BOB)
    assert [club.leaderboard(ANN, period=period).own.standing.wins for period in ("week", "month")] == [2, 1]
    assert not club.leaderboard(ANN, period="week", days=1).rows


def test_whoever_kicks_and_then_leaves_can_still_be_forgotten(club):
    club.match_lobby(ANN, BOB, CY)
    club.kick(ANN, BOB)
    club.seat(ANN, "leave")
    club.forget(ANN)
    assert str(ANN) not in repr(club.dump())
