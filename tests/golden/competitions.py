"""Scenes of the plain competition."""


async def lobby(play, rig):
    ann, bob, cy = play.ann, play.bob, play.cy
    for command in ("dice join", "dice start", "roll", "board", "hint", "review"):
        await play.command(ann, command)
    await play.type(ann, "join")
    await play.command(ann, "dice new")
    await play.tap(ann, "start")
    await play.tap(ann, "join")
    await play.tap(bob, "start")
    await play.command(bob, "dice cancel")
    await play.command(ann, "roll")
    await play.command(ann, "hint")
    play.note("A double tap adds one computer")
    add_computer = play.button("computer")
    await play.tap(ann, add_computer)
    await play.tap(ann, add_computer)
    await play.type(bob, "Join")
    await play.command(cy, "dice join")
    await play.command(cy, "dice leave")
    await play.command(bob, "quit")
    await play.command(bob, "dice new", goal=15)
    join = play.button("join")
    lobby = play.board(having="start")
    await play.command(ann, "dice cancel")
    await play.tap(bob, join, on=lobby)
    await play.tap(bob, "again", on=lobby)
    await play.tap(bob, "leave")
    await play.command(ann, "dice new", goal=30, order="seats", computers=24)
    await play.tap(bob, "join")
    await play.wait(600)
    for custom_id in ("dj:roll:1:1", "dj:join:1:0", "dj:again:1:0", "dj:rank-chess-all:0:0", "dj:what"):
        await play.tap(ann, custom_id)


async def competition(play, rig):
    ann, bob, cy = play.ann, play.bob, play.cy
    dee = play.newcomer("Dee")
    rig([6, 4], [5, 3, 2], [6, 6])
    await play.command(ann, "dice new", goal=10)
    await play.tap(bob, "join")
    await play.tap(cy, "join")
    leave = play.button("leave")
    await play.command(cy, "dice start")
    await play.tap(cy, leave)
    await play.command(dee, "dice join")
    await play.tap(dee, "roll")
    await play.command(bob, "dice cancel")
    first_roll = play.button("roll")
    await play.type(ann, "roll")
    await play.type(ann, "roll")
    await play.command(ann, "hit")
    await play.command(bob, "roll")
    await play.tap(cy, "hint")
    await play.tap(cy, "rules")
    await play.tap(cy, "roll")
    await play.tap(cy, first_roll)
    await play.command(cy, "roll")
    await play.tap(ann, "roll")
    await play.type(bob, "roll")
    await play.tap(ann, "roll")
    await play.tap(cy, "roll")
    await play.tap(cy, "auto")
    await play.command(dee, "board")
    await play.tap(bob, "roll")
    await play.tap(bob, first_roll)
    finished = play.board(having="again")
    await play.tap(dee, play.buttons(finished)["rules"].replace("rules", "details"), on=finished)
    for person in (cy, dee):
        await play.tap(person, "review", on=finished)
    await play.command(bob, "review")
    review = play.board()
    for page in ("moves", "proof"):
        await play.tap(bob, f"review-{page}", on=review)
    await play.command(ann, "stats")
    await play.tap(cy, "stats-details")
    await play.tap(bob, "again", on=finished)
    await play.tap(ann, "again", on=finished)


async def endings(play, rig):
    ann, bob, cy = play.ann, play.bob, play.cy

    async def duel(why, *dice):
        play.note(why)
        rig(*dice)
        await play.command(ann, "dice new", goal=5, quietly=True)
        await play.tap(bob, "join", quietly=True)
        await play.type(ann, "start", quietly=True)

    await duel("Nobody rolls")
    await play.command(ann, "stand")
    await play.type(bob, "pass")
    await duel("Everyone busts", [6], [6])
    await play.tap(ann, "roll")
    await play.tap(bob, "roll")
    await duel("One leaves", [2], [3])
    await play.tap(bob, "roll")
    await play.command(bob, "quit")
    await play.command(bob, "roll")
    await play.tap(ann, "roll")
    await play.command(ann, "stay")
    await play.command(bob, "review")
    await duel("Both leave before any roll")
    await play.command(ann, "dice leave")
    await play.command(bob, "dice leave")
    await duel("A moderator cancels")
    await play.command(ann, "dice cancel")
    await duel("The bot may no longer post or edit")
    roll = play.button("roll")
    play.env.inject_error("PATCH", f"/channels/{play.room.id}/messages/*", status=403, code=50001, times=None)
    await play.type(ann, "roll")
    await play.wait(80)
    await play.command(ann, "roll")
    await play.tap(bob, roll)
    await play.command(cy, "leaderboard")


async def clocks(play, rig):
    ann, bob = play.ann, play.bob
    rig([3, 3, 3, 3, 3, 3], [4, 4, 4, 4, 4])
    await play.command(ann, "dice new", order="seats")
    await play.tap(bob, "join")
    await play.restart()
    await play.tap(bob, "start")
    await play.tap(bob, "roll")
    await play.wait(46)
    await play.tap(ann, "roll")
    await play.tap(bob, "roll")
    await play.restart()
    await play.tap(ann, "auto")
    await play.tap(ann, "auto")
    await play.wait(46)
    await play.wait(46)
    await play.command(ann, "review")


async def crowd(play, rig):
    ann, bob = play.ann, play.bob
    rig([1] * 10 + [6], [6, 6, 5], [5, 5, 4, 3], [2] * 9, *([face, 6, 6, 6] for face in range(1, 5)))
    await play.command(ann, "dice new", computers=3)
    others = [play.newcomer(name) for name in ("@everyone", "_a_ *b* `c`", "مرحبا بكم", "W" * 32)]
    for person in others:
        await play.tap(person, "join", quietly=True)
    await play.tap(ann, "start")
    await play.tap(ann, "hint")
    play.note("Chat gets no answer, and a buried board moves to the bottom")
    for chat in ("roll call at 5", "roll", "hi"):
        await play.type(bob, chat)
    await play.type(ann, "roll")
    for person in others:
        await play.tap(person, "auto", quietly=True)
    for _ in range(9):
        await play.tap(ann, "roll", quietly=True)
    await play.tap(ann, "roll")
    await play.tap(ann, "stand")
    await play.tap(ann, "stand")
    await play.command(ann, "review")


async def full_table(play, rig):
    ann = play.ann
    rig(*([6, 6, 1 + seat % 6, 1 + seat // 4 % 6, 6] for seat in range(25)))
    await play.command(ann, "dice new", computers=20, quietly=True)
    others = [play.newcomer(f"Player{number}") for number in range(4)]
    for person in others:
        await play.tap(person, "join", quietly=person is not others[-1])
    await play.tap(ann, "start")
    for person in [*others, ann] * 3:
        await play.tap(person, "roll", quietly=True)
    await play.tap(ann, "roll")
    await play.tap(others[3], "details")
    await play.tap(others[0], "quit")
    await play.tap(others[0], "quit-confirmed")
    for _ in range(2):
        await play.wait(46)
    await play.tap(ann, "details")


SCENES = [lobby, competition, endings, clocks, crowd, full_table]
