"""What a release stored, and the buttons it left in Discord, must work in every later version."""

import shutil
from dataclasses import fields
from pathlib import Path

import pytest

from bot.games import record
from bot.play import personal, reports, settings, store
from bot.play.table import Board, House, Player
from bot.play.view import view
from bot.screens import buttons
from bot.screens.board import board
from bot.storage.copy import copy
from bot.storage.engine import make_engine, migrate
from tests.croupier import ANN, BOB, CY, DEE, EVE, GUILD, ROOM, Croupier

FIXTURES = Path(__file__).parents[1] / "fixtures"


@pytest.fixture
def old(url, tmp_path):
    """1.0.0's database, as a new version finds it and after a move to PostgreSQL."""
    migrate(engine := make_engine(f"sqlite:///{shutil.copy(FIXTURES / '1.0.0.sqlite', tmp_path)}"))
    if url.startswith("postgresql"):
        copy(engine, engine := make_engine(url), lambda *_: None)
    with Croupier(engine) as club:
        club.events = iter(range(2**62 + 1000, 2**63))
        yield club


def click(club, person, custom_id):
    action, table_id, step = buttons.parse(custom_id)
    return club.move(person, action, table_id=table_id, step=step)


def test_the_fields_that_are_stored_by_position_keep_their_places():
    assert " ".join(f.name for f in fields(Player)).startswith("name user_id computer auto away hinted wins losses")
    assert " ".join(House._fields).startswith("goal order round_seconds dealer_stands hints")
    assert " ".join(Board._fields).startswith("channel_id message_id posts scene scene_id scene_time turn resumed old")


def test_its_finished_games_and_settings_are_whole(old):
    export = old.run(personal.export, ANN)
    assert [(game["game"], game["result"]["totals"]) for game in export["games"]] == [
        ("dice", [19, 19, 22]),
        ("solo", [1]),
        ("blackjack", [9]),
        ("blackjack", [18]),
        ("blackjack", [7]),
    ]
    for game in export["games"]:
        record.verify(game)
    assert (old.tally(ANN)[:3], old.tally(ANN, "blackjack", GUILD)[:3]) == ((1, 1, 0), (1, 0, 2))
    assert old.tally(ANN, "solo").short == 1
    assert [review.cost for _, review in old.run(reports.last_game, EVE)] == [204_717]
    ranking = old.run(reports.leaderboard, ANN, GUILD, "blackjack", "week", 0, old.now)
    assert [standing[:3] for _, standing in ranking.rows] == [("Annabel", 1, 2), ("Evelyn", 0, 1)]
    assert old.run(settings.of_server, GUILD, House()) == House(round_seconds=60, dealer_stands=16)
    titles = [board(view(old.run(store.by_id, row["id"])), True).title for row in old.dump()["tables"]]
    assert len(set(titles)) == 7


def test_its_competition_and_lobby_play_on(old):
    table = click(old, BOB, "dj:roll:1885537603297946497:2")
    while table.open:
        table = old.move(table.players[table.awaited[0]].user_id, "stand")
    assert (table.dice.totals, table.dice.statuses, old.tally(BOB)[:3]) == ([5, 18, 7], "LWL", (0, 0, 2))

    old.seat(DEE, "join", room=ROOM + 1)
    old.seat(CY, "start", room=ROOM + 1)
    game = old.move(CY, "roll", room=ROOM + 1).dice
    assert (game.goal, game.order, game.totals) == (15, "seats", [1, 0])


def test_its_private_games_play_on(old):
    assert click(old, DEE, "dj:roll:1885537603304532697:2").dice.totals == [11]
    sitting = click(old, EVE, "dj:stay:1885537603306202338:202")
    assert (sitting.past[0].hand.cards, sitting.past[0].hand.dealer, sitting.rounds) == ((5, 10), (5, 2, 4, 5), 4)
    assert old.run(personal.export, EVE)["games"][1]["moves"][-1]["by"] == "hint"
