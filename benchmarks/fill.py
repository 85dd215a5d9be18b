"""Large SQLite databases, made by playing one real game and cloning its rows under other ids."""

import json
import sqlite3
from contextlib import closing
from random import Random

from sqlalchemy import MetaData

from bot.periods import WEEK, Period, name_of
from tests.croupier import GUILD, Croupier

NOT_OF_A_GAME = ("alembic_version", "servers", "schedules", "activity", "nights", "cooldowns", "identity", "last_seen")


def _clone(engine, copies, only=None, **columns):
    """`columns` gives an SQL expression, of the copy's number `n`, for each column that must differ."""
    with engine.begin() as connection:
        if engine.name == "sqlite":
            connection.exec_driver_sql("PRAGMA cache_size=-1000000")
            connection.exec_driver_sql("BEGIN")
        connection.exec_driver_sql("DELETE FROM events")
        (found := MetaData()).reflect(connection, only=lambda name, _: name not in NOT_OF_A_GAME)
        for name, table in found.tables.items():
            if only and name not in only:
                continue
            values = ", ".join(columns.get(column.name, column.name) for column in table.columns)
            connection.exec_driver_sql(f"CREATE TEMP TABLE model AS SELECT * FROM {name}")
            connection.exec_driver_sql(
                "WITH RECURSIVE copies(n) AS "
                f"(SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM copies WHERE n < {copies - 1}) "
                f"INSERT INTO {name} ({', '.join(table.c.keys())}) SELECT {values} FROM copies CROSS JOIN model"
            )
            connection.exec_driver_sql("DROP TABLE model")


_IDS = {name: f"{name} - n" for name in ("id", "table_id", "game_id")} | {
    name: f"{name} + 2 * n" for name in ("user_id", "open_user")
}
_IDS["state"] = "json_set(state, '$.id', id - n)"


def more_of_the_same(engine, copies):
    ids = {name: f"{name} + n * 1000000007" for name in ("user_id", "open_user", "open_channel")}
    _clone(
        engine,
        copies,
        **ids,
        **{name: f"{name} - n * 1000000000" for name in ("id", "table_id", "game_id", "match_id")},
    )


def open_games(engine, count):
    """Hands that wait for their players: the only games that can pile up, since competitions time out."""
    with Croupier(engine) as club:
        club.private(1, rounds=100)
    _clone(engine, count, **_IDS)


def history(engine, players, in_one_server):
    """Every two players have played a game of at least 20 moves. Returns the big server, and its last-ranked player."""
    with Croupier(engine) as club:
        club.game(1, 2, goal=60)
        club.auto(1)
        club.auto(2)
        [game] = club.dump()["games"]
        assert len(json.loads(game["record"])["moves"]) >= 20
    server = f"CASE WHEN guild_id = 0 OR n < {in_one_server // 2} THEN guild_id ELSE guild_id + n / 500 END"
    _clone(engine, players // 2, guild_id=server, score="abs(random()) % 100000", **_IDS)
    with engine.begin() as connection:
        connection.exec_driver_sql("UPDATE standings SET score = -1 WHERE user_id = 1")
    return GUILD, 1


def one_persons_history(engine, user, games):
    """Each is a hand of blackjack at a table of its own, which is the most that a game can take up."""
    with Croupier(engine) as club:
        if club.private(user, guild=GUILD).open:
            club.move(user, "stay")
    same_person = {name: _IDS[name] for name in ("id", "table_id", "game_id", "state")}
    _clone(engine, games, only=("tables", "seats", "games", "results"), **same_person)


def a_finished_match(engine, people):
    """Of five games, in which everyone rolled below 18."""
    with Croupier(engine) as club:
        table = club.match(*people)
        while table.open:
            for seat in table.awaited[:1]:
                table = club.move(table.players[seat].user_id, "roll" if table.state.totals[seat] < 18 else "stand")
            if table.phase == "between":
                table = club.wait(table, 5)


def a_year_of_piles(file, guild_id, players, now):
    """Each has a total in every week, spread as those of careless players are."""
    random, weeks = Random(1), [name_of(Period.WEEK, now - back * WEEK) for back in range(52)]
    rows = [(n, guild_id, week, min(100, round(random.gauss(69, 8)))) for n in range(players) for week in weeks]
    with closing(sqlite3.connect(file)) as db, db:
        columns = "user_id, guild_id, period, score, kind, name, wins, losses, played"
        db.executemany(f"INSERT INTO standings ({columns}) VALUES (?, ?, ?, ?, 'piles', 'Ann', 0, 0, 5)", rows)
