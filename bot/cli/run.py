"""`dicejack run`: from the settings to a connected bot, and back down on a signal."""

import asyncio
import dataclasses
import gc
import getpass
import logging
import os
import signal
import sys
from argparse import Namespace
from contextlib import AsyncExitStack, suppress
from urllib.parse import unquote, urlsplit

import aiohttp
import discord

from bot import VERSION, config, discord_time
from bot.cli import disks
from bot.client import Dicejack
from bot.config import Config
from bot.db import locks
from bot.db.connection import file_of, make_engine, name_of
from bot.db.database import Database
from bot.db.migrate import migrate
from bot.errors import HostError
from bot.games import GAMES
from bot.messaging import application
from bot.messaging.application import Logins
from bot.messaging.reply import DISCORD_FAULTS, Reply, RequestFailed, reply_of
from bot.messaging.sender import date_listener

log = logging.getLogger(__name__)

NO_TOKEN = 3  # Tells scripts/run to go on to the demo.
LOGIN_TIMEOUT = 40  # Seconds, in which discord.py makes several tries.
ABOUT_BANS = "On a shared host, another customer's bot may be the cause: ask for an address of your own."
NO_CERTIFICATES = (
    "Python cannot check Discord's certificate. On macOS, open Applications > Python 3.x and run Install "
    "Certificates.command. Elsewhere, install the system's ca-certificates, and check the clock and any proxy."
)


def has_token(args: Namespace) -> int:
    settings = with_token(args, otherwise="to try the demo")
    if settings.discord_token:
        return 0
    for warning in settings.warnings:
        print(warning)
    print(f"There is no DISCORD_TOKEN yet. {config.GET_A_TOKEN}, and put DISCORD_TOKEN=… in {settings.file}.")
    print("Meanwhile, here is the demo, which needs none.\n")
    return NO_TOKEN


def with_token(args: Namespace, otherwise: str = "to skip") -> Config:
    """The settings. Someone at a terminal is asked for a token until Discord takes one, and only then is it saved."""
    settings = config.load(args.env_file)
    if os.environ.get("DISCORD_TOKEN") or not (sys.stdin.isatty() and sys.stdout.isatty()):
        return settings
    if settings.discord_token:
        if not isinstance(problem := _problem_with(settings), config.Rejected):
            return settings
        print(problem)
    else:
        print(f"Dicejack needs a bot token to connect. {config.GET_A_TOKEN}.")
    with suppress(EOFError):
        while pasted := getpass.getpass(f"Paste it here (it stays hidden), or press Enter {otherwise}: ").strip():
            tried = dataclasses.replace(settings, discord_token=config.as_token(pasted) or pasted)
            if not pasted.isprintable():
                print("That key pasted nothing. In this window, paste with a right-click.")
            elif isinstance(problem := _problem_with(tried), config.Rejected):
                print("Discord does not take that token, so it was not saved. Copy it again, or reset it.")
            elif problem:
                print(f"The token could not be tried, so it was not saved. {problem}")
            else:
                config.save_token(settings.file, tried.discord_token)
                print(f"Saved in {settings.file}.")
                return config.load(args.env_file)
    return dataclasses.replace(settings, discord_token="")


def _problem_with(settings: Config) -> Exception | None:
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
    """For asking Discord things without connecting."""
    return discord.Client(intents=discord.Intents(guilds=True), http_trace=date_listener())


async def log_in(client: discord.Client, settings: Config) -> tuple[discord.AppInfo, Logins]:
    """Raises `RequestFailed` if the host is banned, and `HostError` for anything else."""
    try:
        return await asyncio.wait_for(application.log_in(client, settings.token()), LOGIN_TIMEOUT)
    except discord.LoginFailure:
        raise settings.rejected() from None
    except DISCORD_FAULTS as fault:
        reply = reply_of(fault)
    if reply.is_a_ban:
        raise RequestFailed(reply)
    if reply.status == 401:
        raise settings.rejected()
    if reply.fault == aiohttp.ClientConnectorCertificateError.__name__:
        raise HostError(NO_CERTIFICATES)
    raise HostError(f"Discord cannot be reached ({reply}). Check the network, and try again.")


