"""What every child of tests/processes.py would otherwise import and work out for itself."""

import gc
import pkgutil
from importlib import import_module

import cogs
from bot import i18n
from bot.db import formats
from bot.games.dice import odds

for name in (
    *(
        "bot.cli.main",
        "bot.cli.commands",
        "bot.modes",
        "bot.cli.run",
        "bot.cli.database",
        "bot.cli.doctor.checks",
        "alembic.command",
        "psycopg",
    ),
    *("sqlalchemy.dialects.postgresql", "sqlalchemy.dialects.sqlite"),
    *("tests.cli.commands", "tests.cli.test_cut_short", "tests.db.test_releases", "tests.standin.forked"),
    *(f"cogs.{module.name}" for module in pkgutil.iter_modules(cogs.__path__)),
):
    import_module(name)
for language in i18n.ALL:
    i18n.translator(language)
for revision in formats.revisions():
    formats.columns_in(revision)
odds.preparation(3, 21)()
gc.freeze()
