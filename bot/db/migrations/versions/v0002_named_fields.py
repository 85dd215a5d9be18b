"""From release 1.0.0: stored JSON gets named fields, each game's own figures leave the shared columns,
and there are new tables.

It spells out both formats and imports neither, so that later changes to the code cannot change what it does.
"""

import time
from typing import Any

import msgspec
import sqlalchemy as sa
from alembic import op
from tqdm import tqdm

revision = "0002"
down_revision = "0001"

BATCH = 2000
KEY = sa.BigInteger().with_variant(sa.Integer, "sqlite")
Json = dict[str, Any]


def upgrade() -> None:
    _upgrade_tables()
    _upgrade_tallies()
    _upgrade_standings()
    _create("deletions", ["user_id"], before_id=sa.BigInteger)
    _create("people", ["user_id"], language=sa.Text)
    _create("matches", ["id"], record=sa.Text)
    _create(
        "match_results", ["user_id", "match_id"], **dict.fromkeys(("guild_id", "seat", "ended", "won"), sa.BigInteger)
    )
    _create("rivals", ["user_id", "rival_id"], name=sa.Text, wins=sa.BigInteger, losses=sa.BigInteger)
    _create("cooldowns", ["id"], until=sa.Double)
    _create("blocks", ["guild_id", "user_id"])
    _create("entries", ["user_id", "day", "guild_id", "kind"], name=sa.Text, table_id=sa.BigInteger)
    op.create_index("entries_day", "entries", ["day", "guild_id"])


def _create(table: str, keys: list[str], /, **columns: Any) -> None:
    op.create_table(
        table,
        *(sa.Column(key, sa.Text if key == "kind" else KEY, primary_key=True, autoincrement=False) for key in keys),
        *(sa.Column(name, type_, nullable=False) for name, type_ in columns.items()),
        sqlite_with_rowid=len(keys) == 1,
    )


def _upgrade_standings() -> None:
    """Those with under ten ranked games were sorted by how many they had. Now they have a provisional rating."""
    op.add_column("standings", sa.Column("titles", sa.BigInteger, nullable=False, server_default="0"))
    op.drop_index("standings_rating")  # Building it again is quicker than changing each of its entries.
    handicap = "CASE ranked WHEN 0 THEN 2000000000 ELSE 1000000000 END"
    op.execute(f"UPDATE standings SET rating = edge / (ranked + 20) - {handicap} WHERE ranked < 10")
    op.create_index("standings_rating", "standings", ["guild_id", "kind", "period", "rating", "user_id"])


def _upgrade_tables() -> None:
    op.add_column("tables", sa.Column("kind", sa.Text, nullable=False, server_default=""))
    op.add_column("tables", sa.Column("slot", sa.Text, nullable=False, server_default=""))
    op.drop_index("tables_open_user")
    is_open = sa.text("open_user IS NOT NULL")
    op.create_index(
        "tables_open_user", "tables", ["open_user", "slot"], unique=True, sqlite_where=is_open, postgresql_where=is_open
    )
    op.drop_index("tables_behind")
    op.execute("ALTER TABLE tables RENAME COLUMN behind TO tend_at")
    op.execute("ALTER TABLE tables RENAME COLUMN board TO delivery")
    has_one = sa.text("tend_at IS NOT NULL")
    op.create_index("tables_tend_at", "tables", ["tend_at"], sqlite_where=has_one, postgresql_where=has_one)
    connection = op.get_bind()
    read = sa.text(
        "SELECT id, version, deadline, tend_at, state, delivery FROM tables WHERE id > :after ORDER BY id LIMIT :most"
    )
    write = sa.text("UPDATE tables SET kind = :kind, state = :state, delivery = :delivery WHERE id = :id")
    total, after = connection.scalar(sa.text("SELECT count(*) FROM tables")), -1
    with tqdm(desc="Upgrading the database", total=total, unit=" games", delay=2, mininterval=2) as progress:
        while rows := connection.execute(read, {"after": after, "most": BATCH}).all():
            connection.execute(write, [_row(*row) for row in rows])
            after = rows[-1].id
            progress.update(len(rows))


def _row(table_id: int, version: int, deadline: float | None, behind: float | None, state: str, board: str) -> Json:
    old = msgspec.json.decode(state)
    table = {"format": 2, "id": table_id, "version": version, "deadline": deadline} | _table(old)
    return {
        "id": table_id,
        "kind": old["kind"],
        "state": msgspec.json.encode(table).decode(),
        "delivery": msgspec.json.encode(_delivery(table, msgspec.json.decode(board), behind is not None)).decode(),
    }


