"""Scenes of matches, challenges and those in charge."""

TO_20, TO_19, TO_18, TO_16 = [6, 6, 3, 5], [6, 6, 3, 4], [6, 6, 3, 3], [6, 6, 4]


async def match(play, rig):
    ann, bob, cy, dee = play.ann, play.bob, play.cy, play.newcomer("Dee")
    rig(TO_20, TO_20, [*TO_18, 6], TO_16)
    await play.command(bob, "dice match", games=2)
    for person in (ann, cy, dee):
        await play.tap(person, "join", quietly=person is not dee)
    await play.tap(cy, "start")
    await play.tap(bob, "start")
    await play.tap(cy, "hint")
    await play.tap(cy, "roll")
    for person in (bob, ann):
        await play.tap(person, "stand", quietly=True)
    await play.wait(43)
    await play.type(bob, "roll")
    await play.tap(cy, "details")
    await play.wait(3)
    await play.command(cy, "quit")
    await play.tap(bob, "stand", quietly=True)
    rig(TO_19, TO_20)
    await play.tap(ann, "stand")
    await play.wait(45)
    await play.wait(5)
    await play.command(dee, "roll")
    await play.tap(bob, "stand", quietly=True)
    await play.tap(ann, "stand")
    podium = play.board()
    await play.tap(ann, "review")
    await play.command(ann, "stats")
    await play.command(cy, "leaderboard")
    await play.tap(cy, "rank-dice-week")
    await play.tap(ann, "again", on=podium)
    await play.tap(bob, "again", on=podium)
    await play.tap(ann, "start", quietly=True)
    await play.tap(bob, "stand", quietly=True)
    await play.tap(ann, "stand", quietly=True)
    await play.command(ann, "dice cancel")


async def challenge(play, rig):
    ann, bob, cy = play.ann, play.bob, play.cy
    rig(TO_20, TO_18)
    await play.command(bob, "dice challenge", player=bob)
    await play.command(bob, "dice challenge", player=cy, seconds=601)
    await play.command(bob, "dice challenge", player=ann)
    await play.tap(cy, "accept")
    await play.tap(ann, "decline")
    await play.command(bob, "dice challenge", player=ann)
    await play.command(bob, "dice challenge", player=cy, games=2, seconds=600)
    await play.type(cy, "join")
    await play.tap(bob, "stand")
    await play.tap(cy, "stand")
    await play.wait(5)
    await play.tap(bob, "stand", quietly=True)
    await play.tap(cy, "stand")
    finished = play.board()
    await play.command(bob, "stats", player=cy)
    await play.tap(ann, "again", on=finished)
    await play.tap(cy, "again", on=finished)
    await play.wait(600)


async def in_charge(play, rig):
    ann, bob, cy = play.ann, play.bob, play.cy
    rig(TO_20, TO_18)
    await play.command(ann, "settings", host_controls=True)
    await play.command(bob, "dice new", computers=1, pace="quick")
    await play.tap(cy, "join", quietly=True)
    await play.command(cy, "dice kick", player=bob)
    await play.command(bob, "dice kick", player=cy)
    await play.tap(cy, "join")
    await play.tap(bob, "uncomputer")
    await play.tap(ann, "join", quietly=True)
    await play.type(ann, "start")
    await play.tap(ann, "stand", quietly=True)
    await play.tap(bob, "stand", quietly=True)
    await play.command(ann, "manage block", player=bob)
    await play.command(bob, "dice new")
    await play.command(ann, "leaderboard")
    for _ in range(2):
        await play.command(ann, "manage unblock", player=bob)
    await play.command(ann, "manage block", player=cy, quietly=True)
    await play.command(cy, "mydata delete", quietly=True)
    await play.tap(cy, "forget")
    await play.command(ann, "manage reset")
    await play.tap(ann, "reset")
    await play.command(ann, "leaderboard")


SCENES = [match, challenge, in_charge]
