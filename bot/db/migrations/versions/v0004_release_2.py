"""From release 1.2.0: plain names for what is stored, leaderboards without ratings, the crown, and some new tables.

It spells out both formats and imports neither, so that later changes to the code cannot change what it does.
"""

import hashlib
import secrets
import time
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
    op.create_table(
        "weeks",
        sa.Column("user_id", KEY, primary_key=True, autoincrement=False),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in ("monday", "runs", "total")),
        sa.Column("servers", sa.Text, nullable=False),
    )
    op.add_column("results", sa.Column("counted", sa.BigInteger, nullable=False, server_default="1"))
    op.create_index("events_user_id", "events", ["user_id"])
    _upgrade_standings()
    _upgrade_puzzle_tallies()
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


def _upgrade_standings() -> None:
    op.drop_index("standings_rating")
    op.execute("ALTER TABLE standings DROP COLUMN edge")
    op.execute("ALTER TABLE standings RENAME COLUMN ranked TO tries")
    op.execute("ALTER TABLE standings RENAME COLUMN rating TO score")
    op.execute("UPDATE standings SET tries = 0 WHERE kind <> 'daily'")
    op.execute("UPDATE standings SET score = wins * 1000000000 - losses - tries")
    op.create_index("standings_score", "standings", ["guild_id", "kind", "period", "score", "user_id"])


def _upgrade_tables() -> None:
    op.drop_index("tables_tend_at")
    op.execute("ALTER TABLE tables RENAME COLUMN tend_at TO refresh_at")
    op.execute("ALTER TABLE tables RENAME COLUMN delivery TO board_state")
    op.add_column("tables", sa.Column("remove_at", sa.Double))
    for column in ("refresh_at", "remove_at"):
        has_one = sa.text(f"{column} IS NOT NULL")
        op.create_index(f"tables_{column}", "tables", [column], sqlite_where=has_one, postgresql_where=has_one)
    connection = op.get_bind()
    read = sa.text("SELECT id, state, board_state FROM tables WHERE id > :after ORDER BY id LIMIT :most")
    write = sa.text(
        "UPDATE tables SET state = :state, board_state = :board_state, remove_at = :remove_at WHERE id = :id"
    )
    total, after = connection.scalar(sa.text("SELECT count(*) FROM tables")), -1
    last_touched: dict[int, tuple[int, bool, int]] = {}
    with tqdm(desc="Upgrading the database", total=total, unit=" games", delay=2, mininterval=2) as progress:
        while rows := connection.execute(read, {"after": after, "most": BATCH}).all():
            connection.execute(write, [_row(row.id, row.state, row.board_state, last_touched) for row in rows])
            after = rows[-1].id
            progress.update(len(rows))
    focus = op.create_table(
        "focus",
        sa.Column("user_id", KEY, primary_key=True, autoincrement=False),
        sa.Column("table_id", sa.BigInteger, nullable=False),
    )
    op.bulk_insert(focus, [{"user_id": who, "table_id": table_id} for who, (*_, table_id) in last_touched.items()])


def _row(table_id: int, state: str, board: str, last_touched: dict[int, tuple[int, bool, int]]) -> Json:
    remove_at = None
    with suppress(ValueError, LookupError, TypeError, AttributeError):  # A damaged table must not stop the upgrade.
        old = msgspec.json.decode(state)
        owner, order = old["venue"].get("user_id"), (old.get("touched", 0), old.get("phase") != "over", table_id)
        state, board = _encode(_table(old)), _encode(_board(msgspec.json.decode(board)))
        if old["kind"] == "practice" or (old.get("state") is None and old.get("phase", "lobby") != "lobby"):
            remove_at = time.time() + 14 * 86_400
        if owner:
            last_touched[owner] = max(order, last_touched.get(owner, order))
    return {"id": table_id, "state": state, "board_state": board, "remove_at": remove_at}


def _table(old: Json) -> Json:
    series = old.pop("series", None)
    if series is None:
        mode = {"type": "game"}
    elif "games" in series:
        mode = {"type": "challenge" if series.pop("challenge", False) else "match", "score": series}
    else:
        mode = {"type": MODES[old["kind"]], **_renamed(series, {"ended_late": "is_yesterdays"})}
    computers = (each for each in (*old["players"], *old.get("aside", ())) if each.get("computer"))
    for number, computer in enumerate(computers, 1):
        computer["name"] = f"Computer {number}"
    old.pop("put_aside", None)  # This and `touched` chose the table that words go to.
    old.pop("touched", None)
    return _renamed(old, IN_A_TABLE) | {"mode": mode}


def _board(old: Json) -> Json:
    if old.get("asked"):
        old["asked"] = _renamed(old["asked"], {"question": "round"})
    return _renamed(old, {"flights": "pending"})


def _upgrade_schedules() -> None:
    op.execute("DELETE FROM schedules WHERE guild_id = 0")  # It held the time of the last upgrade.
    op.execute("ALTER TABLE schedules RENAME COLUMN duty TO job")
    connection = op.get_bind()
    write = sa.text("UPDATE schedules SET state = :state, due_at = :due_at WHERE guild_id = :guild_id AND job = :job")
    for guild_id, job, state in connection.exec_driver_sql("SELECT guild_id, job, state FROM schedules").all():
        new = _schedule(_renamed(msgspec.json.decode(state), {"duty": "job", "occasion": "run_time"}), job)
        due_at = new.pop("due_at", None)
        connection.execute(write, {"guild_id": guild_id, "job": job, "due_at": due_at, "state": _encode(new)})
    op.execute("UPDATE schedules SET job = 'crown' WHERE job = 'role'")


def _schedule(old: Json, job: str) -> Json:
    if job == "role":  # It is due at once, to take the old role back.
        return {"guild_id": old["guild_id"], "job": "crown", "due_at": 0, "is_wanted": bool(old.get("role_id"))}
    if old.get("due_at") is None and old.get("trouble") and job != "welcome":  # Refusals had stopped it.
        old["due_at"] = 0
    night = old.pop("night", None) or {}
    kept = {name: night[name] for name in ("when", "games", "opened_for", "table_id", "empty") if name in night}
    if night.get("opened_for") == old.get("run_time") and night and old.get("due_at") is not None:
        old["due_at"] = old["run_time"] + 1801  # Its lobby has opened. Half an hour on, it moves to the next week.
    dropped = ("done", "trouble", "refusals", "below_role_id")
    return {name: value for name, value in old.items() if name not in dropped} | kept


def _upgrade_puzzle_tallies() -> None:
    connection = op.get_bind()
    write = sa.text(
        "UPDATE tallies SET counts = :counts WHERE user_id = :user_id AND guild_id = :guild_id AND kind = 'daily'"
    )
    for user_id, guild_id, stored in connection.exec_driver_sql(
        "SELECT user_id, guild_id, counts FROM tallies WHERE kind = 'daily'"
    ).all():
        counts = msgspec.json.decode(stored)
        last_failed = counts.get("last_lost", 0) if counts.get("lost_that_day") == 3 else 0
        counts["last_finished"] = max(counts.get("last_solved", 0), last_failed)
        connection.execute(write, {"user_id": user_id, "guild_id": guild_id, "counts": _encode(counts)})


def _renamed(old: Json, names: dict[str, str]) -> Json:
    return {names.get(name, name): value for name, value in old.items() if name != "format"}


def _encode(value: Json) -> str:
    return msgspec.json.encode(value).decode()
