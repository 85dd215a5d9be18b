"""A server's month, across a change of clocks."""

from datetime import UTC, datetime, timedelta

from bot.games.daily import solver
from bot.tables import focus
from tests.golden.evenings import TO_18, TO_20
from tests.golden.piles import play_a_run

FIRST_DAY = datetime(2026, 3, 16, tzinfo=UTC)  # A Monday. Berlin's clocks go forward on the 29th.


async def solve(play, person):
    await play.command(person, "daily", quietly=True)
    while (table := await play.env.bot.db.read(focus.table_of, person.id)).open:
        [solution] = solver.solutions(table.state.shoe, table.state.hands)
        is_done = table.state.hand.cards == solution[table.state.won].cards
        await play.tap(person, "stay" if is_done else "hit", quietly=True, hurried=True)


async def a_month(play, rig):
    ann, bob, cy = play.ann, play.bob, play.cy
    rig(TO_20, TO_18)
    await play.skip_to(FIRST_DAY + timedelta(hours=12))
    await play.command(ann, "schedule daily", crown=True)
    await play.command(ann, "schedule night", day="friday", time="20h30", zone="berlin", games=1, game="dice")
    for number in range(1, 35):
        await play.skip_to(day := FIRST_DAY + timedelta(days=number))
        if number in (5, 6):
            await solve(play, bob)
            await play_a_run(play, bob)
        if day.weekday() == 4:
            await play.skip_to(start := day + timedelta(hours=19 if number < 13 else 18, minutes=20))
            for person in (bob, cy) if number == 4 else ():
                await play.tap(person, "join", quietly=True)
            await play.skip_to(start + timedelta(minutes=10))
            await play.wait(3)
            for person in (bob, cy) if number == 4 else ():
                await play.tap(person, "stand", quietly=person is bob)
        if number == 11:
            await play.command(ann, "settings")
    play.note("Someone plays again")
    await solve(play, cy)
    await play.skip_to(FIRST_DAY + timedelta(days=35))
    await play.command(ann, "schedule stop", what="night")
