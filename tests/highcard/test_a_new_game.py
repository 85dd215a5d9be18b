"""A game that the bot has never heard of gets everything from one line, which the `high_card` fixture stands for."""

import json
from pathlib import Path

from bot.cli.main import main
from tests.golden.theatre import Theatre


async def test_it_plays_times_out_survives_a_restart_and_is_scored_exported_and_forgotten(high_card, simulated, capsys):
    play = Theatre(simulated)
    ann, bob, cy = play.ann, play.bob, play.cy

    def on_screen():
        shown, play.lines = "\n".join(play.lines), []
        return shown

    async def export(person):
        file = (await person.slash(play.room, "mydata export")).response.attachments[0]
        Path("export.json").write_bytes(data := await file.read())
        assert main(["verify", "export.json"]) == 0, capsys.readouterr()
        return json.loads(data)

    await play.command(ann, "highcard")
    for person, button in (bob, "join"), (cy, "join"), (ann, "start"), (ann, "draw"), (ann, "draw"):
        await play.tap(person, button)
    assert (shown := on_screen()).count("🙂 **Cy**") and "You've had your move" in shown
    await play.restart()
    assert "It is waiting for Bob and Cy" in on_screen()
    await play.tap(bob, "fold")
    await play.wait(46)
    assert "Cy: 0" in on_screen()

    await play.tap(cy, "review")
    await play.tap(cy, "review-moves")
    assert "fold (time ran out)" in on_screen()
    await play.command(ann, "stats")
    assert "High card: 1 win, 0 losses" in on_screen()
    await play.command(ann, "leaderboard", game="highcard")
    assert "**Ann** · 1 win, 0 losses" in on_screen()
    await play.command(ann, "help")
    assert "Draw a card from 1 to 10" in on_screen()

    before = await export(bob)
    assert before["tallies"]["highcard"]["losses"] == 1 and before["games"][0]["result"] == {"statuses": "WLL"}
    await play.command(ann, "mydata delete")
    await play.tap(ann, "forget")
    assert (await export(ann))["games"] == [] and await export(bob) == before
