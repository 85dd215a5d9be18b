"""`dicejack doctor`: each part of the set-up, and its fix. Unasked, it changes only the Add App link."""

import asyncio
import logging
import shutil
from argparse import Namespace
from functools import partial

import discord

from bot.chat import emoji, registration
from bot.chat.client import Dicejack
from bot.chat.registration import PERMISSIONS
from bot.chat.wire import Failure
from bot.cli import disks
from bot.cli.rehearsal import rehearse
from bot.cli.report import Report
from bot.cli.serve import ABOUT_BANS, application, with_token
from bot.cli.terminal import printable
from bot.config import Config
from bot.db.connection import file_of, make_engine
from bot.db.database import Database
from bot.db.migrate import examine
from bot.errors import HostError

MOST_SERVERS = 25  # Each takes a request.
LITTLE_SPACE = 100 << 20


def doctor(args: Namespace) -> int:
    report = Report()
    try:
        settings = with_token(args)
    except HostError as problem:
        report.add("FAIL", "Settings", problem)
        return 1
    report.token = settings.discord_token
    logging.disable(logging.WARNING)  # The report says it all.
    _settings(settings, report)
    try:
        _database(settings, report)
    except HostError as problem:
        report.add("FAIL", "Database", problem)
    try:
        settings.token()
        asyncio.run(_ask_discord(settings, report, args))
    except HostError as problem:
        report.add("FAIL", "Token", problem)
    return int(report.failed)


def _settings(settings: Config, report: Report) -> None:
    for warning in settings.warnings:
        report.add("FAIL", "Settings", warning)
    if not settings.warnings:
        report.add("ok", "Settings", settings.file if settings.file.exists() else "from the environment; no .env file")
    for note in settings.notes:
        report.add("note", "Settings", note)


def _database(settings: Config, report: Report) -> None:
    engine = make_engine(settings.database())
    disks.must_be_kept(file := file_of(engine))
    report.add("ok", "Database", examine(engine))
    if file and shutil.disk_usage(next(folder for folder in file.parents if folder.exists())).free < LITTLE_SPACE:
        report.add("warn", "Disk", f"Under {LITTLE_SPACE >> 20} MB is free beside {file}. Free some space.")


async def _ask_discord(settings: Config, report: Report, args: Namespace) -> None:
    unused = Database(make_engine(Config().database_url))  # The bot is built only for its commands and its wire.
    async with Dicejack(settings, unused, words=False) as bot:
        try:
            app, logins = await application(settings, bot.wire)
        except Failure as ban:
            return report.add("FAIL", "Discord", f"{ban}. Wait that long. {ABOUT_BANS}")
        report.add("ok", "Token", "accepted")
        if logins.are_few:
            report.add("warn", "Logins", f"Only {logins.remaining} are left today, so starts wait. Is it crashing?")
        _portal(app, report)
        await _add_app_link(bot, app, report)
        await bot.load_cogs()
        checks = {"Commands": _commands(bot, app, report), "Emoji": _emoji(bot, app, report)}
        if args.clear_leftovers or not args.channel:  # A rehearsal is about one server, and names none.
            checks["Servers"] = _servers(bot, app, report, args.clear_leftovers)
        for part, check in checks.items():
            try:
                await check
            except Failure as failure:
                report.add("FAIL" if part == "Commands" else "warn", part, f"Discord did not list them ({failure}).")
        if args.channel:
            await rehearse(bot.wire, bot.markup, args.channel, report)
    print(f"\nInvite the bot: {registration.invite_link(app.id)}")
    if not args.channel:
        print("Then try every kind of message in one of its channels: dicejack doctor --channel ID")


def _portal(app: discord.AppInfo, report: Report) -> None:
    words = registration.reads_words(app)
    report.add("ok" if words else "note", "Message Content", "on" if words else registration.SWITCH_ON_WORDS)
    if app.interactions_endpoint_url:
        fix = "Empty Developer Portal > General Information > Interactions Endpoint URL."
        report.add("FAIL", "Interactions", f"They go to a web address and never reach the bot. {fix}")
    if app.bot_require_code_grant:
        report.add("FAIL", "Invite link", "It cannot add the bot. Turn off Portal > Bot > Requires OAuth2 Code Grant.")
    if not app.bot_public:
        report.add("note", "Invite link", "Only you can use it. For others, turn on Portal > Bot > Public Bot.")


