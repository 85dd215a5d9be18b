"""From release 2.0.0: tables for unfinished deletions and for signs of a running bot, and two mends to stored games."""

from contextlib import suppress
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"

KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")
STEPS_A_GAME = 100


def upgrade() -> None:
    op.create_table(
        "unerased",
        sa.Column("user_id", KEY, primary_key=True, autoincrement=False),
        sa.Column("table_id", KEY, primary_key=True, autoincrement=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "heartbeats",
        sa.Column("id", KEY, primary_key=True, autoincrement=False),
        sa.Column("shards", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
    )
    op.create_table(
        "last_seen",
        sa.Column("id", KEY, primary_key=True, autoincrement=False),
        sa.Column("at", sa.Double, nullable=False),
    )
    # The `forget` and `restore` of 2.0.0 could remove a match, and leave its other players' seats behind.
    op.execute("DELETE FROM seats WHERE NOT EXISTS (SELECT 1 FROM tables WHERE tables.id = seats.table_id)")
    _note_the_steps_shown()


def _note_the_steps_shown() -> None:
    """Gives each open table the step that its board has shown, in place of the round, so that words go on working."""
    connection = op.get_bind()
    read = "SELECT id, kind, state, board_state FROM tables WHERE open_user IS NOT NULL OR open_channel IS NOT NULL"
    write = sa.text("UPDATE tables SET board_state = :board_state WHERE id = :id")
    for row in connection.exec_driver_sql(read).all():
        with suppress(ValueError, LookupError, TypeError, AttributeError):  # It is damaged, or has shown no round.
            table, board = msgspec.json.decode(row.state), msgspec.json.decode(row.board_state)
            game_shown, round_shown = board["asked"].pop("round")
            step = _step(row.kind, table["state"], round_shown)
            if step is not None and game_shown == table.get("number", 1):
                board["asked"]["step"] = step + (0 if table["mode"]["type"] == "game" else STEPS_A_GAME * game_shown)
            connection.execute(write, {"id": row.id, "board_state": msgspec.json.encode(board).decode()})


def _step(kind: str, game: dict[str, Any], round_shown: int) -> int | None:
    """Returns the step of a game that goes with the round that was shown, or None if that is not known."""
    if kind == "blackjack":
        return len(game["cards"])
    if kind == "solo":
        return int(game.get("round", 1))
    if kind in ("daily", "practice"):
        return int(game.get("moves", 0)) if round_shown == len(game.get("finished", ())) + 1 else None
    return round_shown
