"""From release 1.2.0: tables for past deletions, for absent servers, and for the database's own id."""

import hashlib
import secrets

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")


def upgrade() -> None:
    _add_forgotten()
    op.create_table(
        "absences",
        sa.Column("guild_id", KEY, primary_key=True, autoincrement=False),
        sa.Column("since", sa.Double, nullable=False),
    )
    identity = op.create_table("identity", sa.Column("id", sa.Text, primary_key=True))
    op.bulk_insert(identity, [{"id": secrets.token_hex(16)}])
    op.execute("DELETE FROM schedules WHERE guild_id = 0")  # It held the time of the last upgrade.


def _add_forgotten() -> None:
    forgotten = op.create_table(
        "forgotten",
        sa.Column("id_hash", sa.Text, primary_key=True),
        sa.Column("at", KEY, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    under_way = op.get_bind().exec_driver_sql("SELECT user_id, before_id FROM deletions").all()
    rows = [
        {
            "id_hash": hashlib.sha256(str(user_id).encode()).hexdigest(),
            "at": before_id >> 20,
        }  # An id begins with its time.
        for user_id, before_id in under_way
    ]
    op.bulk_insert(forgotten, rows)
