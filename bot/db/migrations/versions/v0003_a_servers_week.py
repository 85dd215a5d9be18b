"""From release 1.1.0: tables for a server's week, and what a table knows of its day moves into its series."""

import time

import msgspec
import sqlalchemy as sa
from alembic import op
from tqdm import tqdm

revision = "0003"
down_revision = "0002"

BATCH = 2000


def upgrade() -> None:
    _add_tables()
    _move_days()


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger().with_variant(sa.Integer, "sqlite"), primary_key=True, autoincrement=False)


def _add_tables() -> None:
    for name in ("tries", "seconds", "streak"):
        op.add_column("entries", sa.Column(name, sa.BigInteger, nullable=False, server_default="0"))
    sums = [sa.Column(name, sa.BigInteger, nullable=False) for name in ("last_played", "games", "solved")]
    op.create_table("activity", _key("guild_id"), _key("day"), *sums, sqlite_with_rowid=False)
    op.create_table("champions", _key("guild_id"), _key("user_id"), _key("role_id"), sqlite_with_rowid=False)
    schedules = op.create_table(
        "schedules",
        _key("guild_id"),
        sa.Column("duty", sa.Text, primary_key=True),
        sa.Column("due_at", sa.Double),
        sa.Column("state", sa.Text, nullable=False),
    )
    is_due = sa.text("due_at IS NOT NULL")
    op.create_index("schedules_due_at", "schedules", ["due_at"], sqlite_where=is_due, postgresql_where=is_due)
    # Servers that had the bot before this moment get no welcome.
    welcomed = msgspec.json.encode({"done": int(time.time())}).decode()
    op.bulk_insert(schedules, [{"guild_id": 0, "duty": "welcome", "due_at": None, "state": welcomed}])


def _move_days() -> None:
    connection = op.get_bind()
    read = sa.text("SELECT id, state FROM tables WHERE slot <> '' AND id > :after ORDER BY id LIMIT :most")
    write = sa.text("UPDATE tables SET state = :state WHERE id = :id")
    after = -1
    with tqdm(desc="Upgrading the database", unit=" puzzles", delay=2, mininterval=2) as progress:
        while rows := connection.execute(read, {"after": after, "most": BATCH}).all():
            connection.execute(write, [{"id": row.id, "state": _moved(row.id, row.state)} for row in rows])
            after = rows[-1].id
            progress.update(len(rows))


def _moved(table_id: int, state: str) -> str:
    table = msgspec.json.decode(state)
    table["series"] |= {
        "date": table.pop("day"),
        "opened_at": (table_id >> 20) / 1000,  # An id begins with its time.
        "asked_in": table.pop("asked_in", None),
        "ended_late": table.pop("ended_late", False),
    }
    return msgspec.json.encode(table).decode()
