"""Starting, checking and scaling the real process."""

import asyncio
import re
import signal

import aiohttp
import pytest

from tests import postgres
from tests.process.stage import ROOT, boards, finish, latest, said
from tests.standin.models import text_of


async def test_a_rejected_or_missing_token_gets_one_sentence(offstage):
    (offstage.folder / ".env").write_text("DISCORD_TOKEN=not.the.token")
    status, output = await finish(offstage, "run", DISCORD_TOKEN="")
    assert status == 1 and ".env was rejected" in output and "not.the.token" not in output
    (offstage.folder / ".env").unlink()
    status, output = await finish(offstage, "run", DISCORD_TOKEN="")
    assert status == 1 and "no DISCORD_TOKEN" in output and ".env" in output


async def test_a_second_bot_on_the_same_file_is_refused(stage):
    status, output = await finish(stage, "run")
    assert status == 1 and "already running" in output


async def test_each_start_brings_the_commands_up_to_date(stage):
    def first_option():
        return next(each for each in stage.fake.commands[None] if each["name"] == "dice")["options"][0]["options"][0]

    in_servers_only = {c["name"] for c in stage.fake.commands[None] if c["contexts"] == c["integration_types"] == [0]}
    assert {"leaderboard", "manage", "settings"} <= in_servers_only and "dice" not in in_servers_only
    first_option()["max_value"] = 7
    await stage.bot.restart()
    assert first_option()["max_value"] == 100


async def test_doctor(offstage):
    status, output = await finish(offstage, "doctor")
    assert status == 0 and "permissions=274878008320" in output and "missing or out of date" in output
    assert [file.name for file in offstage.folder.iterdir()] == ["other.log"]
    await offstage.bot.start()
    assert "all registered" in (await finish(offstage, "doctor"))[1] and "permissions=274878008320" in offstage.log
    (offstage.folder / ".env").write_text("ROUND_SECOND=3")
    (offstage.folder / "junk").write_text("junk" * 500)
    status, output = await finish(offstage, "doctor", DISCORD_TOKEN="a.b.c", DATABASE_URL="sqlite:///junk")
    assert status == 1 and output.count("FAIL") == 3 and "Did you mean ROUND_SECONDS?" in output


async def test_logs_hold_no_text_or_secret_even_at_debug(offstage):
    offstage.bot.env["LOG_LEVEL"] = "DEBUG"
    await offstage.bot.start()
    await offstage.low_hand()
    for word in ("my diary", "hit"):
        await offstage.fake.say(offstage.ann, offstage.dm, word)
    await offstage.fake.quiet(0.3)
    assert "plays hit" in offstage.log
    assert not any(secret in offstage.log for secret in ("diary", offstage.fake.token, offstage.private().seed))


async def test_two_processes_share_postgresql(offstage, cluster):
    stage, fake = offstage, offstage.fake
    fake.shards, stage.url = 2, cluster.new_database()
    stage.room = fake.add_channel(fake.add_guild(shard=1))
    bots = [await stage.another(SHARD_COUNT="2", SHARD_IDS=str(n), ROUND_SECONDS="1") for n in range(2)]
    await asyncio.gather(*(bot.start(shards=2) for bot in bots))
    await fake.slash(stage.ann, stage.room, "blackjack", rounds=50)
    await fake.say(stage.ann, stage.dm, "stay")
    await fake.until(lambda: len(stage.dm.messages) > 2 and len(boards(stage.dm)) == 1)
    assert "all time" in latest(stage.dm)
    board = await stage.game(stage.ann, stage.bob, order="seats")
    await fake.until(lambda: "No game" in latest(stage.room))
    await fake.until(lambda: "your turn" not in str(said(stage.room)))
    assert sum("your turn" in str(request.body) for request in fake.requests) == 2
    assert boards(stage.room) == [board] and "Traceback" not in stage.log


async def test_one_process_takes_all_the_shards_that_discord_recommends(offstage):
    offstage.fake.shards = 2
    room = offstage.fake.add_channel(offstage.fake.add_guild(shard=1))
    await offstage.bot.start(shards=2)
    assert "Closest to 21 wins" in text_of(await offstage.game(offstage.ann, offstage.bob, room=room))


