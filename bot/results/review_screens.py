"""A finished game: what a friend would say of it, every move of it, and the proof of its draws."""

import math
from typing import Any

from bot import text
from bot.clicks import Click
from bot.games import art
from bot.games.chance import seed_hash
from bot.games.coach import WIN, Decision
from bot.games.game import AnyGame
from bot.games.moves import By
from bot.i18n import Translator, later
from bot.results.records import FORMAT
from bot.results.review import Review, Reviewed
from bot.screen import Block, Button, Divider, File, Heading, Row, Screen, SmallPrint, Text, lines

ROOM = 1500  # Characters of moves. The rest go in a file.
_MARKS = {
    By.HINT: later("{move} (after a hint)"),
    By.AUTO: later("{move} (made for you)"),
    By.TIMEOUT: later("{move} (time ran out)"),
}


def summary(games: list[Reviewed], table_id: int, say: Translator, place_in_match: str = "") -> Screen:
    game, last = games[0].record.game, games[-1]
    told = [game.coach.ending(last.record.state, say) or _score(games, say)]
    if place_in_match:
        told.insert(0, place_in_match)
    told += _interruptions(games, say)
    blocks: list[Block] = [Heading(say("🔍 Review")), lines(*told)]
    if verdicts := _mistakes(games, say) + _luck(games, say):
        blocks += [Divider(), lines(*verdicts)]
    pages = {"review-moves": say("Details"), **({"review-proof": say("Proof")} if game.has_luck else {})}
    return Screen([*blocks, Row([Button(label, Click(page, table_id).id) for page, label in pages.items()])])


def _score(games: list[Reviewed], say: Translator) -> str:
    reviews, coach = [each.review for each in games], games[0].record.game.coach
    if len(reviews) == 1:
        share = reviews[0].share
        return (
            say("**You won.**") if share == WIN else say("**You shared the win.**") if share else say("**You lost.**")
        )
    score = coach.score(sum(each.share > 0 for each in reviews), len(reviews), say)
    if games[0].record.seats > 1 or any(each.par is None for each in reviews):  # There, ties would blur the count.
        return score
    expected = round(sum(each.expected for each in reviews) / WIN)
    return score + " " + say("Perfect play wins about {number}.", number=expected)


def _interruptions(games: list[Reviewed], say: Translator) -> list[str]:
    game = games[0].record.game
    moves = [decision.move for each in games for decision in each.review.decisions]
    if any(move.removed for move in moves):
        return [say("You were removed from the game, so it counts for no one.")]
    if game.on_quit is not game.on_timeout and any(move.action == game.on_quit for move in moves):
        return [say("You left, which counts as a loss.")]
    return [say("Your time ran out, so I stood for you.")] if any(move.by is By.TIMEOUT for move in moves) else []


def _mistakes(games: list[Reviewed], say: Translator) -> list[str]:
    coach = games[0].record.game.coach
    mistakes = [(n, each) for n, game in enumerate(games, 1) for each in game.review.decisions if each.cost]
    if not mistakes:
        if not any(each.review.graded for each in games):
            return [note] if (note := coach.why_ungraded(games[0].record.state, say)) else []
        return [say("✅ I found no mistakes.")]
    number, worst = max(mistakes, key=lambda mistake: mistake[1].cost)
    count = say.plural("❌ **{number} mistake.**", "❌ **{number} mistakes.** The worst:", len(mistakes))
    place = f"{coach.place(number, say)}: " if len(games) > 1 else ""
    return [count, f"{place}{coach.decision(worst, say)}.", coach.better(worst, say)]


def _luck(games: list[Reviewed], say: Translator) -> list[str]:
    judged = [each.review for each in games if each.review.par is not None]
    return [_verdict_on_luck(sum(each.luck for each in judged), len(judged), say)] if judged else []


def _verdict_on_luck(luck: int, games: int, say: Translator) -> str:
    """About two runs of games in five fall in the middle."""
    if abs(luck) < 0.25 * WIN * math.sqrt(games):
        return say("Your luck was about average.")
    return say("🍀 Luck was on your side.") if luck > 0 else say("Luck was against you.")


