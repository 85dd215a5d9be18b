from datetime import timedelta

from sqlalchemy import select

from bot.chat import clock
from bot.storage.schema import events


async def test_old_events_are_pruned_and_new_ones_kept(simulated, monkeypatch):
    env, room, (ann, bob, _), _ = simulated
    monkeypatch.setattr(clock, "EVENTS_KEPT", timedelta(seconds=100))
    await ann.slash(room, "dice solo")
    await env.advance_time(50)
    await bob.slash(room, "dice solo")
    await env.advance_time(85)
    with env.bot.db.engine.connect() as connection:
        assert set(connection.scalars(select(events.c.user_id))) == {bob.id}
