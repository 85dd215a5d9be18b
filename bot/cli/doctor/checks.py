"""Checks each part of the set-up, and says how to fix it. Unasked, it changes only the Add App link."""

import asyncio
import logging
import shutil
from argparse import Namespace
from contextlib import aclosing
from functools import partial
from typing import Any

import discord
from discord import app_commands

from bot import discord_time
from bot.cli import disks
from bot.cli.doctor.rehearsal import rehearse
from bot.cli.doctor.report import Report
from bot.cli.run import ABOUT_BANS, log_in, plain_client, settings_asking_for_token
from bot.cli.terminal import printable
from bot.client import Dicejack
from bot.config import Config
from bot.db import backups, daily_backups
from bot.db.connection import file_of, make_engine
from bot.db.database import Database
from bot.db.migrate import examine
from bot.errors import HostError
from bot.messaging import application, emoji
from bot.messaging.application import PERMISSIONS
from bot.messaging.layout import Markup
from bot.messaging.rate_limiter import RateLimiter
from bot.messaging.reply import RequestFailed
from bot.messaging.sender import HttpRequest, Sender

MOST_SERVERS = 25  # Servers that are checked, at a request each.
LITTLE_SPACE = 100 << 20  # Bytes of free disk space, below which the doctor warns.


def doctor(args: Namespace) -> int:
    """Checks the settings, the database and Discord, printing each finding. Returns 1 if any failed, or else 0."""
    report = Report()
    try:
        settings = settings_asking_for_token(args)
    except HostError as problem:
        report.add("FAIL", "Settings", problem)
        return 1
    report.token = settings.discord_token
    logging.disable(logging.WARNING)  # The log would only repeat the report.
    _check_settings(settings, report)
    try:
        _check_database(settings, report)
    except HostError as problem:
        report.add("FAIL", "Database", problem)
    try:
        settings.token()  # Raises if the token is missing or malformed.
        asyncio.run(_check_discord(settings, report, args))
    except HostError as problem:
        report.add("FAIL", "Token", problem)
    return int(report.failed)


def _check_settings(settings: Config, report: Report) -> None:
    """Reports where the settings came from, or what is wrong with them."""
    for warning in settings.warnings:
        report.add("FAIL", "Settings", warning)
    if not settings.warnings:
        report.add("ok", "Settings", settings.file if settings.file.exists() else "from the environment; no .env file")
    for note in settings.notes:
        report.add("note", "Settings", note)


def _check_database(settings: Config, report: Report) -> None:
    """Reports on the database, its backups and the free disk space. Raises `HostError` if it is unfit for use."""
    engine = make_engine(settings.database())
    disks.must_be_kept(file := file_of(engine))
    if file and (backup := daily_backups.newest_intact(file)):
        report.add("ok", "Backups", f"the bot's own last one is {backup}")
    elif file:
        report.add("note", "Backups", f"There is none yet. The bot makes one each day, in {backups.own_folder(file)}")
    else:
        report.add("note", "Backups", "On PostgreSQL the bot makes none by itself. Run `dicejack backup` every day.")
    report.add("ok", "Database", examine(engine))
    if file and shutil.disk_usage(next(folder for folder in file.parents if folder.exists())).free < LITTLE_SPACE:
        report.add("warn", "Disk", f"Under {LITTLE_SPACE >> 20} MB is free beside {file}. Free some space.")


async def _check_discord(settings: Config, report: Report, args: Namespace) -> None:
    """Logs in, reports on each part of the set-up that Discord holds, and prints the invite link.

    It mends the Add App link if need be. With `--channel` it rehearses there, and with `--clear-leftovers` it removes
    commands that another program left.
    """
    markup = Markup()
    async with (
        plain_client() as client,
        aclosing(Sender(client, settings.discord_token, RateLimiter(share=1))) as sender,
    ):
        try:
            app, logins = await log_in(client, settings)
        except RequestFailed as ban:
            return report.add("FAIL", "Discord", f"{ban}. Wait that long. {ABOUT_BANS}")
        report.add("ok", "Token", "accepted")
        wrong = discord_time.clock_warning()
        report.add("warn" if wrong else "ok", "Clock", wrong or "it agrees with Discord's")
        if logins.are_few:
            report.add("warn", "Logins", f"Only {logins.remaining} are left today, so starts wait. Is it crashing?")
        _check_portal(app, report)
        await _mend_add_app_link(sender, app, report)
        tree = app_commands.CommandTree(client)
        checks = {
            "Commands": _check_commands(sender, tree, settings, markup, report, args.clear_leftovers),
            "Emoji": _check_emoji(sender, markup, report),
        }
        if args.clear_leftovers or not args.channel:  # A rehearsal is about one server, and names none.
            checks["Servers"] = _check_servers(sender, tree, report, args.clear_leftovers)
        for part, check in checks.items():
            try:
                await check
            except RequestFailed as failure:
                report.add("FAIL" if part == "Commands" else "warn", part, f"Discord did not list them ({failure}).")
        if args.channel:
            await rehearse(sender, markup, args.channel, report)
    print(f"\nInvite the bot: {application.invite_link(app.id)}")
    if not args.channel:
        print("Then try every kind of message in one of its channels: dicejack doctor --channel ID")


