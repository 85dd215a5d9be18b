import subprocess
import sys
from pathlib import Path

from alembic.config import Config
from alembic.script import ScriptDirectory

from bot.db import formats
from bot.db.connection import connected, make_engine
from bot.db.migrate import migrate

A_START_AND_A_COMMAND = """
import pkgutil, sys, threading, time
from importlib import import_module

import bot.cli.commands, bot.cli.main, bot.cli.run, bot.health, cogs
from bot.db import daily_backups
from bot.db.connection import make_engine
from bot.db.migrate import migrate

for cog in pkgutil.iter_modules(cogs.__path__):
    import_module(f"cogs.{cog.name}")
migrate(engine := make_engine(sys.argv[1]))
daily_backups.make(engine, time.time(), threading.Event())
assert "alembic" not in sys.modules, "a start imported it"

from bot.db.migrate import prepare_for_a_command

prepare_for_a_command(engine)
assert "alembic" not in sys.modules, "a command imported it"
"""


def test_alembic_is_not_imported_for_a_database_that_is_up_to_date(tmp_path):
    migrate(make_engine(url := f"sqlite:///{tmp_path}/test.db"))
    command = [sys.executable, "-c", A_START_AND_A_COMMAND, url]
    child = subprocess.run(command, cwd=Path(__file__).parents[2], capture_output=True, text=True)
    assert child.returncode == 0, child.stderr


def test_the_revisions_in_the_file_names_are_alembics_own():
    (config := Config()).set_main_option("script_location", "bot.db:migrations")
    assert formats.revisions() == [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]


def test_the_newest_formats_columns_are_those_that_the_migrations_make(engine):
    with connected(engine) as connection:
        assert formats.columns_in(formats.revisions()[0]) == formats.columns_of(connection)
