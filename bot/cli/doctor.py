"""`dicejack doctor`: each part of the set-up, and its fix. Unless asked to, it changes nothing."""

import asyncio
import shutil
from argparse import Namespace

import discord

from bot.chat import emoji, registration
from bot.chat.client import Dicejack
from bot.chat.registration import DISCORD_FAULTS, PERMISSIONS, describe
from bot.cli import disks
from bot.cli.serve import application, with_token
from bot.cli.terminal import printable
from bot.config import Config
from bot.problem import Problem
from bot.storage.address import file_of, make_engine
from bot.storage.database import Database
from bot.storage.engine import examine

MOST_SERVERS = 25  # Each takes a request.
LITTLE_SPACE = 100 << 20


class Report:
    """FAIL stops the bot from working, warn will spoil some games, and a note is only worth knowing."""

    def __init__(self) -> None:
        self.failed = False

    def add(self, mark: str, part: str, text: object) -> None:
        self.failed |= mark == "FAIL"
        print(f"{mark:5} {part}: {text}")


def doctor(args: Namespace) -> int:
    report = Report()
    try:
        settings = with_token(args)
    except Problem as problem:
        report.add("FAIL", "Settings", problem)
        return 1
    _settings(settings, report)
    try:
        _database(settings, report)
    except Problem as problem:
        report.add("FAIL", "Database", problem)
    try:
        asyncio.run(_ask_discord(settings, report, args.clear_leftovers))
    except Problem as problem:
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
    engine = make_engine(settings.database_url)
    report.add("ok", "Database", examine(engine))
    if warning := disks.warning(file := file_of(engine)):
        report.add("warn", "Disk", warning)
    if file and shutil.disk_usage(next(folder for folder in file.parents if folder.exists())).free < LITTLE_SPACE:
        report.add("warn", "Disk", f"Under {LITTLE_SPACE >> 20} MB is free beside {file}. Free some space.")


async def _ask_discord(settings: Config, report: Report, clear_leftovers: bool) -> None:
    app, logins = await application(settings)
    report.add("ok", "Token", "accepted")
    if logins.are_few:
        report.add("warn", "Logins", f"Only {logins.remaining} are left today, so starts will wait. Is it crashing?")
    _portal(app, report)
    unused = Database(make_engine("sqlite:///unused"))  # The bot is built only for its commands.
    async with Dicejack(settings, unused, words=False, user_install=registration.allows_user_install(app)) as bot:
        await bot.load_cogs()
        checks = {
            "Commands": _commands(bot, app, report),
            "Emoji": _emoji(bot, app, report),
            "Servers": _servers(bot, app, report, clear_leftovers),
        }
        for part, check in checks.items():
            try:
                await check
            except DISCORD_FAULTS as fault:
                mark = "FAIL" if part == "Commands" else "warn"
                report.add(mark, part, f"Discord did not list them ({describe(fault)}). Try again.")
    print(f"\nInvite the bot: {registration.invite_link(app.id)}")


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
    install = app.guild_integration_config and app.guild_integration_config.oauth2_install_params
    if install and ("bot" not in install.scopes or _missing(install.permissions)):
        fault = "adds the commands but not the bot" if "bot" not in install.scopes else "asks for too few permissions"
        needed = _missing(discord.Permissions())
        fix = f"In Portal > Installation > Guild Install, tick the scope `bot`, and then {needed}."
        report.add("warn", "Add App link", f"The one on the bot's profile {fault}. {fix}")


async def _commands(bot: Dicejack, app: discord.AppInfo, report: Report) -> None:
    theirs = await bot.wire.fetch(f"/applications/{app.id}/commands")
    if {command.name for command in bot.tree.get_commands()} <= {command["name"] for command in theirs}:
        report.add("ok", "Commands", "all registered; each start brings them up to date")
    else:
        report.add("note", "Commands", "missing or out of date. `dicejack run` registers them as it starts.")
    for command in registration.entry_points(theirs):
        fix = "Unless you use its Activity, run `dicejack doctor --clear-leftovers`."
        report.add("note", "Commands", f"The Entry Point command {printable(command['name'])} is not Dicejack's. {fix}")


async def _emoji(bot: Dicejack, app: discord.AppInfo, report: Report) -> None:
    there = {each["name"] for each in (await bot.wire.fetch(f"/applications/{app.id}/emojis"))["items"]}
    missing = len(emoji.pictures().keys() - there)
    if not missing:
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
    fetch, ours = bot.wire.fetch, f"/applications/{app.id}"
    if clear_leftovers:
        for command in registration.entry_points(await fetch(f"{ours}/commands")):
            await fetch(f"{ours}/commands/{command['id']}", "DELETE")
            report.add("ok", "Commands", f"removed the Entry Point command {printable(command['name'])}")
    servers = await fetch(f"/users/@me/guilds?limit={MOST_SERVERS}")
    if servers:
        report.add(
            "ok",
            "Servers",
            f"it is in {len(servers)}" + " or more; those were checked" * (len(servers) == MOST_SERVERS),
        )
    else:
        report.add("note", "Servers", "It is in none yet. Open the link below.")
    for server in servers:
        name = printable(server["name"])
        if missing := _missing(discord.Permissions(int(server.get("permissions", PERMISSIONS.value)))):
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


def _missing(granted: discord.Permissions) -> str:
    """As the Portal names them. Embed Links is in the invite link, but no screen needs it."""
    lacking = [name for name, wanted in PERMISSIONS if wanted and not getattr(granted, name) and name != "embed_links"]
    names = ["View Channels" if name == "read_messages" else name.replace("_", " ").title() for name in lacking]
    return "" if granted.administrator else ", ".join(names)
