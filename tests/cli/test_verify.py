"""`dicejack verify` on files that are not what they should be."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from bot.cli.main import main
from tests.process.stage import ROOT

EXPORTS = json.loads((ROOT / "tests/fixtures/1.1.0-exports.json").read_text())
MATCH = next(match for export in EXPORTS for match in export["matches"] if match["champions"])


def complaint(document, capsys):
    Path("x.json").write_text(json.dumps(document))
    assert main(["verify", "x.json"]) == 1
    return capsys.readouterr().err


def test_a_small_file_needs_little_memory():
    Path("x.json").write_text('{"games": []}')
    capped = "import resource as r; r.setrlimit(r.RLIMIT_AS, (512 << 20,) * 2); import bot.__main__"
    done = subprocess.run([sys.executable, "-c", capped, "verify", "x.json"], capture_output=True, text=True)
    assert "Verified 0 games" in done.stdout


def test_its_complaints_are_few_and_short(capsys):
    assert len(complaint({"games": [], "matches": [{}] * 200_000}, capsys).splitlines()) == 21
    named = {"format": 1, "game": "x" * 5_000_000, "hash": "", "seed": "", "moves": []}
    assert len(complaint(named, capsys)) < 300


@pytest.mark.parametrize(
    "invented",
    [
        {"played": [], "points": [0, 0], "champions": [], "people": [7, 7]},
        {"played": [], "points": [0, 0], "champions": [0], "out": [1]},
        {"people": [0, 0]},
        {"out": [7]},
        {"your_seat": 7},
        {"length": 15, "champions": []},
    ],
)
def test_an_invented_match_is_a_mismatch(capsys, invented):
    Path("x.json").write_text(json.dumps({"games": [], "matches": [MATCH]}))
    assert main(["verify", "x.json"]) == 0
    assert "Match 1 fails" in complaint({"games": [], "matches": [MATCH | invented]}, capsys)
