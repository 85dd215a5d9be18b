"""From release 1.1.0: what a table knows of its day moves into its series."""

import msgspec
import sqlalchemy as sa
from alembic import op
from tqdm import tqdm

revision = "0003"
down_revision = "0002"

BATCH = 2000


def upgrade() -> None:
    connection = op.get_bind()
    read = sa.text("SELECT id, state FROM tables WHERE slot <> '' AND id > :after ORDER BY id LIMIT :most")
    write = sa.text("UPDATE tables SET state = :state WHERE id = :id")
    after = -1
    with tqdm(desc="Upgrading the database", unit=" puzzles", delay=2, mininterval=2) as progress:
        while rows := connection.execute(read, {"after": after, "most": BATCH}).all():
            connection.execute(write, [{"id": row.id, "state": _moved(row.state)} for row in rows])
            after = rows[-1].id
            progress.update(len(rows))


def _moved(state: str) -> str:
    table = msgspec.json.decode(state)
    table["series"] |= {
        "date": table.pop("day"),
        "asked_in": table.pop("asked_in", None),
        "ended_late": table.pop("ended_late", False),
    }
    return msgspec.json.encode(table).decode()
