"""Scenes of Piles together."""

from bot.games.piles.together import rules
from bot.games.view import InChannel
from bot.tables import store

# The rules' reference case. The first seat's draws go on with the shared dice.
FIRST, SECOND = [2, 4, 5, 6, 6, 5, 4, 6, 3], [5, 5, 6, 1]


async def table_of(play):
    return await play.env.bot.db.read(store.open_at, InChannel(play.room.id))


async def play_the_game_out(play, *people):
    """These people choose as a computer would, and anyone else runs out of time. Only the last board is recorded."""
    people = {person.id: person for person in people}
    while (table := await table_of(play)) and table.phase == "playing":
        seats = [seat for seat in table.awaited if table.players[seat].user_id in people]
        if not seats:
            await play.wait(45)
            continue
        move = rules.computers_move(table.state.runs[seats[0]])
        table.state = rules.play(table.state, seats[0], move, None)
        may_be_the_end = not table.state.still_in or move == "roll"
        await play.tap(people[table.players[seats[0]].user_id], move, quietly=not may_be_the_end, hurried=True)


async def together(play, rig):
    ann, bob, cy = play.ann, play.bob, play.cy
    rig(FIRST, SECOND, [1, 2, 3, 4])
    await play.command(ann, "dice piles", games=2)
    await play.type(bob, "join", quietly=True)
    await play.tap(ann, "start")
    await play.tap(bob, "rules")
    first_die = play.button("b")
    await play.tap(ann, "c")
    play.note("Bad moves")
    await play.tap(ann, "d")
    await play.tap(cy, "a")
    await play.command(bob, "stand")
    await play.command(bob, "hint")
    await play.type(bob, "A")
    await play.tap(ann, first_die)
    await play.tap(ann, "c")
    await play.type(bob, "a")
    play.note("A latecomer")
    await play.tap(cy, "join")
    await play.tap(cy, "a")
    await play.tap(cy, "quit")
    await play.command(cy, "dice join")
    for anns, bobs in ("d", "c"), ("b", "b"), ("a", "d"):
        await play.tap(ann, anns, quietly=True)
        await play.tap(bob, bobs, quietly=bobs != "d")
    await play.tap(bob, "stand")
    await play.type(ann, "b")
    await play.command(ann, "roll")
    await play.tap(ann, "a", quietly=True)
    await play.tap(bob, "d")
    await play.tap(ann, "stand")
    await play.tap(ann, "roll")
    await play.type(bob, "stay")
    await play.wait(8)
    play.note("Bob says nothing")
    await play.tap(cy, "details")
    await play_the_game_out(play, ann, cy)
    podium = play.board()
    await play.tap(ann, "review")
    await play.tap(ann, "review-moves")
    await play.command(bob, "review")
    await play.command(ann, "stats")
    await play.command(cy, "leaderboard", game="piles_together")
    await play.tap(cy, "again", on=podium)


async def together_in_trouble(play, rig):
    ann, bob, cy = play.ann, play.bob, play.cy
    rig(FIRST, SECOND, [1, 2, 3, 4], [6, 6, 6, 6])
    await play.command(bob, "dice challenge", player=cy, game="piles", goal=30)
    await play.command(bob, "dice challenge", player=cy, game="piles")
    await play.tap(cy, "accept", quietly=True)
    play.note("Nobody moves")
    for seconds in (45, 8, 45):
        await play.wait(seconds)
    await play.command(bob, "dice piles", computers=1, quietly=True)
    for person in (cy, ann):
        await play.tap(person, "join", quietly=True)
    await play.tap(bob, "start", quietly=True)
    await play.command(ann, "dice kick", player=cy)
    await play.wait(8)
    await play.tap(bob, "quit")
    await play.tap(bob, "quit-confirmed")
    await play_the_game_out(play, ann)
    await play.command(bob, "review")


SCENES = [together, together_in_trouble]
