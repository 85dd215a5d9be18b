import re
from datetime import timedelta
from unittest.mock import Mock

import pytest
from sqlalchemy import select

from bot.boards import pruning
from bot.cli.demo.simulator import text_of
from bot.db.schema import events
from bot.discord_time import now
from bot.messaging import emoji
from bot.results import review
from bot.tables import queries


async def test_old_events_are_pruned_and_new_ones_kept(simulated, monkeypatch):
    env, room, (ann, bob, _), _ = simulated
    monkeypatch.setattr(pruning, "EVENTS_KEPT", timedelta(seconds=100))
    await ann.slash(room, "dice solo")
    await env.advance_time(50)
    await bob.slash(room, "dice solo")
    await env.advance_time(85)
    with env.bot.db.engine.connect() as connection:
        assert set(connection.scalars(select(events.c.user_id))) == {bob.id}


@pytest.mark.parametrize(("status", "code"), [(403, 50013), (400, 200000), (400, 50035)])
async def test_a_game_is_released_only_once_its_board_has_been_refused_for_a_minute(simulated, caplog, status, code):
    env, room, (ann, *_), _ = simulated
    await ann.slash(room, "dice new", computers=1)
    await ann.send(room, "start")
    env.inject_error("PATCH", f"/channels/{room.id}/messages/*", status=status, code=code, times=None)
    before, began = len(env.http_requests), now()
    await ann.send(room, "roll")
    await env.advance_time(began + 58 - now())
    assert await env.bot.db.read(queries.in_channels)
    await env.advance_time(25)
    assert "Discord would no longer let me show it" in text_of((await ann.slash(room, "roll")).response)
    await env.advance_time(45)
    assert not await env.bot.db.read(queries.count, "refresh_at") and len(env.http_requests) - before < 40
    assert len(re.findall(f"update a board.*code {code}: ", caplog.text)) == 1
    assert "more times" in caplog.text and "it has ended" in caplog.text


async def test_deleted_emoji_are_noticed_and_uploaded_again(simulated):
    env = simulated.env
    before = dict(env.bot.markup.emoji_ids)
    for each in await env.bot.fetch_application_emojis():
        await each.delete()
    await env.advance_time(emoji.LONGEST_PAUSE + 1)
    after = env.bot.markup.emoji_ids
    assert emoji.LONGEST_PAUSE <= 600 and after.keys() == before.keys() and not {*after.values()} & {*before.values()}


async def test_a_large_game_is_replayed_once_however_many_review_it(simulated, monkeypatch):
    env, room, people, _ = simulated
    lobby = (await people[0].slash(room, "dice match", games=1, computers=40)).response
    for person in people[1:]:
        await person.click(lobby, label="Join")
    await people[0].click(lobby, label="Start")
    while await env.bot.db.read(queries.in_channels):
        await env.advance_time(50)
    monkeypatch.setattr(review, "replay", replay := Mock(wraps=review.replay))
    for person in people * 2:
        assert "of 43 in the match" in text_of((await person.slash(room, "review")).response)
    replayed = [call.args for call in replay.call_args_list if '"playoff"' not in call.args[0]]
    assert len(replayed) == 1
