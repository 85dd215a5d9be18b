"""The first tables. Never edit a released migration: add another."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _table(name: str, keys: str, numbers: str = "", texts: str = "", *more: sa.Column[Any]) -> None:
    key = sa.BigInteger().with_variant(sa.Integer, "sqlite")
    op.create_table(
        name,
        *(
            sa.Column(column, key if column.endswith("id") else sa.Text, primary_key=True, autoincrement=False)
            for column in keys.split()
        ),
        *(sa.Column(column, sa.BigInteger, nullable=False) for column in numbers.split()),
        *more,
        *(sa.Column(column, sa.Text, nullable=False) for column in texts.split()),
        sqlite_with_rowid=keys == "id",
    )


def upgrade() -> None:
    places = [sa.Column(name, sa.BigInteger) for name in ("open_channel", "open_user")]
    times = [sa.Column(name, sa.Double) for name in ("deadline", "behind")]
    _table("tables", "id", "guild_id version", "state board", *places, *times)
    for column in ("open_channel", "open_user", "deadline", "behind"):
        where, unique = sa.text(f"{column} IS NOT NULL"), column.startswith("open")
        op.create_index(
            f"tables_{column}", "tables", [column], unique=unique, sqlite_where=where, postgresql_where=where
        )
    _table("seats", "user_id table_id")
    _table("events", "id", "user_id")
    _table("games", "id", texts="record")
    _table("results", "user_id game_id", "table_id guild_id seat ended share expected", "kind")
    _table(
        "tallies",
        "user_id guild_id kind",
        "wins shared losses short exact exceeded share expected cost graded sound "
        "face_1 face_2 face_3 face_4 face_5 face_6 streak best_streak",
    )
    _table("standings", "user_id guild_id kind period", "wins losses ranked edge rating", "name")
    op.create_index("standings_rating", "standings", ["guild_id", "kind", "period", "rating", "user_id"])
    _table("servers", "id", texts="settings")
