"""What players see, held to the text files beside this one. After a change that was meant, read the diff from:

.venv/bin/pytest tests/golden --remake-transcripts
"""

import io
import logging
import re
from gettext import NullTranslations

import pytest

from bot.cli.main import main
from bot.games.daily import shoes
from bot.games.piles import odds
from bot.i18n import ENGLISH
from scripts import translations
from tests.golden.competitions import endings
from tests.golden.elsewhere import trouble
from tests.golden.scenes import SCENES
from tests.golden.theatre import Theatre

pytestmark = pytest.mark.usefixtures("only_our_games")

IN_THE_TEMPLATE = {form for entry in translations.read(translations.TEMPLATE) for form in translations.forms(entry.id)}
IN_THE_TERMINAL = {
    "dice --seed 1 --goal 8": "hint roll oops roll roll roll",
    "dice --draws 6 --json": "roll quit",
    "dice Ann Ann perfect --seed 2 --goal 8 --json": "hint roll pass roll quit roll stand stand stand",
    "dice Ann Bob": "stand stay",
    "dice Ann Bob --goal 3 --draws 6,6": "roll roll",
    "dice chaser cautious cautious cautious Ann --goal 6 --seed 3": "hint roll stand stand stand",
    "blackjack 3 --draws 6,6,5,9,10,2,3,9,3,9,3,6 --json": "SHtay hint HIT quit hit stand",
    "blackjack 2 --draws 9,9,9,9,10,11,7,7,11": "stay",
    "blackjack 0": "",
    "daily --date 2026-12-21 --show --json": "",
    "daily --date 2026-01-01": "oops hit hit again hit hit hit hit hit hit hit hit hit hit",
    "piles --draws 2,4,5,6,6,5,4,6,3 --json": "c c oops stand hint d b a roll a stand",
    "odds dice 18 19 --json": "",
    "odds dice 18": "",
    "odds dice 22 3": "",
    "odds blackjack 16 4 --json": "",
    "odds blackjack --dealer-stands 17": "",
}


@pytest.fixture(autouse=True)
def no_shoe_is_made_yet(monkeypatch):
    """Opening a puzzle is tried again once its shoe is made, which uses up a seed. So earlier tests must not matter."""
    monkeypatch.setattr(shoes, "_made", {})
    odds.solve()  # The same goes for Piles.


@pytest.mark.parametrize("scene", SCENES)
async def test_a_scene_reads_as_recorded(scene, simulated, rig, compare, caplog):
    rig()
    await scene(theatre := Theatre(simulated), rig)
    compare(scene.__name__, "\n".join(theatre.lines))
    assert scene in (trouble, endings) or not [entry for entry in caplog.records if entry.levelno >= logging.WARNING]


class Pseudo(NullTranslations):
    """A language with none of the letters of English, outside its gaps."""

    def __init__(self):
        self.said = set()

    def gettext(self, sentence):
        self.said.add(sentence)
        return re.sub(r"(\{\w+\})|[A-Za-z]", lambda found: found[1] or "ж", sentence)

    def ngettext(self, one, many, number):
        return self.gettext(many)


@pytest.mark.parametrize("scene", SCENES)
async def test_no_text_bypasses_the_translator(scene, simulated, rig, monkeypatch):
    monkeypatch.setattr(ENGLISH, "catalogue", pseudo := Pseudo())
    rig()
    await scene(theatre := Theatre(simulated), rig)
    read = "\n".join(theatre.everything_read)
    assert "жжж" in read and pseudo.said <= IN_THE_TEMPLATE
    not_prose = r"<[^>]*>|[0-9a-f]{16,}|`/[a-z :0-9-]+`"
    names = "Ann Bob Cy Dee Player everyone SHtay A B C D a b c d e x"
    names += " and or Monday Friday Europe Berlin UTC"  # These are Babel's and tzdata's.
    assert {word for word in re.findall("[A-Za-z]+", re.sub(not_prose, "", read)) if "WW" not in word} <= set(
        names.split()
    )


def test_the_terminal_reads_as_recorded(compare, monkeypatch, capsys):
    runs = []
    for command, typed in IN_THE_TERMINAL.items():
        monkeypatch.setattr("sys.stdin", io.StringIO("".join(f"{word}\n" for word in typed.split())))
        status = main(command.split())
        runs.append(f"> dicejack {command}, typing {typed!r}\n{''.join(capsys.readouterr())}(exit status {status})\n")
    compare("terminal", "\n".join(runs))
