"""Missing permissions, closed DMs, no Message Content, and a person's own install."""

import gzip
import json

from bot.games import GAMES
from bot.results import records
from tests.process.stage import boards, labels, latest
from tests.standin.models import ATTACH, EMBED, HISTORY, INVITE, SEND, SEND_IN_THREADS, VIEW, text_of


async def test_each_permission_is_unneeded_or_named(stage):
    fake = stage.fake
    names = {VIEW: "View Channel", SEND: "Send Messages"}
    for thread, needed in ((False, names), (True, names | {SEND: None, SEND_IN_THREADS: "Send Messages in Threads"})):
        for permission in (VIEW, SEND, EMBED, ATTACH, HISTORY, SEND_IN_THREADS):
            room, host = fake.add_thread(stage.room) if thread else fake.add_channel(stage.guild), fake.add_user("host")
            room.allowed = INVITE & ~permission
            answer = (await fake.slash(host, room, "dice new", computers=1)).message
            if name := needed.get(permission):
                assert answer.ephemeral and f"I need: {name}." in text_of(answer)
            else:
                await fake.say(host, room, "start")
                await fake.until(lambda room=room: "Closest to 21 wins" in latest(room))
                await fake.click(host, answer, "Auto")
                stats = (await fake.slash(host, room, "stats")).message
                await fake.until(lambda stats=stats: text_of(stats))
                assert "Dice: " in text_of(stats)


async def test_closed_dms_play_on_the_spot(stage):
    stage.ann.dms_closed = True
    board = await stage.low_hand(where=stage.room)
    assert board.ephemeral and "can't DM you" in text_of(board)
    await stage.fake.click(stage.ann, board, "Hit")
    assert "`1 1 1`" in text_of(board)


async def test_without_message_content_it_plays_by_mention(offstage):
    stage, fake = offstage, offstage.fake
    fake.message_content = False
    await stage.bot.start()
    board = await stage.game(stage.ann, stage.bob)
    assert "Message Content Intent" in stage.log and "type" not in text_of(board).lower()
    await fake.say(stage.bob, stage.room, "roll")
    await fake.say(stage.ann, stage.room, f"<@{fake.me.id}> Roll")
    await fake.until(lambda: "ann rolled" in text_of(board))
    assert not stage.table().state.seats[1].dice


async def test_a_persons_own_install_plays_by_interactions_alone(stage):
    fake = stage.fake
    room, before = fake.add_channel(fake.add_guild(has_bot=False)), len(fake.requests)
    assert "needs me in the server" in text_of((await fake.slash(stage.ann, room, "dice new")).message)
    board = (await fake.slash(stage.ann, room, "blackjack", rounds=20)).message
    while "Stay" in labels(board):
        await fake.click(stage.ann, board, "Stay")
    assert board.ephemeral and "Play again" in labels(board) and len(boards(room)) == 1
    fake.upload_limit = 1800
    export = await fake.slash(stage.ann, room, "mydata export")
    await fake.quiet(0.3)
    parts = [
        json.loads(gzip.decompress(data)) for m in [export.message, *export.followups] for data in m.files.values()
    ]
    games = [game for part in parts for game in part["games"]]
    assert len(parts) > 1 and len(games) == 20
    for game in games:
        records.verify(game, GAMES)
    assert all(request.path.startswith(("/interactions", "/webhooks")) for request in fake.requests[before:])
