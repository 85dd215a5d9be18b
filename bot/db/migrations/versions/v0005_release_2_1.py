"""From release 2.0.0: what a deletion could not read, and no seats at tables that are gone."""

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
    # The `forget` and `restore` of 2.0.0 could remove a match, and leave its other players' seats behind.
    op.execute("DELETE FROM seats WHERE NOT EXISTS (SELECT 1 FROM tables WHERE tables.id = seats.table_id)")
