"""Scenes of Piles: a run, a week, and its champion."""

from datetime import UTC, datetime

from bot.games.piles import odds
from bot.tables import focus

SIXTEEN, SEVEN, TWENTY = [2, 4, 5, 6, 6, 5, 4, 6, 3], [6, 6, 6, 6, 6, 5, 3, 4, 2], [5, 5, 5, 5, 6, 6, 6, 3, 3]


async def play_a_run(play, person, where=None):
    """As best play would."""
    await play.command(person, "piles", where, quietly=True)
    while (table := await play.env.bot.db.read(focus.table_of, person.id)).open:
        await play.tap(person, odds.best_move(table.state).value, where, quietly=True)


async def piles(play, rig):
    ann, bob, dm = play.ann, play.bob, play.dm(play.bob)
    await play.skip_to(datetime(2026, 1, 6, 12, tzinfo=UTC))
    rig(SIXTEEN)
    await play.command(ann, "piles")
    await play.command(ann, "hint")
    first = play.button("c")
    await play.tap(ann, first)
    await play.tap(ann, first)
    for button in ("rules", "code", "d", "b", "a", "roll", "a", "stand"):
        await play.tap(ann, button, quietly=button in "db")
    result = play.board(having="share")
    for button in ("share", "review"):
        await play.tap(ann, button, on=result)
    for page in ("moves", "proof"):
        await play.tap(ann, f"review-{page}")
    play.note("A friend plays the same dice")
    await play.tap(play.cy, "piles-same-dice")
    for button in ("c", "d", "b", "a", "stand", "share"):
        await play.tap(play.cy, button, quietly=button not in ("stand", "share"))
    rig(TWENTY)
    await play.tap(ann, "open-piles", on=result, quietly=True)
    for button in ("a", "b", "c", "roll"):
        await play.tap(ann, button, quietly=button != "roll")
    await play.command(ann, "piles")

    play.note("By typing")
    rig(SEVEN)
    for word in ("piles", "A", "a", "e", "stand", "quit", "b", "piles", "b", "C", "d", "roll", "d", "stand", "share"):
        await play.type(bob, word, dm, quietly=word in ("C", "d", "roll"))
    for word in ("practice", "hint", "quit"):
        await play.type(bob, word, dm)
    await play.command(bob, "piles", quietly=True)
    await play.command(bob, "leaderboard", game="piles")
    await play.command(ann, "stats")

    play.note("A run that is left over from last week")
    await play.skip_to(datetime(2026, 1, 12, 12, tzinfo=UTC))
    await play.command(bob, "piles")
    await play.command(bob, "leaderboard", game="piles", period="all")
    await play.command(bob, "leaderboard", game="piles", period="last_week")