def _table(old: Json) -> Json:
    kind, state = old["kind"], old["game"]
    goal, order, round_seconds, dealer_stands, hints = old["house"]
    table = {
        "kind": kind,
        "venue": {"type": "private", "user_id": old["place"]},
        "guild_id": old["guild_id"] or None,
        "house": {"round_seconds": round_seconds, "hints": hints},
        "players": [_player(*player) for player in old["players"]],
        "phase": old["phase"],
        "series": None,
        "number": 1,
        "seed": old["seed"],
        "moves": [dict(zip(("seat", "action", "draws", "by"), move, strict=True)) for move in old["moves"]],
        "just_finished": [{"number": n, "state": _hand(*hand), "seed": seed} for n, hand, seed in old["past"]],
        "resumed": old["resumed"],
    }
    if kind == "blackjack":
        rules, sitting = {"dealer_stands": dealer_stands}, {"rounds": old["rounds"], "won": old["hands_won"]}
        table |= {"chosen": {}, "rules": rules, "state": _hand(*state), "series": sitting, "number": old["hand_number"]}
    elif kind == "solo":
        table |= {"chosen": {"goal": goal}, "rules": {"goal": goal, "order": "free"}, "state": _dice(*state)}
    else:
        rules, venue = {"goal": goal, "order": order}, {"type": "channel", "channel_id": old["place"]}
        table |= {"chosen": rules, "rules": rules, "state": state and _dice(*state), "venue": venue}
    return table


def _player(*values: Any) -> Json:
    names = ("name", "user_id", "computer", "auto", "away", "hinted", "wins", "losses")
    return {name: value for name, value in zip(names, values, strict=True) if value or name == "name"}


def _hand(dealer_stands: int, cards: list[int], dealer: list[int], over: bool) -> Json:
    return {"dealer_stands": dealer_stands, "cards": cards, "dealer": dealer, "over": over}


def _dice(goal: int, order: str, seats: list[Any], this_round: int, over: bool) -> Json:
    named = [{"dice": dice, "move": move or None, "left": left} for dice, move, left in seats]
    return {"goal": goal, "order": order, "seats": named, "round": this_round, "over": over}


def _delivery(table: Json, board: list[Any], behind: bool) -> Json:
    channel_id, message_id, _posts, scene, scene_id, scene_time, turn, resumed, *old = board
    delivery: Json = {"format": 2, "resumed": resumed}
    if message_id:
        message = {"channel_id": channel_id, "message_id": message_id}
        delivery["live"] = {"message": message, "shows": None if behind else table["version"]}
    elif channel_id:
        delivery["due"] = {"channel_id": channel_id, "nonce": table["id"]}
    if channel_id and behind:
        # 1.0.0 did not note when it posted, so the channel's latest messages are searched.
        delivery["lost_posts"] = [{"channel_id": channel_id, "sent_at": time.time()}]
    if scene:
        question = [scene, 1] if table["kind"] == "blackjack" else [1, scene]
        delivery["asked"] = {"question": question, "discord_time": scene_id, "our_time": scene_time}
    if turn:
        delivery["ping"] = {"turn": turn, "message": None}
    if old and old[0]:
        delivery["leftovers"] = [
            {"message": {"channel_id": channel, "message_id": message}}
            for channel, message in old[0]
            if message != message_id
        ]
    return delivery


def _upgrade_tallies() -> None:
    """Into a new table, since SQLite would rewrite the old one for each column dropped."""
    kept = ("wins", "shared", "losses", "share", "expected", "cost", "graded", "sound", "streak", "best_streak")
    op.create_table(
        "new_tallies",
        sa.Column("user_id", KEY, primary_key=True, autoincrement=False),
        sa.Column("guild_id", KEY, primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text, primary_key=True),
        *(sa.Column(name, sa.BigInteger, nullable=False) for name in kept),
        sa.Column("counts", sa.Text, nullable=False),
        sqlite_with_rowid=False,
    )
    faces = {f"face_{face}": f"face_{face}" for face in range(1, 7)}
    endings = {"short": "short", "at_goal": "exact", "exceeded": "exceeded"}
    counts = f"CASE kind WHEN 'dice' THEN {_json(faces)} WHEN 'solo' THEN {_json(faces | endings)} ELSE '{{}}' END"
    columns = ", ".join(("user_id", "guild_id", "kind", *kept))
    op.get_bind().exec_driver_sql(f"INSERT INTO new_tallies SELECT {columns}, {counts} FROM tallies")
    op.drop_table("tallies")
    op.rename_table("new_tallies", "tallies")


def _json(columns: dict[str, str]) -> str:
    """SQL that writes a JSON object with these keys and the values of these columns, on either database."""
    pairs = " || ',' || ".join(f"""'"{key}":' || {column}""" for key, column in columns.items())
    return f"'{{' || {pairs} || '}}'"
