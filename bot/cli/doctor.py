"""`dicejack doctor`: each part of the set-up, and its fix. It changes nothing but, if asked, the token."""

import asyncio
from argparse import Namespace

import discord

from bot.chat import registration
from bot.chat.client import Dicejack
from bot.chat.registration import DISCORD_FAULTS, describe
from bot.cli.serve import application, with_token
from bot.config import Config
from bot.problem import Problem
from bot.storage.database import Database
from bot.storage.engine import examine, make_engine


class Report:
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
    for warning in settings.warnings:
        report.add("FAIL", "Settings", warning)
    if not settings.warnings:
        report.add("ok", "Settings", settings.file if settings.file.exists() else "from the environment; no .env file")
    try:
        report.add("ok", "Database", examine(make_engine(settings.database_url)))
    except Problem as problem:
        report.add("FAIL", "Database", problem)
    try:
        asyncio.run(_ask_discord(settings, report))
    except Problem as problem:
        report.add("FAIL", "Token", problem)
    except DISCORD_FAULTS as fault:
        report.add("FAIL", "Commands", f"Discord did not list them ({describe(fault)}). Try again.")
    return int(report.failed)


async def _ask_discord(settings: Config, report: Report) -> None:
    app = await application(settings)
    report.add("ok", "Token", "accepted")
    words = registration.reads_words(app)
    report.add("ok" if words else "note", "Message Content", "on" if words else registration.SWITCH_ON_WORDS)
    if app.interactions_endpoint_url:
        fix = "Empty Developer Portal > General Information > Interactions Endpoint URL."
        report.add("FAIL", "Interactions", f"They go to a web address and never reach the bot. {fix}")
    if await _commands_are_current(settings, app):
        report.add("ok", "Commands", "registered and up to date")
    else:
        report.add("note", "Commands", "missing or out of date. `dicejack run` registers them as it starts.")
    print(f"\nInvite the bot: {registration.invite_link(app.id)}")


async def _commands_are_current(settings: Config, app: discord.AppInfo) -> bool:
    unused = Database(make_engine("sqlite:///unused"))  # The bot is built only for its commands.
    async with Dicejack(settings, unused, words=False, user_install=registration.allows_user_install(app)) as bot:
        await bot.load_cogs()
        await bot.http.static_login(settings.token())
        return await registration.commands_are_current(bot, app.id)
