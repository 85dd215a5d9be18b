"""A finished game, move by move."""

from typing import Any

from bot.core import text
from bot.core.game import AnyGame
from bot.core.language import Translator, later
from bot.core.match import Match, points
from bot.core.moves import By
from bot.core.records import FORMAT
from bot.core.screen import Block, Divider, File, Heading, Screen, SmallPrint, Text, lines
from bot.core.tally import WIN, Decision, Review
from bot.play.reports import Reviewed
from bot.screens import matches

ROOM = 1500  # Characters of moves. The rest go in a file.
_MARKS = {By.HINT: later("{move} (hinted)"), By.AUTO: later("{move} (auto)"), By.TIMEOUT: later("{move} (timed out)")}


def review(games: list[Reviewed], say: Translator, can_attach: bool, match: Match | None = None) -> Screen:
    """`match` is the one that the games are from, if it is over."""
    game, reviews = games[0].record.game, [each.review for each in games]
    told = []
    for number, each in enumerate(games, 1):
        if heading := _heading_in_match(each, say) or game.coach.heading(number, each.review, say):
            told.append(heading)
        told += [_decision(game, decision, say) for decision in each.review.decisions]
    moves = "\n".join(told)
    records = ",".join(each.text for each in games)
    document = records if len(games) == 1 else f'{{"format":{FORMAT},"games":[{records}]}}'
    files = [File("dicejack-record.json", document.encode())]
    if len(moves) > ROOM:
        files.append(File("dicejack-review.txt", moves.replace("**", "").replace("-# ", "   ").encode()))
        moves = moves[:ROOM].rpartition("\n")[0] + "\n" + (say("…the rest is in the text file.") if can_attach else "…")
    blocks: list[Block] = [Heading(say("🔍 Review"))]
    if match and (part := games[0].record.in_match):
        blocks.append(Text(matches.own_place(match, part.match_seats[games[0].seat], say)))
    if all(each.par is not None for each in reviews):
        blocks.append(lines(*_summary(reviews, say), *_accuracy(reviews, say)))
    if moves:
        blocks += [Divider(), Text(moves)]
    notes = [game.coach.footnote(games[0].record.state, say), say("🔒 Every draw checks out.")]
    if can_attach:
        notes.append(say("`dicejack verify` checks this record offline."))
    else:
        notes.append(say("To attach the record I need Attach Files."))
    return Screen([*blocks, Divider(), SmallPrint("\n".join(filter(None, notes))), *(files if can_attach else [])])


def _heading_in_match(reviewed: Reviewed, say: Translator) -> str | None:
    if not (part := reviewed.record.in_match):
        return None
    if part.playoff:
        return say("**Play-off**")
    gained = text.points(points(reviewed.record.outcome.scores)[reviewed.seat], say)
    return say("**Game {number}: +{points}**", number=part.match_game, points=gained)


def _decision(game: AnyGame, decision: Decision[Any], say: Translator) -> str:
    move = game.coach.decision(decision, say)
    if decision.move.by in _MARKS:
        move = say(_MARKS[decision.move.by], move=move)
    if not decision.cost or not decision.best:
        return f"{'✅' if decision.graded else '▫️'} {move}"
    best, made = text.odds(decision.best.chance, decision.best.chance_of_theirs, say)
    why = say("That wins {made}; **{move}** wins {best}.", made=made, move=say(decision.best.action), best=best)
    return f"❌ {move}\n-# {why}"


def _summary(reviews: list[Review[Any]], say: Translator) -> list[str]:
    # In hundredths, with luck as the remainder, so that the figures add up as they are printed too.
    share = round(sum(each.share for each in reviews) * 100 / WIN)
    expected = round(sum(each.expected for each in reviews) * 100 / WIN)
    cost = round(sum(each.cost for each in reviews) * 100 / WIN)
    luck = share - expected + cost

    def wins(hundredths: int) -> str:
        return say.number(abs(hundredths) / 100, "g")

    return [
        say("**You won {wins} of {games}.**", wins=wins(share), games=len(reviews)),
        say("Best play averages {wins}.", wins=wins(expected)),
        *([say("Mistakes cost you {wins}.", wins=wins(cost))] if cost else []),
        say("Good luck added {wins}.", wins=wins(luck)) if luck >= 0 else say("Bad luck took {wins}.", wins=wins(luck)),
    ]


def _accuracy(reviews: list[Review[Any]], say: Translator) -> list[str]:
    graded, sound = sum(each.graded for each in reviews), sum(each.sound for each in reviews)
    helped = sum(decision.move.by in _MARKS for each in reviews for decision in each.decisions)
    if not graded:
        return []
    told = [
        say.plural(
            "Best move in {sound} of {number} choice.", "Best move in {sound} of {number} choices.", graded, sound=sound
        )
    ]
    if helped:
        told.append(
            say.plural(
                "-# That leaves out {number} hinted or automatic move.",
                "-# That leaves out {number} hinted or automatic moves.",
                helped,
            )
        )
    return told