async def _add_app_link(bot: Dicejack, app: discord.AppInfo, report: Report) -> None:
    """A new application's, on the bot's profile, adds the commands without the bot."""
    install = app.guild_integration_config and app.guild_integration_config.oauth2_install_params
    if not install or ("bot" in install.scopes and not registration.lacking(install.permissions)):
        return
    params = {"scopes": sorted({*install.scopes, "bot"}), "permissions": str((install.permissions | PERMISSIONS).value)}
    try:
        kinds = (await bot.wire.fetch("see the application", "/applications/@me"))["integration_types_config"]
        changes = {"integration_types_config": kinds | {"0": {"oauth2_install_params": params}}}
        await bot.wire.fetch("mend the Add App link", "/applications/@me", "PATCH", changes)
    except Failure as failure:
        needed = registration.lacking(discord.Permissions())
        fix = f"In Portal > Installation > Guild Install, tick the scope `bot`, and then {needed}."
        report.add("warn", "Add App link", f"It does not add a working bot, and could not be mended ({failure}). {fix}")
    else:
        report.add("ok", "Add App link", "mended: the one on the bot's profile now adds the bot, with what it needs")


async def _commands(bot: Dicejack, app: discord.AppInfo, report: Report) -> None:
    theirs = await bot.wire.fetch("list the commands", f"/applications/{app.id}/commands")
    bot.markup.command_ids = registration.by_whole_name(bot.tree, {each["name"]: int(each["id"]) for each in theirs})
    if {command.name for command in bot.tree.get_commands()} <= {command["name"] for command in theirs}:
        report.add("ok", "Commands", "all registered; each start brings them up to date")
    else:
        report.add("note", "Commands", "missing or out of date. `dicejack run` registers them as it starts.")
    for command in registration.entry_points(theirs):
        fix = "Unless you use its Activity, run `dicejack doctor --clear-leftovers`."
        report.add("note", "Commands", f"The Entry Point command {printable(command['name'])} is not Dicejack's. {fix}")


async def _emoji(bot: Dicejack, app: discord.AppInfo, report: Report) -> None:
    listed = await bot.wire.fetch("list the bot's emoji", f"/applications/{app.id}/emojis")
    there = {each["name"]: int(each["id"]) for each in listed["items"]}
    missing = len(emoji.pictures().keys() - there.keys())
    if not missing:
        bot.markup.emoji_ids = there
        report.add("ok", "Emoji", "the dice and cards are uploaded")
    elif len(there) + missing > emoji.MOST:
        report.add(
            "warn", "Emoji", f"There is no room for ours, so boards show numbers. Delete {missing} in Portal > Emojis."
        )
    else:
        report.add(
            "note", "Emoji", f"{missing} are missing. `dicejack run` uploads them, and shows numbers until then."
        )


async def _servers(bot: Dicejack, app: discord.AppInfo, report: Report, clear_leftovers: bool) -> None:
    fetch, ours = partial(bot.wire.fetch, "check the servers"), f"/applications/{app.id}"
    if clear_leftovers:
        for command in registration.entry_points(await fetch(f"{ours}/commands")):
            await fetch(f"{ours}/commands/{command['id']}", "DELETE")
            report.add("ok", "Commands", f"removed the Entry Point command {printable(command['name'])}")
    servers = await fetch(f"/users/@me/guilds?limit={MOST_SERVERS}")
    if servers:
        or_more = " or more; those were checked" if len(servers) == MOST_SERVERS else ""
        report.add("ok", "Servers", f"it is in {len(servers)}{or_more}")
    else:
        report.add("note", "Servers", "It is in none yet. Open the link below.")
    for server in servers:
        name = printable(server["name"])
        if missing := registration.lacking(discord.Permissions(int(server.get("permissions", PERMISSIONS.value)))):
            report.add(
                "warn", name, f"Its roles there lack {missing}. Open the link below again, or allow them by channel."
            )
        if not (leftovers := await fetch(path := f"{ours}/guilds/{server['id']}/commands")):
            continue
        listed = ", ".join(f"/{printable(command['name'])}" for command in leftovers)
        if clear_leftovers:
            await fetch(path, "PUT", [])
            report.add("ok", name, f"removed {listed}")
        else:
            report.add(
                "warn", name, f"{listed}: left over from another program. Run `dicejack doctor --clear-leftovers`."
            )
