"""The soak's players find a game as people would."""

from random import Random

from tests.process.stage import boards, labels
from tests.soak.players import Crowd


async def test_a_challenge_is_seen_above_a_result_that_was_posted_late(stage):
    fake, room = stage.fake, stage.room
    board = await stage.game(stage.ann, stage.bob)
    fake.fail_next("POST /channels", 503, times=10**6)
    await fake.delete_message(board)
    for user in (stage.ann, stage.bob):
        await fake.say(user, room, "stand")
    await fake.until(lambda: not stage.dump()["tables"][0]["open_channel"])
    await fake.slash(stage.ann, room, "dice challenge", player=stage.bob)
    await fake.until(lambda: boards(room))
    fake.clear_faults()
    await fake.until(lambda: len(boards(room)) == 2)
    assert "New game" in labels(boards(room)[-1])

    assert "Accept" in labels(Crowd(fake, Random(1), None).board(room, stage.bob))
