"""Carries out `dicejack run`: goes from the settings to a connected bot, and shuts it down on a signal."""

import asyncio
import dataclasses
import gc
import getpass
import logging
import os
import signal
import sys
import time
from argparse import Namespace
from contextlib import AsyncExitStack, suppress

import aiohttp
import discord

from bot import VERSION, config, env_file
from bot.cli import disks, logs
from bot.cli.upkeep import Upkeep
from bot.client import Dicejack
from bot.config import Config
from bot.db import daily_backups, heartbeats, locks
from bot.db.connection import Corrupt, Engine, Unreachable, connected, file_of, make_engine, name_of
from bot.db.database import Database
from bot.db.migrate import migrate
from bot.errors import HostError
from bot.games import GAMES
from bot.messaging import application
from bot.messaging.application import Logins
from bot.messaging.reply import DISCORD_FAULTS, RequestFailed, reply_of
from bot.messaging.sender import date_listener

log = logging.getLogger(__name__)

NO_TOKEN = 3  # The exit status that tells scripts/run to go on to the demo.
LOGIN_TIMEOUT = 40  # Seconds allowed for a login, in which discord.py makes several tries.
LONGEST_PAUSE = 15  # Seconds between a start's tries to reach Discord, or the database.
REMIND_EVERY = 600  # Seconds between the warnings that a start is still waiting.
ABOUT_BANS = "On a shared host, another customer's bot may be the cause: ask for an address of your own."
NO_CERTIFICATES = (
    "Python cannot check Discord's certificate. On macOS, open Applications > Python 3.x and run Install "
    "Certificates.command. Elsewhere, install the system's ca-certificates, and check the clock and any proxy."
)


class Offline(HostError):
    """Reports that Discord cannot be reached, which may pass."""


def has_token(args: Namespace) -> int:
    """Returns the exit status 0 if there is a token, or else says how to get one and returns `NO_TOKEN`.

    scripts/run calls this to choose between the bot and the demo. At a terminal it may ask for a token, and save it.
    """
    settings = settings_asking_for_token(args, otherwise="to try the demo")
    if settings.discord_token:
        return 0
    for warning in settings.warnings:
        print(warning)
    print(f"There is no DISCORD_TOKEN yet. {config.GET_A_TOKEN}, and put DISCORD_TOKEN=… in {settings.file}.")
    print("Meanwhile, here is the demo, which needs none.\n")
    return NO_TOKEN


def settings_asking_for_token(args: Namespace, otherwise: str = "to skip") -> Config:
    """Loads and returns the settings, first asking at a terminal for a token if there is none that Discord takes.

    It asks until Discord takes one, and only then saves it in the settings file. If the person gives up, the settings
    have no token; `otherwise` tells them what that leads to. Nothing is checked or asked if the environment has a
    token.
    """
    settings = config.load(args.env_file)
    if os.environ.get("DISCORD_TOKEN") or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return settings
    if settings.discord_token:
        if not isinstance(problem := _try_the_token(settings), config.Rejected):
            return settings
        print(problem)
    else:
        print(f"Dicejack needs a bot token to connect. {config.GET_A_TOKEN}.")
    with suppress(EOFError):
        while pasted := getpass.getpass(f"Paste it here (it stays hidden), or press Enter {otherwise}: ").strip():
            tried = dataclasses.replace(settings, discord_token=config.as_token(pasted) or pasted)
            if not pasted.isprintable():
                print("That key pasted nothing. In this window, paste with a right-click.")
            elif isinstance(problem := _try_the_token(tried), config.Rejected):
                print("Discord does not take that token, so it was not saved. Copy it again, or reset it.")
            elif problem:
                print(f"The token could not be tried, so it was not saved. {problem}")
            else:
                env_file.save_token(settings.file, tried.discord_token)
                print(f"Saved in {settings.file}.")
                return config.load(args.env_file)
    return dataclasses.replace(settings, discord_token="")


