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
    club.run(lambda tx: [queries.add_event(tx, event_id, ANN) for event_id in range(95)])
    assert prune(club, 0) == 10 and not club.dump()["events"]


def test_an_unreadable_table_is_left_and_named_and_the_rest_go(club, caplog, monkeypatch):
    monkeypatch.setattr(pruning, "TABLES_AT_ONCE", 1)
    cut, unknown, _ = (club.private(person, "piles_practice").id for person in (ANN, BOB, CY))
    counted = club.private(ANN, "solo").id
    with club.engine.begin() as connection:
        connection.exec_driver_sql(f"UPDATE tables SET state = '{{' WHERE id = {cut}")
        connection.exec_driver_sql(f"UPDATE tables SET kind = 'marbles' WHERE id = {unknown}")
        connection.exec_driver_sql(f"UPDATE tables SET remove_at = 1 WHERE id = {counted}")
    prune(club, 14)
    assert [row["id"] for row in club.dump()["tables"]] == [cut, unknown, counted]
    assert all(caplog.text.count(f"Table {table_id} ") == 1 for table_id in (cut, unknown, counted))
