"""Our emoji, commands that can be clicked, and boards that release 1.0.0 left behind."""

import asyncio
import shutil

from bot.messaging import emoji
from tests.croupier import EVE
from tests.process.stage import ROOT, boards, labels
from tests.standin.models import COMPONENTS_V2, User, text_of


def uploads(fake):
    return [request for request in fake.requests if request.method == "POST" and request.path.endswith("/emojis")]


async def test_missing_emoji_are_uploaded_once_while_boards_show_numbers(offstage, cluster):
    stage, fake = offstage, offstage.fake
    fake.shards, stage.url = 2, cluster.new_database()
    stage.room = fake.add_channel(fake.add_guild(shard=1))
    bots = [await stage.another(SHARD_COUNT="2", SHARD_IDS=str(n)) for n in range(2)]
    fake.emojis = dict(list(fake.emojis.items())[:-4])
    fake.fail_next("POST .*/emojis", 503, applied=True)
    await asyncio.gather(*(bot.start(shards=2) for bot in bots))
    board = (await fake.slash(stage.ann, stage.room, "dice solo", goal=100)).message
    await fake.click(stage.ann, board, "Roll")
    assert "`" in text_of(board) and "<:die_" not in str(board.components)
    await fake.until(lambda: fake.emojis.keys() == emoji.pictures().keys())
    for _ in range(30):
        if "<:die_" not in str(board.components):
            await asyncio.sleep(1)
            board = (await fake.slash(stage.ann, stage.room, "board")).message
    assert "<:die_" in str(board.components) and len(uploads(fake)) == 4


async def test_commands_can_be_clicked_after_a_first_start_and_a_later_one(stage):
    for _ in range(2):
        dice = next(command["id"] for command in stage.fake.commands[None] if command["name"] == "dice")
        assert f"</dice new:{dice}>" in text_of((await stage.fake.slash(stage.ann, stage.room, "help")).message)
        await stage.bot.restart()


async def test_a_board_from_the_first_release_works_and_is_converted_by_its_next_draw(offstage):
    stage, fake = offstage, offstage.fake
    shutil.copy(ROOT / "tests/fixtures/1.0.0.sqlite", stage.folder / "bot.db")
    eve = fake.users[EVE] = User(EVE, "Evelyn")
    old = fake.old_board(fake.dm(eve))
    old.content = "A note"
    stay = {"type": 2, "style": 2, "label": "Stay", "custom_id": "dj:stay:1885537603306202338:202"}
    old.components = [{"type": 1, "components": [stay]}]
    await stage.bot.start()
    await fake.click(eve, old, "Stay")
    assert old.flags & COMPONENTS_V2 and not old.embeds and not old.content and "Hand 2" in text_of(old)
    assert boards(fake.dm(eve)) == [old] and labels(old)
