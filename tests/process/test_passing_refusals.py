"""What Discord does now and then: it is named in the log, and does no lasting harm."""

import asyncio
import time

import pytest

from tests.process.stage import boards, labels, latest, said
from tests.standin.models import LOADING, text_of


def roll_command(fake):
    return next((command for command in fake.commands.get(None, []) if command["name"] == "roll"), None)


async def test_a_refusal_is_logged_once_with_its_place_and_discords_own_words(stage):
    fake = stage.fake
    fake.invalid = lambda body: ("components", "0", "content") if "How to play" in str(body) else None
    for _ in range(3):
        assert "wouldn't take my answer" in await stage.told(await fake.slash(stage.ann, stage.room, "help"))
    [line] = [line for line in stage.log.splitlines() if "50035" in line]
    parts = "/help", stage.room.id, stage.guild.id, "HTTP 400", "components.0.content: This field is not valid."
    assert [part for part in parts if str(part) not in line] == []


async def test_commands_whose_translation_is_refused_are_registered_in_english(offstage):
    fake = offstage.fake
    fake.invalid = lambda body: ("0", "description_localizations", "ru") if "'ru': " in str(body) else None
    await offstage.bot.start()
    await fake.until(lambda: roll_command(fake) and "in English only" in offstage.log)
    assert not roll_command(fake).get("description_localizations") and "description_localizations.ru" in offstage.log


@pytest.mark.parametrize("status", [400, 503])
async def test_commands_are_registered_after_a_passing_refusal(offstage, status):
    offstage.fake.fail_next("PUT", status, code=50035 * (status == 400))
    await offstage.bot.start()
    await offstage.fake.until(lambda: roll_command(offstage.fake))
    assert roll_command(offstage.fake)["description_localizations"] and "register the commands" in offstage.log


async def test_one_refusal_of_a_valid_board_costs_no_names(stage):
    fake, board = stage.fake, await stage.game(stage.ann, stage.bob)
    fake.fail_next("POST /interactions", 400, code=50035)
    await fake.click(stage.ann, board, "Roll")
    assert "ann rolled" in text_of(board)
    fake.fail_next("POST /interactions", 400, code=200000)
    await fake.click(stage.bob, board, "Roll")
    assert "Player 2 rolled" in text_of(board)
    await fake.click(stage.ann, board, "Roll")
    assert "ann rolled" in text_of(board) and "<:die_" in str(board.components)


@pytest.mark.parametrize("cause", ["timed out", "Cloudflare"])
async def test_a_game_outlives_a_short_403(stage, cause):
    fake, board = stage.fake, await stage.game(stage.ann, stage.bob, stage.cy)
    fake.time_out_bot(stage.guild, 3) if cause == "timed out" else fake.fail_next("PATCH", 403, code=40333, times=2)
    assert "You rolled" in await stage.told(await fake.slash(stage.ann, stage.room, "roll"))
    await fake.until(lambda: "Could not update a board" in stage.log)
    await fake.click(stage.bob, board, "Roll")
    await fake.until(lambda: "bob rolled" in text_of(board))
    await fake.say(stage.cy, stage.room, "roll")
    await fake.until(lambda: stage.shows_round(2))


async def test_a_page_with_a_name_that_automod_refuses_is_shown_without_names(stage):
    fake, board = stage.fake, await stage.game(stage.ann, stage.bob, goal=1)
    for person in (stage.ann, stage.bob):
        await fake.click(person, board, "Roll")
    fake.refuses = lambda body: "bob" in str(body)
    page = (await fake.slash(stage.ann, stage.room, "leaderboard")).message
    assert not page.ephemeral and "**Player 1** ·" in text_of(page) and "**Player 2** ·" in text_of(page)


@pytest.mark.parametrize("page", [b'{"code": 0}', b"<html>Error 1015</html>"])
async def test_a_ban_stops_every_request_and_every_clock_for_as_long_as_it_says(offstage, page):
    stage, fake = offstage, offstage.fake
    stage.bot.env["ROUND_SECONDS"], fake.ban_page = "4", page
    await stage.bot.start()
    board, before = await stage.game(stage.ann, stage.bob), len(fake.requests)
    fake.ban(6)
    await fake.say(stage.ann, stage.room, "roll")
    await fake.until(lambda: "banned this host's IP address for 6 s" in stage.log)
    await fake.say(stage.bob, stage.room, "stand")
    await fake.until(lambda: "ann rolled" in text_of(board))
    assert [request.status for request in fake.requests[before:]].count(429) == 1
    assert stage.table().awaited == [1]


async def test_a_ban_at_the_start_is_named_and_waited_out(offstage):
    offstage.fake.ban(3600)
    with pytest.raises(TimeoutError):
        await offstage.bot.start(timeout=0.1)
    await offstage.fake.until(lambda: "This start waits that long" in offstage.log)
    assert "banned this host's IP address for 3," in offstage.log and len(offstage.fake.requests) == 1


async def test_a_published_board_is_replaced(stage):
    board = await stage.game(stage.ann, stage.bob)
    board.published = True
    await stage.fake.say(stage.ann, stage.room, "roll")
    await stage.fake.until(lambda: "ann rolled" in latest(stage.room) and board.deleted)


async def test_a_servers_clocks_wait_out_its_outage(offstage):
    stage, fake = offstage, offstage.fake
    stage.bot.env["ROUND_SECONDS"] = "3"
    await stage.bot.start()
    await stage.game(stage.ann, stage.bob)
    fake.set_outage(stage.guild, True)
    await asyncio.sleep(5)
    fake.set_outage(stage.guild, False)
    back = time.time()
    await fake.until(lambda: said(stage.room))
    assert stage.table().awaited == [0, 1] and stage.table().deadline >= back + 3
    await fake.until(lambda: "No game" in latest(stage.room))


async def test_a_slow_upload_is_deferred_first(stage):
    fake, board = stage.fake, (await stage.fake.slash(stage.ann, stage.room, "dice solo", goal=1)).message
    await fake.click(stage.ann, board, "Roll")
    summary = (await fake.click(stage.ann, board, "Review")).message
    fake.upload_seconds = 4
    proof = await fake.click(stage.ann, summary, "Proof")
    assert proof.message.flags & LOADING
    await fake.until(lambda: proof.message.files)
    assert proof.message.ephemeral and "Proof" in labels(summary)


async def test_nobody_is_told_to_type_where_that_cannot_work(offstage):
    stage, fake = offstage, offstage.fake
    await stage.bot.start()
    fake.update_channel(stage.room, slow_mode=60)
    assert "type" not in text_of(await stage.game(stage.ann, stage.bob))
    fake.update_channel(other := fake.add_channel(stage.guild), slow_mode=5)
    assert "type" in text_of(await stage.game(stage.ann, stage.bob, room=other))
    fake.update_channel(thread := fake.add_thread(stage.room), locked=True)
    assert "locked" in await stage.told(await fake.slash(stage.ann, thread, "dice new")) and not boards(thread)


async def test_a_mention_of_the_bots_role_that_comes_without_its_text_gets_a_hint(offstage):
    stage, fake = offstage, offstage.fake
    fake.message_content = False
    await stage.bot.start()
    await fake.say(stage.ann, stage.room, f"<@&{stage.guild.id + 1}> roll")
    await fake.until(lambda: "mentions my role" in str(said(stage.room)))