def _check_portal(app: discord.AppInfo, report: Report) -> None:
    """Reports on the Developer Portal's switches that limit the bot or stop it from working."""
    words = application.reads_words(app)
    report.add("ok" if words else "note", "Message Content", "on" if words else application.SWITCH_ON_WORDS)
    if app.interactions_endpoint_url:
        fix = "Empty Developer Portal > General Information > Interactions Endpoint URL."
        report.add("FAIL", "Interactions", f"They go to a web address and never reach the bot. {fix}")
    if app.bot_require_code_grant:
        report.add("FAIL", "Invite link", "It cannot add the bot. Turn off Portal > Bot > Requires OAuth2 Code Grant.")
    if not app.bot_public:
        report.add("note", "Invite link", "Only you can use it. For others, turn on Portal > Bot > Public Bot.")


async def _mend_add_app_link(sender: Sender, app: discord.AppInfo, report: Report) -> None:
    """Edits the application so that the Add App link on the bot's profile adds the bot with the permissions it needs.

    A new application's link adds only the commands. A link that works is left alone, and any edit is reported.
    """
    install = app.guild_integration_config and app.guild_integration_config.oauth2_install_params
    if not install or ("bot" in install.scopes and not application.lacking(install.permissions)):
        return
    changes: dict[str, Any] = {
        "guild_install_scopes": sorted({*install.scopes, "bot"}),
        "guild_install_permissions": install.permissions | PERMISSIONS,
    }
    if app.user_integration_config:  # A kind of install that is left out is switched off.
        changes["user_install_scopes"] = ["applications.commands"]
    try:
        await sender.call("mend the Add App link", lambda: app.edit(**changes))
    except RequestFailed as failure:
        needed = application.lacking(discord.Permissions())
        fix = f"In Portal > Installation > Guild Install, tick the scope `bot`, and then {needed}."
        report.add("warn", "Add App link", f"It does not add a working bot, and could not be mended ({failure}). {fix}")
    else:
        report.add("ok", "Add App link", "mended: the one on the bot's profile now adds the bot, with what it needs")


async def _check_commands(
    sender: Sender,
    tree: app_commands.CommandTree,
    settings: Config,
    markup: Markup,
    report: Report,
    clear_leftovers: bool,
) -> None:
    """Reports whether Discord has all our commands, and puts their ids in `markup.command_ids`.

    It also reports any Entry Point command, or with `clear_leftovers` deletes it.
    """
    unused = Database(make_engine(Config().database_url))  # This bot is built only for its commands.
    async with Dicejack(settings, unused, words=False) as bot:
        await bot.load_cogs()
        theirs = await sender.call("list the commands", tree.fetch_commands)
        markup.command_ids = application.by_whole_name(bot.tree, {each.name: each.id for each in theirs})
        if {command.name for command in bot.tree.get_commands()} <= {command.name for command in theirs}:
            report.add("ok", "Commands", "all registered; each start brings them up to date")
        else:
            report.add("note", "Commands", "missing or out of date. `dicejack run` registers them as it starts.")
    for command in (each for each in theirs if each.type.value == application.ENTRY_POINT):
        if clear_leftovers:
            await sender.call("remove a command", command.delete)
            report.add("ok", "Commands", f"removed the Entry Point command {printable(command.name)}")
        else:
            fix = "Unless you use its Activity, run `dicejack doctor --clear-leftovers`."
            report.add(
                "note", "Commands", f"The Entry Point command {printable(command.name)} is not Dicejack's. {fix}"
            )


async def _check_emoji(sender: Sender, markup: Markup, report: Report) -> None:
    """Reports whether our emoji are uploaded and, if they all are, puts their ids in `markup.emoji_ids`."""
    there = await emoji.uploaded(sender)
    missing = len(emoji.pictures().keys() - there.keys())
    if not missing:
        markup.emoji_ids = there
        report.add("ok", "Emoji", "the dice and cards are uploaded")
    elif len(there) + missing > emoji.MOST_EMOJI:
        report.add(
            "warn", "Emoji", f"There is no room for ours, so boards show numbers. Delete {missing} in Portal > Emojis."
        )
    else:
        report.add(
            "note", "Emoji", f"{missing} are missing. `dicejack run` uploads them, and shows numbers until then."
        )


async def _check_servers(sender: Sender, tree: app_commands.CommandTree, report: Report, clear_leftovers: bool) -> None:
    """Reports, for the bot's first few servers, any permissions that it lacks and any commands left there by others.

    With `clear_leftovers`, it deletes those commands.
    """
    # The request is our own, since `fetch_guilds` drops the permissions that come with each server.
    servers = await sender.send_with_retries(
        HttpRequest("list the servers", "GET", f"/users/@me/guilds?limit={MOST_SERVERS}")
    )
    if servers:
        or_more = " or more; those were checked" if len(servers) == MOST_SERVERS else ""
        report.add("ok", "Servers", f"it is in {len(servers)}{or_more}")
    else:
        report.add("note", "Servers", "It is in none yet. Open the link below.")
    for server in servers:
        name = printable(server["name"])
        if missing := application.lacking(discord.Permissions(int(server.get("permissions", PERMISSIONS.value)))):
            report.add(
                "warn", name, f"Its roles there lack {missing}. Open the link below again, or allow them by channel."
            )
        guild = discord.Object(server["id"])
        if not (leftovers := await sender.call("list a server's commands", partial(tree.fetch_commands, guild=guild))):
            continue
        listed = ", ".join(f"/{printable(command.name)}" for command in leftovers)
        if clear_leftovers:
            await sender.call("clear a server's commands", partial(tree.sync, guild=guild))
            report.add("ok", name, f"removed {listed}")
        else:
            report.add(
                "warn", name, f"{listed}: left over from another program. Run `dicejack doctor --clear-leftovers`."
            )
