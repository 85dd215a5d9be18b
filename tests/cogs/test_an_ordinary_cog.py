"""A cog that is put in cogs/ works as its author expects."""

import logging
from pathlib import Path

import pytest

import cogs
from bot.client import Dicejack
from bot.config import Config
from bot.errors import HostError


@pytest.fixture
def greetings(monkeypatch):
    monkeypatch.setattr(cogs, "__path__", [*cogs.__path__, str(Path(__file__).with_name("ordinary"))])


@pytest.fixture
def server(greetings, simulated, caplog):
    yield simulated
    assert not [entry for entry in caplog.get_records("call") if entry.levelno >= logging.WARNING]


async def test_its_view_and_modal_are_its_own_to_answer(server):
    _, room, (ann, *_), _ = server
    counter = (await ann.slash(room, "trial_counter")).response
    for label in "01":
        assert (await ann.click(counter, label=label)).acknowledged
    thanks = await ann.submit_modal(await ann.slash(room, "trial_feedback"), {"name": "Ann"})
    assert [message.content for message in room.history(viewer=ann)] == ["Count", thanks.response.content]
    assert thanks.response.content == "Thanks, Ann!"


async def test_it_hears_chat_edits_and_reactions(server):
    env, room, (ann, bob, _), _ = server
    message = await ann.send(room, "good morning")
    await ann.edit(message, "good evening")
    await bob.react(message, "👋")
    assert env.bot.get_cog("Greetings").heard == ["good morning", "good morning > good evening", "👋"]


async def test_it_knows_the_channels_and_who_may_do_what_there(server):
    env, room, (ann, bob, _), _ = server
    env.guild.create_text_channel("later")
    assert (await ann.slash(room, "trial_channels")).response.content == "['games', 'later'] True"
    assert (await bob.slash(room, "trial_channels")).response.content.endswith("False")


async def test_a_failed_check_is_a_plain_refusal(server):
    env, room, (ann, bob, _), _ = server
    refusal = (await bob.slash(room, "trial_tidy")).response
    assert len(env.errors) == 1  # Reading them tells simcord that they were expected.
    assert refusal.ephemeral and refusal.content == "For that you need: Manage Messages and Manage Server."
    assert (await ann.slash(room, "trial_tidy")).response.content == "Tidied"


async def test_its_prefix_command_follows_a_mention_and_pings_nobody(server):
    env, room, (ann, *_), (user, *_) = server
    await ann.send(room, f"<@{env.bot.user.id}> trial_hello")
    assert "everyone" not in env.http_requests[-1].json["allowed_mentions"]["parse"]
    await user.send_dm(f"<@{env.bot.user.id}> trial_hello")
    assert room.last_message.content == user.dm_channel.last_message.content == "Hello, Ann! @everyone"
    assert len(user.dm_channel.history()) == 2


async def test_its_bug_is_logged_and_owned_up_to(greetings, simulated, caplog):
    env, room, (ann, *_), _ = simulated
    await ann.slash(room, "trial_broken")
    assert len(env.errors) == 1
    assert "Something went wrong with that command." in [message.content for message in room.history(viewer=ann)]
    assert "The command /trial_broken failed" in caplog.text and "a bug" in caplog.text


async def test_one_that_cannot_be_loaded_is_named(monkeypatch, tmp_path):
    (tmp_path / "_helper.py").write_text("")
    (tmp_path / "typo.py").write_text("def setup(:")
    monkeypatch.setattr(cogs, "__path__", [str(tmp_path)])
    async with Dicejack(Config(), None, words=True) as bot:
        with pytest.raises(HostError, match="cogs/typo cannot be loaded"):
            await bot.load_cogs()