def _try_the_token(settings: Config) -> Exception | None:
    """Logs in to Discord to try the settings' token, and returns what went wrong, or None if it worked."""

    async def ask_discord() -> None:
        async with plain_client() as client:
            await log_in(client, settings)

    logging.disable(logging.WARNING)
    try:
        asyncio.run(ask_discord())
    except (HostError, RequestFailed) as problem:
        return problem
    finally:
        logging.disable(logging.NOTSET)
    return None


def plain_client() -> discord.Client:
    """Returns a bare client, for asking Discord things without connecting to the gateway."""
    return discord.Client(intents=discord.Intents(guilds=True), http_trace=date_listener())


async def log_in(client: discord.Client, settings: Config) -> tuple[discord.AppInfo, Logins]:
    """Logs in without connecting to the gateway, and returns the application and the logins left today.

    Raises `RequestFailed` if the host is banned, and `HostError` for anything else.
    """
    try:
        return await asyncio.wait_for(application.log_in(client, settings.token()), LOGIN_TIMEOUT)
    except (*DISCORD_FAULTS, discord.LoginFailure) as fault:
        raise _explained(fault, settings) from None


def _explained(fault: Exception, settings: Config) -> HostError | RequestFailed:
    """Returns the error to raise for a failed login: a rejected token, a ban, `Offline`, or some other refusal."""
    reply = reply_of(fault)
    if isinstance(fault, discord.LoginFailure) or reply.status == 401:
        return settings.token_error()
    if reply.is_a_ban:
        return RequestFailed(reply)
    # A certificate error may pass: a small machine gets one until it has set its clock.
    if reply.fault == aiohttp.ClientConnectorCertificateError.__name__:
        return Offline(NO_CERTIFICATES)
    if reply.will_pass:
        return Offline(f"Discord cannot be reached ({reply}). Check the network.")
    return HostError(f"Discord refused the login ({reply}). Run `dicejack doctor`.")


class _Waiting:
    """Times the pauses between a start's tries. They grow, and the log is told of them only now and then."""

    def __init__(self) -> None:
        self._seconds, self._remind_at = 0.5, time.monotonic()

    def next_pause(self, problem: HostError) -> float:
        """Doubles the pause, up to a limit, and returns its seconds without sleeping. Logs the problem now and then."""
        if time.monotonic() >= self._remind_at:
            log.warning("%s This start waits, and goes on as soon as it can.", problem)
            self._remind_at = time.monotonic() + REMIND_EVERY
        self._seconds = min(2 * self._seconds, LONGEST_PAUSE)
        return self._seconds


def run(args: Namespace) -> int:
    """Runs the bot until a signal stops it, having locked the database and created or upgraded it. Returns 0."""
    settings = settings_asking_for_token(args)
    with logs.to_the_console(settings):
        for warning in (*settings.warnings, *settings.notes):
            log.warning("%s", warning)
        settings.token()  # Raises if the token is missing or malformed, before the database is touched.
        disks.must_be_kept(file_of(engine := make_engine(settings.database())))
        _wait_for_the_server(engine)
        with locks.for_the_bot(engine, settings.shard_ids):
            _create_or_upgrade(engine)
            with heartbeats.beating(engine, settings.shard_ids):
                log.info("Dicejack %s stores its games in %s", VERSION, name_of(engine))
                asyncio.run(_until_signal(settings, Database(make_engine(settings.database(), playing=True))))
        log.info("Stopped")
    return 0


def _wait_for_the_server(engine: Engine) -> None:
    """Returns once PostgreSQL answers. After a power cut, it or the network may come up later than the bot."""
    waiting = _Waiting()
    while not file_of(engine):
        try:
            with connected(engine):
                return
        except Unreachable as problem:
            time.sleep(waiting.next_pause(problem))


