"""Runs the real bot in simcord's simulated server, on a throw-away database. The demo and the tests both use it."""

import io
import json
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, contextmanager
from datetime import timedelta
from functools import partialmethod
from typing import Any, NamedTuple
from unittest.mock import patch
from urllib.parse import parse_qsl

import discord

from bot import discord_time
from bot.client import Dicejack
from bot.config import Config
from bot.db.connection import make_engine
from bot.db.database import Database
from bot.db.migrate import migrate
from bot.i18n import DEFAULT
from bot.messaging import layout
from bot.messaging.rate_limiter import Priority, RateLimiter
from bot.messaging.reply import Reply
from bot.messaging.sender import HttpRequest, Sender
from bot.schedule import jobs
from bot.schedule.jobs import Welcome
from bot.screen import Screen

PEOPLE = ("Ann", "Bob", "Cy")


class Server(NamedTuple):
    """Holds a simulated server: simcord's environment, the one channel, and its people as members and as users."""

    env: Any
    room: Any
    members: list[Any]  # The first is an admin.
    users: list[Any]


class SimulatedSender(Sender):
    """Sends our own requests through discord.py's HTTP client, which simcord stands in for, with no rate limits."""

    def __init__(self, client: discord.Client, token: str, limiter: RateLimiter) -> None:
        super().__init__(client, token, RateLimiter(share=1, per_second=10**6))

    async def wait_for_turn(self, method: str, channel_id: int | None, priority: Priority) -> None:
        """Returns at once, since the simulator has no rate limits."""

    async def exchange(self, request: HttpRequest) -> Reply:
        """Hands a request to simcord, and returns its answer or its refusal as a `Reply`."""
        path, _, query = request.path.partition("?")
        files = [discord.File(io.BytesIO(file.data), file.name) for file in request.files]
        route, body = discord.http.Route(request.method, path), json.loads(json.dumps(request.body))
        try:
            return Reply(
                200, await self.client.http.request(route, json=body, files=files, params=dict(parse_qsl(query)))
            )
        except discord.HTTPException as refusal:
            return Reply(refusal.status, {"code": refusal.code, "message": refusal.text, "retry_after": 1})


def simulated_bot(db: Database, *, words: bool = True) -> Dicejack:
    return Dicejack(Config(shard_count=1), db, words=words, sender_type=SimulatedSender)


async def post(env: Any, channel: Any, screen: Screen) -> None:
    """Has the bot post a screen in one of the simulator's channels."""
    await env.bot.get_partial_messageable(channel.id).send(**layout.new_message(screen, env.bot.markup))


async def skip_ahead(env: Any, seconds: float) -> None:
    """Moves the simulator's clock on at one jump, and has the scheduler do whatever has fallen due."""
    env.backend.clock._epoch += timedelta(seconds=seconds + 0.001)
    with env._bot_scope():
        env.bot.spawn(env.bot.get_cog("Scheduling").scheduler.start_due_jobs())
    await env.advance_time(1)


def text_of(message: Any) -> str:
    """Returns all the text of one of simcord's messages: its content, and then that of its components."""
    outermost = [each if isinstance(each, dict) else each.to_dict() for each in message.components]
    components = [inner for outer in outermost for inner in (outer, *outer.get("components", ()))]
    return "\n".join(filter(None, [message.content, *(each.get("content") for each in components)]))


@contextmanager
def _time_standing_still(db: Database) -> Iterator[None]:
    """Patches simcord so that timers run only in `advance_time`.

    An action is then over once every task is waiting and no thread is at work. Left to itself, simcord waits out each
    timer that is nearly due, so what it shows depends on the machine's speed.
    """
    from simcord import env

    def is_waiting(state: object, task: Any, deadline: float) -> bool:
        return bool(task.done() or (task._fut_waiter and not task._fut_waiter.done() and not db.is_busy))

    def is_a_timer(state: Any, callback: Any, deadline: float) -> bool:
        return callback.when is not None and callback.when > state.virtual_time

    settle = partialmethod(env.Env._settle_internal, idle=0.0005)
    with (
        patch.multiple(env, _is_parked=is_waiting, _callback_is_parked=is_a_timer),
        patch.multiple(env.Env, _schedule_timer=lambda *_: None, _settle_internal=settle),
    ):
        yield


@asynccontextmanager
async def simulated_server(locale: str = DEFAULT, *, welcome: bool = False) -> AsyncIterator[Server]:
    """Starts the bot on a throw-away database, and yields a simulated server with one channel and three members.

    Everyone's Discord is set to `locale`, and the bot posts its welcome only if `welcome` is set. Meanwhile
    `discord_time` follows the simulator's clock.
    """
    import simcord
    from simcord import interactions

    def in_locale(*args: Any, payload_of: Any = interactions.base_payload, **kwargs: Any) -> Any:
        record, payload = payload_of(*args, **kwargs)
        return record, payload | {"locale": locale}

    with ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        stack.enter_context(patch.object(interactions, "base_payload", in_locale))
        migrate(engine := make_engine(f"sqlite:///{folder}/demo.db"))
        db = Database(engine, linger=0, patience=10**9)
        stack.enter_context(_time_standing_still(db))
        simulation = simcord.run(simulated_bot(db), check_errors=False, settle_timeout=120)
        clock = simulation._env.backend.clock
        stack.enter_context(patch.multiple(discord_time, monotonic=lambda: clock.now().timestamp(), _offset=0))
        try:
            async with simulation as env:
                env.backend.bot_user.name = "Dicejack"
                users = list(map(env.create_user, PEOPLE))
                guild = env.create_guild("Dicejack demo", owner=users[0])
                if not welcome:
                    await db.write(jobs.save, Welcome(guild.id))
                rights = discord.Permissions(manage_guild=True, manage_messages=True, manage_roles=True)
                admin = guild.create_role("Admin", permissions=rights)
                members = [guild.add_member(user, roles=[admin] if user is users[0] else []) for user in users]
                yield Server(env, guild.create_text_channel("games"), members, users)
        finally:
            await db.close()
