"""A server that the bot cannot see."""

import sqlite3
from contextlib import closing

import pytest

from bot.schedule import absence, jobs
from bot.schedule.jobs import Daily
from tests.process.stage import said
from tests.standin.models import text_of

DAY = 86_400


async def set_up(stage):
    fake = stage.fake
    await fake.slash(fake.owner, stage.room, "settings", goal=30)
    await fake.slash(fake.owner, stage.room, "manage block", player=stage.cy)
    await fake.slash(fake.owner, stage.room, "schedule daily")
    await fake.until(lambda: stage.query(jobs.load, stage.guild.id, Daily).last_post)
    finished = await stage.game(stage.ann, stage.bob, goal=1)
    for person in (stage.ann, stage.bob):
        await fake.click(person, finished, "Roll")
    return await stage.game(stage.ann, stage.bob)


async def leave(stage, while_down):
    """A start with another application's token looks the same as a kick while the bot was down."""
    if while_down:
        await stage.bot.kill()
    stage.fake.remove_bot(stage.guild)
    if while_down:
        await stage.bot.start()
    await stage.fake.until(lambda: "kept for 30 days" in stage.log)


def let_days_pass(stage, days):
    with closing(sqlite3.connect(stage.folder / "bot.db")) as db, db:
        db.execute("UPDATE absences SET since = since - ?", [days * DAY])
    daily = stage.query(jobs.load, stage.guild.id, Daily)
    daily.wait_for(daily.run_time - days * DAY)
    stage.query(jobs.save, daily)


@pytest.mark.parametrize("while_down", [False, True])
async def test_it_has_everything_again_on_its_return(stage, while_down):
    fake, board = stage.fake, await set_up(stage)
    await leave(stage, while_down)
    let_days_pass(stage, 29)
    await fake.delete_message(stage.room.messages[3])  # Today's post, so that another would not be found there.
    assert "Piles this week" not in str([*map(text_of, stage.room.messages)])
    await stage.bot.restart()
    await fake.quiet(3)
    assert 403 not in [request.status for request in fake.requests]
    fake.invite_bot(stage.guild)
    await fake.until(lambda: "resumed" in str(said(stage.room)))
    await fake.click(stage.ann, board, "Roll")
    assert "ann rolled" in text_of(board)
    settings = text_of((await fake.slash(fake.owner, stage.room, "settings")).message)
    assert "**30**" in settings and f"<@{stage.cy.id}>" in settings and "Daily post" in settings
    daily = stage.query(jobs.load, stage.guild.id, Daily)
    assert daily.due_at > daily.since and "Piles this week" not in str([*map(text_of, stage.room.messages)])


async def test_after_30_days_only_its_players_results_stay(stage):
    await set_up(stage)
    results = stage.dump()["results"]
    await leave(stage, while_down=False)
    let_days_pass(stage, 30)
    await stage.bot.restart()
    await stage.fake.until(lambda: not stage.query(absence.known_servers))
    assert stage.dump()["results"] == results != [] and stage.dump()["standings"]
