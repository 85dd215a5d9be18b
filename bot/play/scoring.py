"""What a finished game leaves behind: its record, each person's result and tally, and the standings."""

from datetime import UTC, datetime

from bot.games import record
from bot.games.dice import SIDES, Dice
from bot.games.review import WIN, Review, review
from bot.play import store
from bot.play.table import Table
from bot.storage import results, standings
from bot.storage.results import Result, Tally
from bot.storage.transaction import Transaction


def periods(now: float) -> dict[str, str]:
    day = datetime.fromtimestamp(now, UTC)
    year, week, _ = day.isocalendar()
    return {"all": "all", "month": f"{day.year}-{day.month:02}", "week": f"{year}-W{week:02}"}


def score(tx: Transaction, table: Table, now: float) -> None:
    assert table.game
    finished = record.make(table.game, table.seed, table.moves)
    game_id = store.new_id()  # Given at the end, so that a person's results are in the order they came.
    results.add_game(tx, game_id, finished)
    for seat, verdict in review(finished, table.people).items():
        player = table.players[seat]
        if player.user_id is None:
            continue
        share, expected = verdict.share, verdict.expected
        result = Result(game_id, table.kind, table.id, table.guild_id, seat, int(now), share, expected)
        player.wins, player.losses = results.add_result(tx, player.user_id, result, _gain(table, seat, verdict))
        if table.guild_id and table.kind != "solo":
            edge = _edge_over_people(table, seat) if table.kind == "dice" else share - expected
            for period in periods(now).values():
                standings.add(
                    tx,
                    user_id=player.user_id,
                    guild_id=table.guild_id,
                    kind=table.kind,
                    period=period,
                    name=player.name,
                    won=share > 0,
                    edge=edge,
                )


def _gain(table: Table, seat: int, verdict: Review) -> Tally:
    dice = table.game.seats[seat].dice if isinstance(table.game, Dice) else ()
    faces = tuple(dice.count(face) for face in range(1, SIDES + 1))
    if table.kind == "solo":
        gap = table.dice.gap(seat)
        return Tally(short=int(gap > 0), exact=int(gap == 0), exceeded=int(gap < 0), faces=faces)
    return Tally(
        wins=int(verdict.share > 0),
        shared=int(0 < verdict.share < WIN),
        losses=int(verdict.share == 0),
        share=verdict.share,
        expected=verdict.expected,
        cost=verdict.cost,
        graded=verdict.graded,
        sound=verdict.sound,
        faces=faces,
    )


def _edge_over_people(table: Table, seat: int) -> int | None:
    """Computers are left out, so a game is ranked only if one person did better than another."""
    still_in = table.dice.still_in
    totals = {person: table.dice.seats[person].total if person in still_in else -1 for person in table.people}
    best = [person for person, total in totals.items() if total == max(totals.values())]
    if len(best) == len(totals):
        return None
    return (WIN // len(best) if seat in best else 0) - WIN // len(totals)
