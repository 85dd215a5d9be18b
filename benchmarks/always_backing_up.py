"""The bot, making one daily backup after another."""

import itertools

from bot.cli import upkeep
from bot.cli.main import main
from bot.db import daily_backups

days = itertools.count()
upkeep.HOUR = 0
upkeep.today = daily_backups.today = lambda _: next(days)
main(["run"])
