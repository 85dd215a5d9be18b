"""The database: connecting, its schema and migrations, transactions and backups. Each feature has its own queries."""
