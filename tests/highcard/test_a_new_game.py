"""A game that the bot has never heard of gets everything from one line, which the `high_card` fixture stands for."""

import json
import re
from pathlib import Path

from bot.cli.main import main
from tests.golden.theatre import Theatre


async def test_it_plays_times_out_survives_a_restart_and_is_scored_exported_and_forgotten(high_card, simulated, capsys):
    play = Theatre(simulated)
    ann, bob, cy = play.ann, play.bob, play.cy

    async def export(person):
        file = (await person.slash(play.room, "mydata export")).response.attachments[0]
        Path("export.json").write_bytes(data := await file.read())
        assert main(["verify", "export.json"]) == 0, capsys.readouterr()
        return json.loads(data)

    await play.command(ann, "highcard")
    for person, button in (bob, "join"), (cy, "join"), (ann, "start"), (ann, "draw"), (ann, "draw"):
        await play.tap(person, button)
    assert (shown := play.heard()).count("🙂 **Cy**") and "You've had your move" in shown
    await play.restart()
    assert "It is waiting for Bob and Cy" in play.heard()
    await play.tap(bob, "fold")
    await play.wait(46)
    assert "Cy: 0" in play.heard()

    await play.tap(cy, "review")
    await play.tap(cy, "review-moves")
    assert "fold (time ran out)" in play.heard()
    await play.command(ann, "stats")
    assert "High card: 1 win, 0 losses" in play.heard()
    await play.command(ann, "leaderboard", game="highcard")
    assert re.search(r"1\\. \*\*Ann\*\* · \d+ pips from 1", play.heard())
    await play.command(ann, "help")
    assert "Draw a card from 1 to 10" in play.heard()

    before = await export(bob)
    assert before["tallies"]["highcard"]["losses"] == 1 and before["games"][0]["result"] == {"statuses": "WLL"}
    await play.command(ann, "mydata delete")
    await play.tap(ann, "forget")
    assert (await export(ann))["games"] == [] and await export(bob) == before


async def test_it_has_its_own_typed_word_button_and_ranking(high_card, simulated, rig):
    play = Theatre(simulated)
    ann, bob = play.ann, play.bob

    rig([3], [2])
    for person, word in (ann, "High card!"), (bob, "join"), (ann, "start"), (ann, "draw"), (bob, "DRAW"):
        await play.type(person, word)
    rig([10], [1])
    await play.command(bob, "help")
    for person, button in (bob, "open-highcard"), (ann, "join"), (ann, "start"), (ann, "draw"), (bob, "draw"):
        await play.tap(person, button)

    await play.command(ann, "manage reset")
    assert "Pips stay." in play.heard()
    await play.tap(ann, "reset")
    await play.command(ann, "leaderboard", game="highcard")
    assert "High card · this month" in (shown := play.heard()) and "Most pips first." in shown
    assert "1\\. **Bob** · 12 pips from 2" in shown and "2\\. **Ann** · 4 pips from 2" in shown

    file = (await bob.slash(play.room, "mydata export")).response.attachments[0]
    assert [row["pips"] for row in json.loads(await file.read())["pips"]] == [12, 12, 12]
