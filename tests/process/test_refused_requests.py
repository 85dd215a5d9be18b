"""A request that Discord refuses, or a table that cannot be read, costs no more than it must."""

from sqlalchemy import update

from bot.db.connection import make_engine
from bot.db.schema import metadata
from tests.process.stage import boards, labels, latest


async def test_an_unreadable_table_stops_no_other_tables_clock(offstage):
    stage, fake = offstage, offstage.fake
    await stage.bot.start()
    await stage.game(stage.ann, stage.bob)
    with make_engine(stage.url).begin() as connection:
        connection.execute(update(metadata.tables["tables"]).values(state="{}", deadline=1))
    await stage.bot.restart()
    await fake.slash(fake.owner, other := fake.add_channel(stage.guild), "settings", round_seconds=2)
    await stage.game(stage.ann, stage.bob, room=other)
    await fake.until(lambda: "No game" in latest(other))
    assert stage.log.count("is faulty") == 1


async def test_an_answer_that_discord_refuses_is_owned_up_to(stage):
    stage.fake.fail_next("POST /interactions", 400, code=200000, times=2)
    assert "wouldn't take my answer" in await stage.told(await stage.fake.slash(stage.ann, stage.room, "stats"))


async def test_a_command_whose_board_discord_refuses_is_still_answered(stage):
    stage.fake.fail_next("POST /interactions", 400, code=200000, times=2)
    assert "in the channel" in await stage.told(await stage.fake.slash(stage.ann, stage.room, "dice new"))
    await stage.fake.until(lambda: boards(stage.room))


async def test_an_answer_that_may_have_replaced_the_placeholder_is_not_written_over(stage):
    fake = stage.fake
    stage.ann.dms_closed = True
    fake.stall_next("POST /users/@me/channels", 2)
    fake.fail_next("PATCH /webhooks", 503, times=3, applied=True)
    command = await fake.slash(stage.ann, stage.room, "blackjack", rounds=100)
    await fake.until(lambda: command.followups or fake.violations)
    await fake.quiet()
    assert "Hit" in labels(command.original)


async def test_a_passing_fault_is_not_taken_for_closed_dms(stage):
    stage.fake.fail_next("POST /users/@me/channels", 503)
    await stage.fake.slash(stage.ann, stage.room, "blackjack")
    await stage.fake.until(lambda: boards(stage.dm))
    stage.fake.fail_next("POST /users/@me/channels", 503, times=3)
    assert "just now" in await stage.told(await stage.fake.slash(stage.bob, stage.room, "blackjack"))


async def test_a_post_to_a_locked_thread_is_not_repeated_at_once(stage):
    fake, board = stage.fake, await stage.game(stage.ann, stage.bob)
    fake.fail_next("POST /channels", 400, code=50083, times=100)
    await fake.delete_message(board)
    await fake.until(lambda: sum(request.status == 400 for request in fake.requests) >= 3)
    first, _, third = [request.at for request in fake.requests if request.status == 400][:3]
    assert third - first >= 1.5 and stage.table()


async def test_a_result_that_chat_has_buried_moves_down(stage):
    fake = stage.fake
    await stage.game(stage.ann, stage.bob)
    await fake.say(stage.bob, stage.room, "roll")
    await fake.until(lambda: "bob rolled" in latest(stage.room))
    for _ in range(3):
        chat = await fake.say(stage.cy, stage.room, "chatter")
    await fake.slash(fake.owner, stage.room, "dice cancel")
    await fake.until(lambda: not stage.table() and boards(stage.room)[-1].id > chat.id)
