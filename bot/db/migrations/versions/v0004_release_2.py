"""From release 1.2.0: plain names for what is stored, and tables for past deletions and for absent servers.

It spells out both formats and imports neither, so that later changes to the code cannot change what it does.
"""

import hashlib
import secrets
from contextlib import suppress
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op
from tqdm import tqdm

revision = "0004"
down_revision = "0003"

BATCH = 2000
KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")
Json = dict[str, Any]
IN_A_TABLE = {
    "venue": "location",
    "house": "options",
    "aside": "unseated",
    "put_aside": "in_background",
    "shelved": "put_aside",
}
MODES = {"blackjack": "sitting", "daily": "day", "practice": "practice"}


def upgrade() -> None:
    _add_forgotten()
    op.create_table(
        "absences",
        sa.Column("guild_id", KEY, primary_key=True, autoincrement=False),
        sa.Column("since", sa.Double, nullable=False),
    )
    identity = op.create_table("identity", sa.Column("id", sa.Text, primary_key=True))
    op.bulk_insert(identity, [{"id": secrets.token_hex(16)}])
    _upgrade_tables()
    _upgrade_schedules()


def _add_forgotten() -> None:
    forgotten = op.create_table(
        "forgotten",
        sa.Column("id_hash", sa.Text, primary_key=True),
        sa.Column("at", KEY, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    under_way = op.get_bind().exec_driver_sql("SELECT user_id, before_id FROM deletions").all()
    # An id begins with its time.
    rows = [{"id_hash": hashlib.sha256(str(who).encode()).hexdigest(), "at": bound >> 20} for who, bound in under_way]
    op.bulk_insert(forgotten, rows)


def _upgrade_tables() -> None:
    op.drop_index("tables_tend_at")
    op.execute("ALTER TABLE tables RENAME COLUMN tend_at TO refresh_at")
    op.execute("ALTER TABLE tables RENAME COLUMN delivery TO board_state")
    has_one = sa.text("refresh_at IS NOT NULL")
    op.create_index("tables_refresh_at", "tables", ["refresh_at"], sqlite_where=has_one, postgresql_where=has_one)
    connection = op.get_bind()
    read = sa.text("SELECT id, state, board_state FROM tables WHERE id > :after ORDER BY id LIMIT :most")
    write = sa.text("UPDATE tables SET state = :state, board_state = :board_state WHERE id = :id")
    total, after = connection.scalar(sa.text("SELECT count(*) FROM tables")), -1
    with tqdm(desc="Upgrading the database", total=total, unit=" games", delay=2, mininterval=2) as progress:
        while rows := connection.execute(read, {"after": after, "most": BATCH}).all():
            connection.execute(write, [_row(*row) for row in rows])
            after = rows[-1].id
            progress.update(len(rows))


def _row(table_id: int, state: str, board: str) -> Json:
    with suppress(ValueError, LookupError, TypeError, AttributeError):  # A damaged table must not stop the upgrade.
        state, board = _encode(_table(msgspec.json.decode(state))), _encode(_board(msgspec.json.decode(board)))
    return {"id": table_id, "state": state, "board_state": board}


def _table(old: Json) -> Json:
    series = old.pop("series", None)
    if series is None:
        mode = {"type": "game"}
    elif "games" in series:
        mode = {"type": "challenge" if series.pop("challenge", False) else "match", "score": series}
    else:
        mode = {"type": MODES[old["kind"]], **series}
    return _renamed(old, IN_A_TABLE) | {"mode": mode}


def _board(old: Json) -> Json:
    if old.get("asked"):
        old["asked"] = _renamed(old["asked"], {"question": "round"})
    return _renamed(old, {"flights": "pending"})


def _upgrade_schedules() -> None:
    op.execute("DELETE FROM schedules WHERE guild_id = 0")  # It held the time of the last upgrade.
    op.execute("ALTER TABLE schedules RENAME COLUMN duty TO job")
    connection = op.get_bind()
    write = sa.text("UPDATE schedules SET state = :state WHERE guild_id = :guild_id AND job = :job")
    for guild_id, job, state in connection.exec_driver_sql("SELECT guild_id, job, state FROM schedules").all():
        new = _renamed(msgspec.json.decode(state), {"duty": "job", "occasion": "run_time"})
        connection.execute(write, {"guild_id": guild_id, "job": job, "state": _encode(new)})


def _renamed(old: Json, names: dict[str, str]) -> Json:
    return {names.get(name, name): value for name, value in old.items() if name != "format"}


def _encode(value: Json) -> str:
    return msgspec.json.encode(value).decode()
