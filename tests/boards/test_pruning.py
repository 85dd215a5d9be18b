from bot.boards import pruning
from bot.tables import queries
from tests.croupier import ANN, BOB, CY, ROOM

DAY = 86_400


def prune(club, days):
    return sum(iter(lambda: club.run(pruning.prune_a_piece, club.now + days * DAY), False))


def test_practice_and_abandoned_lobbies_go_after_two_weeks_and_games_stay(club):
    kept = [club.game(ANN, BOB).id, club.private(ANN, "piles").id, club.private(ANN, "solo").id]
    for kind in ("practice", "piles_practice"):
        club.private(ANN, kind)
    club.lobby(BOB, CY, ANN, room=ROOM + 1)
    club.seat(CY, "leave", room=ROOM + 1)
    club.seat(BOB, "cancel", room=ROOM + 1)
    prune(club, 13.9)
    assert len(club.dump()["tables"]) == 6
    prune(club, 14)
    assert [row["id"] for row in club.dump()["tables"]] == kept
    assert {row["table_id"] for row in club.dump()["seats"]} == set(kept) and club.private(ANN, "practice").open


def test_old_events_go_in_pieces(club, monkeypatch):
    monkeypatch.setattr(pruning, "ROWS_AT_ONCE", 10)
    club.run(lambda tx: [queries.claim(tx, event_id, ANN) for event_id in range(95)])
    assert prune(club, 0) == 10 and not club.dump()["events"]
