"""From release 2.0.0: tables for unfinished deletions and for signs of a running bot, and no orphaned seats."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    op.create_table(
        "unerased",
        sa.Column("user_id", KEY, primary_key=True, autoincrement=False),
        sa.Column("table_id", KEY, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "heartbeats", sa.Column("shards", sa.Text, primary_key=True), sa.Column("at", sa.Double, nullable=False)
    )
    op.create_table(
        "last_seen",
        sa.Column("id", KEY, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Double, nullable=False),
    )
    # The `forget` and `restore` of 2.0.0 could remove a match, and leave its other players' seats behind.
    op.execute("DELETE FROM seats WHERE NOT EXISTS (SELECT 1 FROM tables WHERE tables.id = seats.table_id)")
