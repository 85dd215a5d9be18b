"""Runs the migrations on the connection that `bot.db.formats.upgrade` hands to Alembic, which loads this file."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
