"""What cannot be read is left, and named."""

import json
import logging
from pathlib import Path

import pytest
from sqlalchemy import text

from bot import modes
from bot.cli.demo.simulator import text_of
from bot.cli.main import main
from bot.privacy import deletion
from bot.tables.table import Mode
from tests.croupier import ANN, BOB, CY, DEE, GUILD, NAMES, ROOM
from tests.matches.test_matches import to_the_end
from tests.piles.test_week import finish

ON_SQLITE = pytest.mark.parametrize("url", ["sqlite"], indirect=True)
DAMAGE = {
    "cut short": "state = substr(state, 1, length(state) - 9)",
    "a game that was taken out": "kind = 'marbles'",
    "a mode that was taken out": """state = replace(state, '"mode":{"type":"', '"mode":{"type":"x')""",
}


@pytest.fixture(autouse=True)
def settings(url, monkeypatch, no_real_settings):
    monkeypatch.setenv("DATABASE_URL", url)


def change(club, statement, **values):
    with club.engine.begin() as connection:
        assert connection.execute(text(statement), values).rowcount


def damage(club, table, how=DAMAGE["cut short"]):
    change(club, f"UPDATE tables SET {how} WHERE id = {table.id}")
    return row_of(club, table)


def row_of(club, table):
    return next((row for row in club.dump()["tables"] if row["id"] == table.id), None)


def test_every_mode_is_listed():
    def below(base):
        return {each for child in base.__subclasses__() for each in (child, *below(child))}

    assert {each for each in below(Mode) if each.__module__.startswith("bot.")} == set(modes.MODES)


@pytest.mark.parametrize("how", DAMAGE.values(), ids=DAMAGE)
def test_forget_leaves_and_names_a_shared_table_and_finishes_all_else(club, capsys, how):
    shared, sound = club.match(ANN, BOB, CY), club.game(ANN, BOB, room=ROOM + 1)
    alone = [club.private(ANN, "solo"), club.game(ANN, computers=2, room=ROOM + 2)]
    damaged = damage(club, shared, how)
    for table in alone:
        damage(club, table, how)
    for _ in range(2):
        assert main(["forget", str(ANN)]) == 1 and str(shared.id) in capsys.readouterr().err
    stored = club.dump()
    assert row_of(club, shared) == damaged and [row["id"] for row in stored["tables"]] == [shared.id, sound.id]
    assert {seat["user_id"] for seat in stored["seats"] if seat["table_id"] == shared.id} == {BOB, CY}
    assert repr(stored).count(NAMES[ANN]) == 1 and not stored["deletions"]
    assert club.export(ANN)["unreadable"] == [{"what": "table", "id": str(shared.id)}]
    assert club.private(ANN, "solo").open


def test_they_are_taken_out_of_it_once_it_can_be_read_again(club):
    table = club.match(ANN, BOB, CY)
    damage(club, table, "kind = 'marbles'")
    club.forget(ANN)
    later = club.private(ANN, "solo")
    assert club.run(deletion.retry_unreadable, club.now) == [table.id]
    damage(club, table, "kind = 'dice'")
    assert club.run(deletion.retry_unreadable, club.now) == []
    assert NAMES[ANN] not in row_of(club, table)["state"] and club.draw(table.id).open and row_of(club, later)


def test_it_goes_with_the_last_of_its_people(club):
    damage(club, table := club.game(ANN, BOB))
    assert [main(["forget", str(person)]) for person in (ANN, BOB, ANN)] == [1, 0, 0]
    assert not row_of(club, table) and str(ANN) not in repr(club.dump())


def test_a_table_whose_board_alone_is_damaged_loses_only_that_person(club):
    club.lobby(ANN, room=ROOM + 1)
    damage(club, club.seat(ANN, "cancel", room=ROOM + 1), "board_state = '['")
    damage(club, table := club.match(ANN, BOB, CY), "board_state = '['")
    club.private(ANN, "solo")
    assert len(club.export(ANN)["tables"]) == 1 and len(club.export(ANN)["unreadable"]) == 2
    assert main(["forget", str(ANN)]) == 0
    assert str(ANN) not in (everything := repr(club.dump())) and NAMES[ANN] not in everything
    assert NAMES[BOB] in row_of(club, table)["state"]