def _create_or_upgrade(engine: Engine) -> None:
    """Creates or upgrades the database. If it is corrupt, the error names the backup that would bring it back."""
    try:
        if migrate(engine):
            log.warning("There was no database, so Dicejack made a new, empty one at %s", name_of(engine))
    except Corrupt as problem:
        if (file := file_of(engine)) and (backup := daily_backups.newest_intact(file)):
            raise HostError(
                f"{problem} To go back to the bot's own last backup, run: dicejack restore {backup}"
            ) from None
        raise


async def _until_signal(settings: Config, db: Database) -> None:
    """Runs the bot until SIGTERM, SIGINT or an error that will not pass, and then closes it and the database."""
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):  # Unlike `loop.add_signal_handler`, this works on Windows too.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    stack = AsyncExitStack()
    connection, stopping = asyncio.create_task(_keep_trying(settings, db, stack)), asyncio.create_task(stop.wait())
    try:
        async with stack:
            await asyncio.wait([connection, stopping], return_when=asyncio.FIRST_COMPLETED)
            if connection.done():
                connection.result()
    finally:
        connection.cancel()
        await db.close()


async def _keep_trying(settings: Config, db: Database, stack: AsyncExitStack) -> None:
    """Connects and plays, waiting out an outage or a ban. `stack` takes what must be closed after each try."""
    waiting = _Waiting()
    while True:
        try:
            return await _connect_and_play(settings, db, stack)
        except Offline as problem:
            seconds = waiting.next_pause(problem)
        except RequestFailed as ban:
            log.warning("%s. This start waits that long. %s", ban, ABOUT_BANS)
            seconds = ban.reply.retry_after
        await stack.aclose()
        await asyncio.sleep(seconds)


async def _connect_and_play(settings: Config, db: Database, stack: AsyncExitStack) -> None:
    """Builds the bot, starts its health server and upkeep, and runs it until its connection to Discord ends.

    It waits first if few logins are left, and tunes the interpreter for play. What must be closed goes on `stack`.
    """
    async with plain_client() as client:
        app, logins = await log_in(client, settings)
    our_shards = settings.shard_ids or range(settings.shard_count or logins.shards)
    if wait := logins.seconds_to_wait(len(our_shards)):
        log.warning(
            "Discord allows only %d more logins today, so this start waits %.0f min.", logins.remaining, wait / 60
        )
        await asyncio.sleep(wait)
    words = application.reads_words(app)
    log.info("Invite the bot with %s", application.invite_link(app.id))
    log.info("To see whether Discord takes every kind of message in a channel, run: dicejack doctor --channel ID")
    if not words:
        log.warning(application.SWITCH_ON_WORDS)
    bot = Dicejack(settings, db, words=words, user_install=application.allows_user_install(app))
    await stack.enter_async_context(bot)
    stack.push_async_callback(bot.finish_moves)
    if settings.metrics_port:
        from bot.health import serving

        await stack.enter_async_context(serving(bot, settings.metrics_host, settings.metrics_port))
    for game in GAMES.values():  # Preparing here makes the first game with the usual rules as quick as the rest.
        if game.multiplayer and (preparation := game.preparation(game.rules_in({}), game.seats[-1])):
            preparation()
    sys.setswitchinterval(0.001)  # A review or an export on another thread must not keep a move waiting for the GIL.
    gc.set_threshold(10_000)  # A move makes hundreds of objects, and hardly ever a cycle.
    gc.freeze()  # What is loaded by now stays, and need not lengthen every collection.
    try:
        await bot.login(settings.token())
        Upkeep(bot).start()
        await bot.connect()
    except discord.PrivilegedIntentsRequired:
        raise HostError("Message Content was switched off just now. Start again, and Dicejack does without.") from None
    except discord.ConnectionClosed as fault:
        raise HostError(f"Discord ended the connection ({reply_of(fault)}). Run `dicejack doctor`.") from None
    except (*DISCORD_FAULTS, discord.LoginFailure) as fault:
        raise _explained(fault, settings) from None