def details(games: list[Reviewed], say: Translator, can_attach: bool) -> Screen:
    game, reviews = games[0].record.game, [each.review for each in games]
    told = []
    for number, each in enumerate(games, 1):
        if len(games) > 1 or each.record.in_match:
            told.append(_heading(each, number, say))
        told += [_decision(game, move, say) for move in each.review.decisions] or [say("You had no choice to make.")]
    moves, files = "\n".join(told), []
    if len(moves) > ROOM:
        if can_attach:
            files.append(
                File("dicejack-review.txt", art.draw(moves, {}).replace("**", "").replace("-# ", "   ").encode())
            )
        moves = moves[:ROOM].rpartition("\n")[0] + "\n" + (say("…the rest is in the text file.") if files else "…")
    blocks: list[Block] = [Heading(say("🔍 Every move")), Text(moves)]
    if figures := [*_accuracy(reviews, say), *_in_figures(games, say)]:
        blocks += [Divider(), lines(*figures)]
    return Screen([*blocks, *files])


def _heading(reviewed: Reviewed, number: int, say: Translator) -> str:
    record = reviewed.record
    if part := record.in_match:
        gained = text.points(record.outcome.points[reviewed.seat], say)
        in_points = say("**Game {number}**, points: {points}", number=part.match_game, points=gained)
        return say("**Play-off**") if part.playoff else in_points
    place = record.game.coach.place(number, say)
    if not record.game.has_winners:
        return f"**{place}**"
    return say("**{place}: won**", place=place) if reviewed.review.share else say("**{place}: lost**", place=place)


def _decision(game: AnyGame, decision: Decision[Any], say: Translator) -> str:
    if decision.move.removed:
        return say("You were removed")
    move = game.coach.decision(decision, say)
    if decision.move.by in _MARKS:
        move = say(_MARKS[decision.move.by], move=move)
    if decision.cost:
        return f"❌ {move}\n-# {game.coach.better(decision, say)}"
    return f"✅ {move}" if decision.graded else move


def _accuracy(reviews: list[Review[Any]], say: Translator) -> list[str]:
    graded, sound = sum(each.graded for each in reviews), sum(each.sound for each in reviews)
    best = say.plural(
        "Best move in {sound} of {number} choice.", "Best move in {sound} of {number} choices.", graded, sound=sound
    )
    return [best] if graded else []


def _in_figures(games: list[Reviewed], say: Translator) -> list[str]:
    if not (judged := [each.review for each in games if each.review.par is not None]):
        return []
    share, expected = sum(each.share for each in judged), sum(each.expected for each in judged)
    return [in_wins(share, expected, sum(each.cost for each in judged), say, can_share=games[0].record.seats > 1)]


def in_wins(share: int, expected: int, cost: int, say: Translator, *, can_share: bool) -> str:
    """In hundredths, with luck as the remainder, so that the figures add up as they are printed too."""
    share, expected, cost = (round(figure * 100 / WIN) for figure in (share, expected, cost))
    figures = say(
        "Perfect play averages {expected} wins.\nYour mistakes cost {cost}.\n"
        "Luck made a difference of {luck}.\nSo you won {share}.",
        expected=say.number(expected / 100, 2),
        cost=say.number(cost / 100, 2),
        luck=say.number((share - expected + cost) / 100, 2, signed=True),
        share=say.number(share / 100, 2 if share % 100 else 0),
    )
    return figures + "\n-# " + say("A win that two people share counts half.") if can_share else figures


def proof(games: list[Reviewed], say: Translator, can_attach: bool) -> Screen:
    blocks: list[Block] = [
        Heading(say("🔒 Nothing was changed")),
        Text(say("The dice and cards were shuffled before play began. I replayed every move, and they all match.")),
    ]
    blocks.append(SmallPrint(say("The last game's fingerprint, to compare with the one under Rules:")))
    blocks.append(SmallPrint(f"`{seed_hash(games[-1].record.seed)}`"))
    if not can_attach:
        return Screen([*blocks, SmallPrint(say("To attach the record I need Attach Files."))])
    records = ",".join(each.text for each in games)
    document = records if len(games) == 1 else f'{{"format":{FORMAT},"games":[{records}]}}'
    how = say("For programmers: `dicejack verify`, in the bot's source code, checks this file.")
    return Screen([*blocks, SmallPrint(how), File("dicejack-record.json", document.encode())])
