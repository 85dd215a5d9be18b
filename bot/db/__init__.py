"""Holds the database's connection, schema, migrations, transactions and backups. Each feature has its own queries."""