async def _application_after_any_ban(settings: Config) -> tuple[discord.AppInfo, Logins]:
    while True:
        try:
            async with plain_client() as client:
                return await log_in(client, settings)
        except RequestFailed as ban:
            await _sit_out(ban.reply)


async def _sit_out(ban: Reply) -> None:
    log.warning("%s. This start waits that long. %s", ban, ABOUT_BANS)
    await asyncio.sleep(ban.retry_after)


def run(args: Namespace) -> int:
    settings = with_token(args)
    _set_up_logs(settings)
    for warning in (*settings.warnings, *settings.notes):
        log.warning("%s", warning)
    settings.token()
    disks.must_be_kept(file_of(engine := make_engine(settings.database())))
    with locks.for_the_bot(engine, settings.shard_ids):
        if migrate(engine):
            log.warning("There was no database, so Dicejack made a new, empty one at %s", name_of(engine))
        log.info("Dicejack %s stores its games in %s", VERSION, name_of(engine))
        asyncio.run(_until_signal(settings, Database(make_engine(settings.database(), playing=True))))
    log.info("Stopped")
    return 0


async def _until_signal(settings: Config, db: Database) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGTERM, signal.SIGINT):  # This way works on Windows too.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with AsyncExitStack() as stack:
        stack.push_async_callback(db.close)
        connection, stopping = asyncio.create_task(_connect(settings, db, stack)), asyncio.create_task(stop.wait())
        await asyncio.wait([connection, stopping], return_when=asyncio.FIRST_COMPLETED)
        if connection.done():
            connection.result()


async def _connect(settings: Config, db: Database, stack: AsyncExitStack) -> None:
    app, logins = await _application_after_any_ban(settings)
    if wait := logins.wait(len(settings.shard_ids or range(settings.shard_count or logins.shards))):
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
    bot.spawn(_watch_the_clock())
    if settings.metrics_port:
        from bot.health import serving

        await stack.enter_async_context(serving(bot, settings.metrics_host, settings.metrics_port))
    for game in GAMES.values():  # So that the first game with the usual rules is as quick as the rest.
        if game.multiplayer and (preparation := game.preparation(game.rules_in({}), game.seats[-1])):
            preparation()
    sys.setswitchinterval(0.001)  # A review or an export on another thread must not keep a move waiting for the GIL.
    gc.set_threshold(10_000)  # A move makes hundreds of objects, and hardly ever a cycle.
    gc.freeze()  # What is loaded by now stays, and need not lengthen every collection.
    try:
        await bot.start(settings.token())
    except discord.PrivilegedIntentsRequired:
        raise HostError("Message Content was switched off just now. Start again, and Dicejack does without.") from None
    except (*DISCORD_FAULTS, discord.ConnectionClosed) as fault:
        if (reply := reply_of(fault)).is_a_ban:
            await _sit_out(reply)  # Or a supervisor would start us again at once.
        raise HostError(f"Discord ended the connection ({reply}). Run `dicejack doctor`.") from None


async def _watch_the_clock() -> None:
    was_wrong = False
    while True:
        if (wrong := discord_time.wrong_clock()) and not was_wrong:
            log.warning("%s", wrong)
        was_wrong = bool(wrong)
        await asyncio.sleep(5)


class _Redacting(logging.Formatter):
    """A last line of defence: no secret should reach a log record in the first place."""

    def __init__(self, *secrets: str) -> None:
        super().__init__("%(asctime)s %(levelname)s %(message)s", "%Y-%m-%d %H:%M:%S")
        self._secrets = [secret for secret in secrets if secret]

    def format(self, record: logging.LogRecord) -> str:
        line = super().format(record)
        for secret in self._secrets:
            line = line.replace(secret, "[hidden]")
        return line


def _set_up_logs(settings: Config) -> None:
    password = ""
    with suppress(ValueError):
        password = urlsplit(settings.database_url).password or ""
    handler = logging.StreamHandler()
    handler.setFormatter(_Redacting(settings.discord_token, password, unquote(password)))
    # Libraries stay at WARNING or above: at DEBUG, discord.py logs message text and tokens.
    level = logging.getLevelNamesMapping()[settings.log_level]
    logging.basicConfig(level=max(level, logging.WARNING), handlers=[handler])
    for ours in ("bot", "cogs"):
        logging.getLogger(ours).setLevel(level)
