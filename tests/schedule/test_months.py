"""A month of eight players in three servers, each across its own change of clocks. One of them leaves."""

import random
import time
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from bot.cli.demo.simulator import text_of
from bot.clicks import Click
from bot.errors import Refused
from bot.games import chance
from bot.games.piles import odds
from bot.games.view import InChannel, InPrivate
from bot.schedule import jobs
from bot.tables import moves, opening, store
from bot.tables.request import Request
from tests.croupier import private_setup
from tests.golden.theatre import Theatre
from tests.schedule.test_crown import crowned
from tests.schedule.test_posts import DAILY, told

SERVERS = [
    ("Los Angeles", "America/Los_Angeles", "2026-02-23", "Sunday"),
    ("Germany", "Europe/Berlin", "2026-03-16", "Monday"),
    ("Sydney", "Australia/Sydney", "2026-03-23", "Monday"),
]
LEAVES_ON = 15  # On this day of the month, the champion leaves.


def a_run(tx, person, guild_id, now, dice, slips):
    """Through the use cases alone, since a month of taps would take minutes. Some choices are made at random."""
    request = Request(store.new_id(), person.id, person.name, guild_id, 0, now)
    view = opening.open_table(tx, request, {}, private_setup("piles"), InPrivate(person.id), None).snapshot.view
    while view.open:
        move = dice.choice(list(odds.choices(view.state))) if dice.random() < slips else odds.best_move(view.state)
        click = request._replace(event_id=store.new_id(), via=Click(move, view.id, view.step))
        view = moves.play(tx, click, move).view


async def game_night(play, people):
    for person in people:
        await play.tap(person, "join", quietly=True)
    await play.skip_to(play.env.now() + timedelta(minutes=10))
    while table := await play.env.bot.db.read(store.open_at, InChannel(play.room.id)):
        awaited = {table.players[seat].user_id for seat in table.awaited}
        for person in (each for each in people if each.id in awaited):
            await play.tap(person, "stand", quietly=True)
        await play.env.advance_time(3)


async def a_month(play, monkeypatch, place, start):
    """Returns the reply to `/schedule daily`, who wore the crown on each day, and who left."""
    dice, real_time, db, guild = random.Random(1), time.time, play.env.bot.db, play.env.guild
    monkeypatch.setattr(chance, "new_seed", lambda: dice.randbytes(16).hex())
    odds.solve()
    people = [play.ann, play.bob, play.cy, *map(play.newcomer, ("Dee", "Eve", "Finn", "Gus", "Hana"))]
    await play.skip_to(start)
    await play.command(play.ann, "schedule daily", time="6pm", zone=place, crown=True)
    reply, crowns, played_on, leaver = told(play), {}, None, None
    await play.command(play.ann, "schedule night", day="friday", time="20h30", zone=place, games=1, game="dice")
    while (day := (play.env.now() - start).days) < 28:
        step = {9: -600, 18: 8 * 3600}.get(day, 0)
        monkeypatch.setattr(time, "time", lambda step=step: real_time() + step)  # The host's own clock.
        if day == LEAVES_ON and not leaver:
            people.remove(leaver := next(each for each in people if each.id in crowned(play)[0]))
            guild.remove_member(leaver)
        for person in people if played_on != play.env.now().date() else ():
            slips = 0 if person is play.bob else 0.25
            if person is play.bob or dice.random() < 0.6:
                with suppress(Refused):
                    await db.write(a_run, person, guild.id, play.env.now().timestamp(), dice, slips)
        crowns[day], played_on = crowned(play), play.env.now().date()
        schedules = await db.read(jobs.of_server, guild.id)
        await play.skip_to(datetime.fromtimestamp(min(each.due_at for each in schedules), UTC))
        if await db.read(store.open_at, InChannel(play.room.id)):
            await game_night(play, people[1:3])
    return reply, crowns, leaver


@pytest.mark.parametrize(("place", "zone", "first_day", "champions_day"), SERVERS)
async def test_each_post_comes_at_its_local_time_and_names_only_members(
    simulated, monkeypatch, place, zone, first_day, champions_day
):
    play, start = Theatre(simulated), datetime.fromisoformat(first_day).replace(hour=19, tzinfo=ZoneInfo(zone))
    reply, crowns, leaver = await a_month(play, monkeypatch, place, start)

    def times(words):
        found = [each for each in play.room.history() if DAILY in text_of(each) and words in text_of(each)]
        return [each.created_at.astimezone(ZoneInfo(zone)) for each in found]

    first, *later = times(DAILY)
    assert {f"{each:%H:%M}" for each in later} == {"18:00"} and len({each.utcoffset() for each in later}) == 2
    assert len({each.astimezone(UTC).date() for each in (first, *later)}) == 1 + len(later) >= 28
    assert len(times("Yesterday's runs")) >= 27 and len(times("Game night was won by")) == 4
    assert [f"{each:%A}" for each in times("Last week's champion")] == [champions_day] * 4
    assert f"{champions_day}'s post names" in reply
    assert max(times(leaver.name)) < start + timedelta(days=LEAVES_ON + 1)
    assert all(len(roles) == 1 for roles in crowns.values())
    assert all(crowns[day][0] - {leaver.id} for day in range(LEAVES_ON + 1, 28))
