"""A finished game, move by move."""

import json
from typing import Any

from bot.core.game import AnyGame
from bot.core.language import Translator, later
from bot.core.moves import By
from bot.core.records import FORMAT
from bot.core.screen import File, Heading, Screen, Text
from bot.core.tally import WIN, Decision, Review
from bot.play.reports import Reviewed

ROOM = 2500
_MARKS = {By.HINT: later("{move} (hinted)"), By.AUTO: later("{move} (auto)"), By.TIMEOUT: later("{move} (timed out)")}


def review(games: list[Reviewed], say: Translator, can_attach: bool) -> Screen:
    game, reviews = games[0].record.game, [each.review for each in games]
    told = []
    for number, each in enumerate(reviews, 1):
        if heading := game.presenter.review_heading(number, each, say):
            told.append(heading)
        told += [_decision(game, decision, say) for decision in each.decisions]
    moves = "\n".join(told)
    records = [each.record.json() for each in games]
    document = records[0] if len(records) == 1 else {"format": FORMAT, "games": records}
    files = [File("dicejack-record.json", json.dumps(document).encode())]
    if len(moves) > ROOM:
        files.append(File("dicejack-review.txt", moves.replace("**", "").encode()))
        moves = moves[:ROOM].rpartition("\n")[0] + "\n" + (say("…the rest is in the text file.") if can_attach else "…")
    summary = _summary(reviews, say) if game.has_winners else []
    if footnote := game.presenter.review_footnote(games[0].record.state, say):
        summary.append(footnote)
    proof = [
        say("🔒 Every draw in the record matches its seed, and every seed its hash."),
        say("Check the attached record with `dicejack verify`.")
        if can_attach
        else say("To attach it I need Attach Files."),
    ]
    paragraphs = [Text(part) for part in (moves, "\n".join(summary), " ".join(proof)) if part]
    return Screen([Heading(say("🔍 Review")), *paragraphs, *(files if can_attach else [])])


def _decision(game: AnyGame, decision: Decision[Any], say: Translator) -> str:
    move = game.presenter.decision(decision, say)
    if decision.move.by in _MARKS:
        move = say(_MARKS[decision.move.by], move=move)
    if not decision.cost or not decision.best:
        return f"{'✅' if decision.graded else '▫️'} {move}"
    margin = say.number(decision.cost / WIN, ".1%") if decision.cost >= WIN / 1000 else say("under 0.1%")
    return say("❌ {move}: **{best}** was better, by {margin}", move=move, best=say(decision.best), margin=margin)


def _summary(reviews: list[Review[Any]], say: Translator) -> list[str]:
    # In hundredths, with luck as the remainder, so that the figures add up as they are printed too.
    share = round(sum(each.share for each in reviews) * 100 / WIN)
    expected = round(sum(each.expected for each in reviews) * 100 / WIN)
    cost = round(sum(each.cost for each in reviews) * 100 / WIN)
    graded, sound = sum(each.graded for each in reviews), sum(each.sound for each in reviews)
    summary = [
        say("`{wins}` best play expects", wins=say.number(expected / 100, "6.2f")),
        say("`{wins}` mistakes", wins=say.number(-cost / 100, "6.2f")),
        say("`{wins}` luck", wins=say.number((share - expected + cost) / 100, "+6.2f")),
        say("`{wins}` **wins**", wins=say.number(share / 100, "6.2f")),
    ]
    if graded:
        summary.append(
            say.plural(
                "Accuracy **{accuracy}**: {sound} of {number} move",
                "Accuracy **{accuracy}**: {sound} of {number} moves",
                graded,
                accuracy=say.percent(sound / graded),
                sound=sound,
            )
        )
    return summary
