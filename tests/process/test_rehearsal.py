"""`dicejack doctor --channel`."""

import asyncio
import signal

import pytest

from bot import i18n
from tests.process.stage import finish
from tests.standin.models import ATTACH, HISTORY, INVITE, VOICE

SILENT = 1 << 12


@pytest.fixture
def quick(offstage):
    offstage.fake.limits, offstage.fake.rest_delay, offstage.fake.reply_delay = None, lambda: 0, lambda: 0
    return offstage


async def test_every_kind_of_message_is_tried_within_discords_limits_and_nothing_is_left(offstage):
    stage, fake = offstage, offstage.fake
    status, output = await finish(stage, "doctor", "--channel", str(stage.room.id))
    posts = [each for each in fake.requests if each.method == "POST"]
    assert status == 0 and output.count("read back and deleted") == 21 == len(posts) - 2, output
    assert all(f"{locale}" in output for locale in i18n.ALL) and "only one message" in output
    assert "Not checked" in output and fake.token not in output and stage.guild.name not in output.split()
    assert all(each.body["flags"] & SILENT and not each.body["allowed_mentions"]["parse"] for each in posts)
    assert {name for each in posts for name in each.files} == {"dicejack-record.json"}
    edits = [each.body for each in fake.requests if each.method == "PATCH"]
    assert len(edits) == 17 and not [body for body in edits if body["content"] or "attachment://" in str(body)]
    assert "<:die_" in str(posts) and "<:card_" in str(posts) and 429 not in [each.status for each in fake.requests]
    assert sum(str(each.body).count("<:pile_") >= 100 for each in posts) == 2
    assert not stage.room.messages and not fake.connections and not (stage.folder / "bot.db").exists()


async def test_each_refusal_comes_with_discords_words_and_the_remedy(quick):
    stage, fake = quick, quick.fake
    thread = fake.add_thread(stage.room)
    stage.room.allowed = thread.allowed = INVITE & ~ATTACH & ~HISTORY
    fake.invalid = lambda body: ("components", "0") if "<:card_" in str(body) else None
    status, output = await finish(stage, "doctor", "--channel", f"https://discord.com/channels/1/{thread.id}")
    lines = {line[6:].partition(" (")[0].partition(":")[0]: line for line in output.splitlines()}
    assert status == 1 and "lacks Attach Files, Read Message History here" in lines["Permissions"]
    assert "be posted (HTTP 403, code 50013: Missing Permissions). Allow that" in lines["A review, with a file"]
    assert "components.0: This field is not valid" in lines["The puzzle, with cards"]
    assert "could not be read back" in lines["A podium"] and not thread.messages


async def test_a_slow_discord_is_no_failure(quick):
    """The whole rehearsal takes several times the patience for one request, which is shortened here."""
    quick.fake.rest_delay = lambda: 0.1
    program = "from bot.cli.doctor import rehearsal; rehearsal.PATIENCE = 4; import bot.__main__"
    (quick.folder / "impatient.py").write_text(program)
    doctor = await quick.another("impatient.py", "doctor", "--channel", str(quick.room.id))
    with pytest.raises(RuntimeError, match=r"(?s)exited with 0.*only one message"):
        await doctor.start(timeout=150)


async def test_a_voice_chat_needs_connect(quick):
    quick.room.type = VOICE
    status, output = await finish(quick, "doctor", "--channel", str(quick.room.id))
    failures = [line for line in output.splitlines() if line.startswith("FAIL")]
    assert status == 1 and all("needs Connect" in line for line in failures) and "Invite the bot to" not in output


async def test_a_channel_that_is_not_there(quick):
    status, output = await finish(quick, "doctor", "--channel", "12345")
    assert status == 1 and "Unknown Channel). Check the id" in output


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
async def test_a_stop_while_a_post_is_on_its_way_leaves_nothing_behind(quick, stop):
    stage, fake = quick, quick.fake
    fake.stall_next("POST /channels", 1.5)
    doctor = await stage.another("-m", "bot", "doctor", "--channel", str(stage.room.id))
    starting = asyncio.create_task(doctor.start())
    await fake.until(lambda: any(each.method == "POST" for each in fake.requests))
    for _ in range(2):
        doctor.process.send_signal(stop)
        await asyncio.sleep(0.2)
    with pytest.raises(RuntimeError, match="exited with 1"):
        await starting
    assert len(fake.messages) == 1 and not stage.room.messages and "It was stopped" in stage.log
