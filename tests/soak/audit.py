"""Comparing what players saw and asked for with what was stored."""

import json
import re
from collections import Counter, defaultdict

from bot.chat.render import description
from bot.core import clicks
from bot.core.language import ENGLISH
from bot.games import GAMES
from bot.play import store
from bot.screens.boards import board
from tests.process.stage import labels
from tests.soak.players import live_hash
from tests.standin.models import text_of


class Witness:
    """Notes every position that a board showed: by the game's hash, a seat's name, and the draws."""

    def __init__(self):
        self.shown, self.seeds = set(), set()

    def __call__(self, message):
        text = text_of(message)
        self.seeds.update(re.findall(r"(?i)seed (\w{32})", text))
        if cards := re.search(r"You have (.*) =", text):
            self.shown.add((live_hash(message), 0, tuple(map(int, re.findall(r"\d+", cards[1])))))
        elif re.search("🎲 (Round|Solo)", text):
            for seat, (total, dice) in enumerate(re.findall(r"[▰▱] \*\*(\d+)\*\*(?: `(.*)`)?", text)):
                if int(total) and "…" not in dice:
                    self.shown.add((live_hash(message), seat, tuple(map(int, (dice or total).split("+")))))


def audit_boards(club, fake):
    """Each reachable board shows its game's last state, and is the only one with live buttons."""
    live = Counter(
        clicks.parse(message.components[0]["components"][0]["custom_id"]).table_id
        for message in fake.messages.values()
        if labels(message) and not message.deleted and not message.ephemeral
    )
    for row in club.dump()["tables"]:
        table = club.run(store.by_id, row["id"])
        delivery = club.run(store.delivery_of, table)
        if row["tend_at"]:
            yield f"table {table.id}: its board is behind"
        elif delivery.live:
            message, screen = fake.messages.get(delivery.live.message.message_id), board(table.view(), ENGLISH, True)
            if not message or (message.deleted and table.open) or description(screen) not in text_of(message):
                yield f"table {table.id}: its board does not show its last state"
        if live[table.id] > 1:
            yield f"table {table.id} ({table.kind}, {table.phase}): {live[table.id]} boards have live buttons"


def audit_answers(fake, outages):
    """Every interaction gets its answer within 3 s, unless the bot or its gateway was down, or its answer was hit."""
    hit = [request.path for request in fake.requests if request.injected and request.path.startswith("/interactions")]
    for each in fake.interactions.values():
        excused = any(start - 3 <= each.sent_at <= end for start, end in outages)
        if each.latency is None and not excused and sum(f"/{each.id}/" in path for path in hit) < 2:
            yield f"interaction {each.id} was not answered in time"


def audit_games(stored, witness, asked):
    finished = {row["id"]: json.loads(row["record"]) for row in stored["games"]}
    draws, taken = defaultdict(list), Counter()
    for game_id, game in finished.items():
        try:
            records.verify(game, GAMES)
        except records.Mismatch as mismatch:
            yield f"game {game_id} does not replay: {mismatch}"
        for move in game["moves"]:
            draws[game["hash"], move["seat"]] += move["draws"][
                : {"deal": 2, "hit": 1, "roll": 1}.get(move["action"], 0)
            ]
            taken[game_id, move["seat"]] += move["action"] in ("hit", "roll")
    for game_hash, seat, shown in witness.shown:
        if tuple(draws[game_hash, seat][: len(shown)]) != shown:
            yield f"game {game_hash[:8]}: {shown} was shown but not stored"
    if lost := witness.seeds - {game["seed"] for game in finished.values()} - void_seeds(stored):
        yield f"{len(lost)} games were shown as finished but not stored"
    counted = Counter()
    for result in stored["results"]:
        game = finished[result["game_id"]]
        if taken[result["game_id"], result["seat"]] > asked[game["hash"], result["user_id"]]:
            yield f"game {result['game_id']}: more draws were stored than were asked for"
        if result["kind"] != "solo":
            for guild_id in {0, result["guild_id"]}:
                counted[result["user_id"], guild_id, result["kind"], game["result"]["statuses"][result["seat"]]] += 1
    tallied = Counter()
    for row in stored["tallies"]:
        for status, column in (("W", "wins"), ("L", "losses")):
            tallied[row["user_id"], row["guild_id"], row["kind"], status] = row[column]
    if tallied != counted:
        yield "the tallies differ from the results"
    for row in stored["tables"]:
        if row["open_channel"] or row["open_user"]:
            yield f"table {row['id']} is stuck"


def void_seeds(stored):
    states = (json.loads(row["state"]) for row in stored["tables"])
    return {
        state["seed"]
        for state in states
        if state["kind"] == "dice" and not any(seat.get("dice") for seat in (state["state"] or {}).get("seats", []))
    }
