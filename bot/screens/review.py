"""A finished game, move by move."""

import json

from bot.games.blackjack import Hand
from bot.games.record import FORMAT, Record
from bot.games.review import WIN, Decision, Review
from bot.screens import text
from bot.screens.screen import File, Screen

ROOM = 2500
_MARKS = {"hint": " (hinted)", "auto": " (auto)", "timeout": " (timed out)"}


def review(games: list[tuple[Record, Review]], can_attach: bool) -> Screen:
    records, reviews = [record for record, _ in games], [each for _, each in games]
    kind = records[0]["game"]
    lines = []
    for number, each in enumerate(reviews, 1):
        if kind == "blackjack":
            lines.append(
                f"**Hand {number}: {'won' if each.share else 'lost'}**" + (" on the deal" * (not each.decisions))
            )
        lines += map(_decision, each.decisions)
    moves = "\n".join(lines)
    document = records[0] if len(records) == 1 else {"format": FORMAT, "games": records}
    files = [File("dicejack-record.json", json.dumps(document).encode())]
    if len(moves) > ROOM:
        files.append(File("dicejack-review.txt", moves.replace("**", "").encode()))
        moves = moves[:ROOM].rpartition("\n")[0] + ("\n…the rest is in the text file." if can_attach else "\n…")
    summary = f"**{records[0]['result']['outcome'].capitalize()}.**" if kind == "solo" else _summary(records, reviews)
    check = "Check the attached record with `dicejack verify`." if can_attach else "To attach it I need Attach Files."
    proof = f"🔒 Every draw in the record matches its seed, and every seed its hash. {check}"
    body = "\n\n".join(filter(None, [moves, summary, proof]))
    return Screen(title="🔍 Review", body=body, files=tuple(files) if can_attach else ())


def _decision(decision: Decision) -> str:
    position, move, cost = decision
    if isinstance(position, Hand):
        deed = f"{move.action.title()} on {position.total} against {position.dealer[0]}"
    else:
        deed = f"Round {position.round}: {move.action} on {position.totals[move.seat]}"
    deed += _MARKS.get(move.by, "")
    if cost and move.action != "leave":
        better = {"hit": "stay", "stay": "hit", "roll": "stand", "stand": "roll"}[move.action]
        lost = f"{cost / WIN:.1%}" if cost >= WIN / 1000 else "under 0.1%"
        return f"❌ {deed}: **{better}** was better, by {lost}"
    return f"{'✅' if decision.graded else '▫️'} {deed}"


def _summary(records: list[Record], reviews: list[Review]) -> str:
    # In hundredths, with luck as the remainder, so the figures add up as they are printed too.
    share, expected, cost = (
        round(sum(getattr(each, part) for each in reviews) * 100 / WIN) for part in ("share", "expected", "cost")
    )
    graded, sound = sum(each.graded for each in reviews), sum(each.sound for each in reviews)
    lines = [
        f"`{expected / 100:6.2f}` best play expects",
        f"`{-cost / 100:6.2f}` mistakes",
        f"`{(share - expected + cost) / 100:+6.2f}` luck",
        f"`{share / 100:6.2f}` **wins**",
    ]
    if graded:
        lines.append(f"Accuracy **{text.percent(sound / graded)}**: {sound} of {text.count(graded, 'move')}")
    if records[0]["game"] == "dice":
        lines.append("*A shared win is split. Moves are graded once three players or fewer are in.*")
    return "\n".join(lines)