@ON_SQLITE
def test_bytes_that_are_no_text_spoil_only_their_own_table(club, capsys):
    table, _ = club.game(ANN, BOB), club.private(ANN, "solo")
    change(club, f"UPDATE tables SET state = CAST(x'ff7b' AS TEXT) WHERE id = {table.id}")
    assert main(["export", str(ANN)]) == 0 and len(json.loads(capsys.readouterr().out)["tables"]) == 1
    assert main(["forget", str(ANN)]) == 1 and str(table.id) in capsys.readouterr().err


def test_a_restore_goes_on_and_names_it(club, capsys):
    damaged = damage(club, table := club.match(ANN, BOB, CY))
    club.private(ANN, "solo")
    assert main(["backup", "out"]) == 0 and main(["forget", str(ANN)]) == 1
    club.tx.close()
    capsys.readouterr()
    assert main(["restore", str(*Path("out").iterdir())]) == 0 and str(table.id) in capsys.readouterr().out
    assert club.dump()["tables"] == [damaged]


def test_an_export_names_all_that_cannot_be_read_and_has_the_rest(club, capsys):
    match = to_the_end(club, club.match(ANN, BOB, games=1))
    finish(club, club.private(ANN, "piles", guild=GUILD))
    table = club.game(ANN, DEE, room=ROOM + 1)
    whole, game_id = club.export(ANN), club.dump()["games"][0]["id"]
    assert "unreadable" not in whole
    damage(club, table)
    change(club, f"UPDATE games SET record = '[' WHERE id = {game_id}")
    change(club, "UPDATE matches SET record = 'null'")
    change(club, "UPDATE weeks SET servers = ''")
    change(club, "UPDATE tallies SET counts = '{' WHERE kind = 'piles'")
    change(club, "UPDATE tallies SET kind = 'marbles' WHERE kind = 'dice' AND guild_id <> 0")
    change(club, "UPDATE standings SET kind = 'marbles' WHERE kind = 'dice' AND period = 'all'")
    assert main(["export", str(ANN)]) == 0
    said = capsys.readouterr()
    export = json.loads(said.out)
    assert export == club.export(ANN) and "7 " in said.err
    assert sorted((each["what"], each["id"]) for each in export["unreadable"]) == [
        ("game", str(game_id)),
        ("match", str(match.id)),
        ("piles_week", str(ANN)),
        ("standing", f"marbles all in {GUILD}"),
        ("table", str(table.id)),
        ("tally", f"marbles in {GUILD}"),
        ("tally", "piles"),
    ]
    assert export["games"] == whole["games"][1:] and export["tables"] == whole["tables"][1:]
    assert "piles" not in export["tallies"] and export["tallies"]["dice"] == whole["tallies"]["dice"]
    Path("export.json").write_text(said.out)
    assert main(["verify", "export.json"]) == 0 and "tallies were not checked" in capsys.readouterr().out
    assert main(["forget", str(ANN)]) == 1 and repr(club.dump()).count(NAMES[ANN]) == 1


@ON_SQLITE
async def test_the_bot_tells_the_person_and_logs_it(simulated, caplog):

    env, room, (ann, bob, _), _ = simulated
    await bob.click((await ann.slash(room, "dice new")).response, label="Join")
    with env.bot.db.engine.begin() as connection:
        table_id = connection.scalar(text("UPDATE tables SET state = '{' RETURNING id"))
    assert "damaged" in text_of((await ann.slash(room, "mydata export")).response)
    question = (await ann.slash(room, "mydata delete")).response
    with caplog.at_level(logging.WARNING):
        done = await ann.click(question, label="Confirm")
        await env.advance_time(130)
    assert "damaged" in text_of(done.response) and caplog.text.count(f"Table {table_id} cannot be read") == 1


def test_a_table_that_decodes_but_makes_no_sense_is_left_as_it_was(club, capsys):
    table, _ = club.match(ANN, BOB, CY), club.private(ANN, "solo")
    nonsense = json.loads(row_of(club, table)["state"]) | {"state": None}
    change(club, f"UPDATE tables SET state = :state WHERE id = {table.id}", state=json.dumps(nonsense))
    damaged = row_of(club, table)
    assert club.export(ANN)["unreadable"] == [{"what": "table", "id": str(table.id)}]
    assert main(["forget", str(ANN)]) == 1 and str(table.id) in capsys.readouterr().err
    assert club.dump()["tables"] == [damaged]