async def test_postgresql_going_away_needs_no_restart_and_health_says_so(offstage, cluster):
    stage, fake, port = offstage, offstage.fake, postgres.free_port()

    async def get(path):
        async with aiohttp.request("GET", f"http://127.0.0.1:{port}/{path}") as response:
            return response.status, await response.text()

    stage.url = cluster.new_database()
    await (await stage.another(METRICS_PORT=str(port))).start()
    board = await stage.game(stage.ann, stage.bob)
    await asyncio.to_thread(cluster.stop)
    try:
        assert "can't reach my records" in text_of((await fake.click(stage.ann, board, "Roll")).message)
        assert (await get("health"))[0] == 503
        await asyncio.sleep(1.5)
    finally:
        await asyncio.to_thread(cluster.start)
    await fake.click(stage.ann, board, "Roll")
    await fake.until(lambda: "Play resumes" in stage.log and "ann rolled" in text_of(board))
    assert len(stage.table().state.seats[0].dice) == 1 and "hunter2secret" not in stage.log
    assert await get("health") == (200, '{"gateway": true, "database": true}')
    await fake.quiet(0.3)
    metrics = (await get("metrics"))[1]
    for line in ("dicejack_moves_total 1.0", 'dicejack_open_games{kind="competition"} 1.0', "answer_seconds_count"):
        assert line in metrics


async def test_an_application_that_was_used_before(offstage):
    fake, guild = offstage.fake, offstage.guild
    fake.commands[None] = [{"id": "1", "application_id": "2", "type": 4, "name": "launch", "handler": 2}]
    fake.commands[guild.id] = [{"id": "3", "application_id": "2", "type": 1, "name": "ping", "description": "x"}]
    fake.installs["0"]["oauth2_install_params"] = {"scopes": ["applications.commands"], "permissions": "0"}
    await offstage.bot.start()
    await offstage.bot.restart()
    assert {"launch", "dice"} <= {command["name"] for command in fake.commands[None]}
    status, output = await finish(offstage, "doctor")
    assert status == 0 and "1" in fake.installs
    assert fake.installs["0"]["oauth2_install_params"]["scopes"] == ["applications.commands", "bot"]
    assert int(fake.installs["0"]["oauth2_install_params"]["permissions"]) == 274878008320
    for sign in (
        "/ping: left over",
        "Entry Point command launch",
        "Add App link: mended",
        "all registered",
    ):
        assert sign in output
    await finish(offstage, "doctor", "--clear-leftovers")
    assert not re.search("ping|launch|Add App", (await finish(offstage, "doctor"))[1]) and len(fake.commands[None]) > 10


async def test_a_panel_starts_it_and_hears_once_that_the_database_is_new(offstage):
    panel = await offstage.another(str(ROOT / "deploy/panel.py"), PYTHONPATH="")
    await panel.start()
    await panel.restart()
    assert offstage.log.count(f"new, empty one at {offstage.folder}/bot.db") == 1


@pytest.mark.parametrize("command", ["run", "doctor"])
async def test_a_disk_that_its_host_wipes_is_refused(offstage, command):
    status, output = await finish(offstage, command, DYNO="worker.1")
    assert status == 1 and "Heroku wipes" in output and not (offstage.folder / "bot.db").exists()


async def test_a_second_bot_on_the_same_shard_of_postgresql_waits_for_the_first(offstage, cluster):
    stage, fake = offstage, offstage.fake
    stage.url = cluster.new_database()
    first, second = await stage.another(), await stage.another(SHARD_COUNT="1", SHARD_IDS="0")
    await first.start()
    starting = asyncio.create_task(second.start())
    await fake.until(lambda: "waits until it stops" in stage.log)
    assert len(fake.connections) == 1
    await first.kill()
    await starting


async def test_a_start_waits_when_few_logins_remain(offstage):
    offstage.fake.logins |= {"remaining": 3, "reset_after": 3_600_000}
    with pytest.raises(TimeoutError):
        await offstage.bot.start(timeout=0.1)
    await offstage.fake.until(lambda: "waits 60 min" in offstage.log)
    assert await offstage.bot.kill(signal.SIGTERM) == 0 and not offstage.fake.connections
