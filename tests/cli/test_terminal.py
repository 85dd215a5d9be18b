"""The reference games, replayed through --draws, and the other offline commands."""

import io
import json
import re

import pytest

from bot.cli.main import main
from tests.croupier import ANN, BOB


@pytest.fixture
def run(monkeypatch, capsys):
    def run(command, typed="", status=0):
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{word}\n" for word in typed.split())))
        try:
            code = main(command.split())
        except SystemExit as stop:
            code = stop.code
        output = "".join(capsys.readouterr())
        assert code == status, output
        return output

    return run


def result(output):
    return json.loads(output.splitlines()[-1])


@pytest.mark.parametrize(
    ("goal", "draws", "advised", "total", "ending"),
    [
        (21, "5,3,1,5,5,4", 19, 23, "exceeded goal"),
        (16, "3,3,5,6", 17, 17, "No more rolls: goal already exceeded"),
        (25, "6,4,4,4,4,2", 22, 24, "Total 24: short of goal"),
        (21, "4,2,1,6,4,4", 21, 21, "No more rolls: goal already reached"),
    ],
)
def test_alone(run, goal, draws, advised, total, ending):
    options = f"--goal {goal} --draws {draws} --json"
    assert result(run(f"dice cautious {options}"))["totals"] == [advised]
    output = run(f"dice {options}", "roll " * (draws.count(",") + 1) + ("stand" if total < goal else "roll"))
    assert ending in output and result(output)["totals"] == [total]


def test_five_players(run):
    output = run(f"dice {'cautious ' * 5} --goal 15 --json --draws 4,4,4,5,3,2,2,2,6,1,2,1,5,5,1,3,3,5,6,1,4,6")
    assert re.findall(r"After round \d: (\w+)", output) == ["AAAAA", "AAAAA", "AAALA", "AALLA", "AALLL", "LWLLL"]
    assert result(output)["totals"] == [12, 14, 16, 16, 17] and result(output)["statuses"] == "LWLLL"


def test_four_players(run):
    output = run(f"dice {'cautious ' * 4} --json --draws 3,5,1,2,2,5,3,3,6,2,1,2,1,6,1,6,2,4,6,2,6,4,4")
    assert "After round 8: WLWL" in output and result(output)["totals"] == [20, 18, 20, 19]


@pytest.mark.parametrize(
    ("options", "typed", "shown", "totals", "wins"),
    [
        ("6,6,5,9,10", "HIT", 5, [12, 22], 0),
        ("6,7,10,9,7", "HIT STAY", 10, [13, 20, 19], 1),
        ("11,11,11,4", "", 11, [22], 0),
        ("2,3,9,3,2,4,7,3,6 --dealer-stands 16", "HiT hiT hit stAy", 9, [5, 7, 11, 18, 12, 15, 21], 0),
        ("2,3,9,3,2,4,7,3,6", "HiT hiT hit stAy", 9, [5, 7, 11, 18, 12, 15], 1),
        ("6,6,5,9,10", "SHtay hit", 5, [12, 22], 0),
    ],
)
def test_blackjack(run, options, typed, shown, totals, wins):
    output = run(f"blackjack --json --draws {options}", typed)
    assert f"shows {shown}." in output and [int(n) for n in re.findall(r": (\d+)$", output, re.M)] == totals
    assert result(output) == {"wins": wins, "losses": 1 - wins}
    assert ("SHtay is invalid.\nType hit, stay, stand, pass, hint or quit.\nYou have 12." in output) == (
        "SHtay" in typed
    )


@pytest.mark.parametrize(
    ("command", "status", "message"),
    [
        ("dice --goal 0", 2, "from 1 to 100"),
        ("dice --draws 7", 2, "from 1 to 6"),
        ("dice cautious --draws 1", 1, "ran out"),
        ("dice", 1, "input ended"),
        ("dice " + "x " * 26, 1, "at most 25"),
        ("blackjack 101", 1, "1 to 100"),
        ("blackjack many --draws 11,11,1,1", 0, "Hand 1 of 1"),
        ("odds blackjack 12", 1, "SHOWN"),
        ("odds dice 21 3", 1, "goal already reached"),
        ("verify nothing.json", 1, "cannot be read"),
        ("export 5", 1, "no database"),
        ("dice \x1b[2J", 1, "?[2J: 0 of 21"),
    ],
)
def test_bad_input_ends_cleanly(run, command, status, message):
    assert message in run(command, status=status)


def test_ctrl_c_ends_cleanly(run, monkeypatch):
    def interrupt(_):
        raise KeyboardInterrupt

    monkeypatch.setattr("builtins.input", interrupt)
    assert "Stopped" in run("dice", status=130)


def test_a_seed_repeats_a_game(run):
    games = [run(f"dice perfect chaser cautious perfect --seed {seed}") for seed in (1, 1, 2)]
    assert games[0] == games[1] != games[2]


def test_odds(run):
    assert result(run("odds blackjack 12 5 --json")) == pytest.approx({"hit": 0.483568, "stay": 0.152528}, abs=1e-6)
    assert "   16  H  H  S  S  S  H" in run("odds blackjack")
    assert result(run("odds dice 20 21 --json")) == pytest.approx(
        {"bust": 5 / 6, "roll": 1 / 12, "stand": 0, "advice": "roll"}
    )
    assert result(run("odds dice 18 1 2 3 --json"))["roll"] is None


def test_export_verify_copy_and_forget(run, club, url, monkeypatch, tmp_path):
    monkeypatch.setenv("DATABASE_URL", url)
    club.game(ANN, BOB)
    club.auto(ANN)
    club.auto(BOB)
    export = run(f"export {ANN}")
    (tmp_path / "ann.json").write_text(export, "utf-16")  # As PowerShell's > saves it.
    assert "Verified 1 game" in run("verify ann.json")
    (tmp_path / "ann.json").write_text(export.replace('"wins": ', '"wins": 1', 1))
    assert "tallies do not follow" in run("verify ann.json", status=1)
    (tmp_path / "ann.json").write_text(export.replace('"format": 1', '"format": 2', 1))
    assert "is in format 2" in run("verify ann.json", status=1)
    assert "Copied" in run("copy-db sqlite:///backup.db")
    assert "Deleted" in run(f"forget {ANN}") and "Check the id" in run(f"forget {ANN}")
    document, on_stderr = run(f"export {ANN}").splitlines()
    assert not json.loads(document)["games"] and "Check the id" in on_stderr
    monkeypatch.setenv("DATABASE_URL", "sqlite:///backup.db")
    assert run(f"export {ANN}") == export
