"""Draws a review of finished games: a short summary, every move, and the proof of the draws."""

import math
from typing import Any

from bot import text
from bot.clicks import Click
from bot.games import art, listed
from bot.games.chance import seed_hash
from bot.games.coach import WIN, Decision
from bot.games.game import AnyGame
from bot.games.moves import By
from bot.i18n import Translator, later
from bot.results.records import FORMAT
from bot.results.review import Review, Reviewed
from bot.screen import Block, Button, Divider, File, Heading, Row, Screen, SmallPrint, Text, lines

MOST_WHOLE_CODES = 30  # Proof shows whole hashes for up to this many games.
ROOM = 1500  # Details shows this many characters of moves. A longer list goes in a file.
_MARKS = {
    By.HINT: later("{move} (after a hint)"),
    By.AUTO: later("{move} (made for you)"),
    By.TIMEOUT: later("{move} (time ran out)"),
}


def summary(
    games: list[Reviewed], table_id: int, say: Translator, place_in_match: str = "", ended: float | None = None
) -> Screen:
    """Returns the first page of a review: how a person's games at a table went, their worst mistake and luck.

    `ended` is when the last of them did. It is for someone who named no table, and may have another game in mind.
    """
    game, last = games[0].record.game, games[-1]
    told = [game.coach.ending(last.record.state, say) or _score(games, say)]
    if place_in_match:
        told.insert(0, place_in_match)
    if ended is not None:
        told.insert(0, say("Your last finished game: {when}.", when=text.moment(ended)))
    told += _interruptions(games, say)
    blocks: list[Block] = [Heading(say("🔍 Review: {game}", game=say(game.title))), lines(*told)]
    if verdicts := _mistakes(games, say) + _luck(games, say):
        blocks += [Divider(), lines(*verdicts)]
    pages = {"review-moves": say("Details"), **({"review-proof": say("Proof")} if game.has_luck else {})}
    deeper = Row([Button(label, Click(page, table_id).id) for page, label in pages.items()])
    return Screen([*blocks, deeper, Row(listed.this_or_featured(say, game))])


def _score(games: list[Reviewed], say: Translator) -> str:
    """Says in words whether a game was won or, of several, how many were and how many best play would win."""
    reviews, coach = [each.review for each in games], games[0].record.game.coach
    if any(move.removed for each in games for move in each.record.moves) and len(games) == 1:
        return say("**Someone was removed, so this game counts for no one.**")
    if len(reviews) == 1:
        share = reviews[0].share
        return (
            say("**You won.**") if share == WIN else say("**You shared the win.**") if share else say("**You lost.**")
        )
    won, tied = sum(each.share == WIN for each in reviews), sum(0 < each.share < WIN for each in reviews)
    if tied:
        return say(
            "**You won {won} of {all} games, and tied for first in {tied}.**", won=won, all=len(reviews), tied=tied
        )
    score = coach.score(won, len(reviews), say)
    if games[0].record.seats > 1 or any(each.par is None for each in reviews):  # With rivals, ties blur the count.
        return score
    expected = round(sum(each.expected for each in reviews) / WIN)
    return score + " " + say("Perfect play wins about {number} in {all}.", number=expected, all=len(reviews))


def _interruptions(games: list[Reviewed], say: Translator) -> list[str]:
    """Returns a line if the person was removed, left, or ran out of time in any of these games."""
    game = games[0].record.game
    moves = [decision.move for each in games for decision in each.review.decisions]
    if any(move.removed for move in moves):
        return [say("You were removed from the game.")]
    if game.on_quit is not game.on_timeout and any(move.action == game.on_quit for move in moves):
        return [say("You left, which counts as a loss.")]
    return [say("Your time ran out, so I moved for you.")] if any(move.by is By.TIMEOUT for move in moves) else []


def _mistakes(games: list[Reviewed], say: Translator) -> list[str]:
    """Returns lines that count a person's mistakes and explain the worst, or say that there were none to find."""
    coach = games[0].record.game.coach
    numbered = zip(_numbers(games), games, strict=True)
    mistakes = [(number, each) for number, game in numbered for each in game.review.decisions if each.cost]
    if not mistakes:
        if not any(each.review.graded for each in games):
            return [note] if (note := coach.why_ungraded(games[0].record.state, say)) else []
        return [say("✅ I found no mistakes.")]
    number, worst = max(mistakes, key=lambda mistake: mistake[1].cost)
    count = say("💡 **One move could be better:**")
    if len(mistakes) > 1:
        count = say("💡 **Moves that could be better: {number}.** The costliest:", number=len(mistakes))
    place = f"{coach.game_name(number, say)}: " if len(games) > 1 else ""
    return [count, f"{place}{coach.decision(worst, say)}.", coach.better(worst, say)]


def _numbers(games: list[Reviewed]) -> list[int]:
    """Returns each game's number as its board had it. A latecomer's first game is not their match's first."""
    parts = [each.record.in_match for each in games]
    return [part.match_game if part else number for number, part in enumerate(parts, 1)]


def _luck(games: list[Reviewed], say: Translator) -> list[str]:
    """Returns a line on the person's luck, but only if it is known for every one of these games."""
    if any(each.review.par is None for each in games) or not any(each.review.graded for each in games):
        return []
    return [_verdict_on_luck(sum(each.review.luck for each in games), len(games), say)]


def _verdict_on_luck(luck: int, games: int, say: Translator) -> str:
    """Returns the sentence for good, bad or average luck over so many games. About two in five come out average."""
    if abs(luck) < 0.25 * WIN * math.sqrt(games):
        return say("Your luck was about average.")
    return say("🍀 Luck was on your side.") if luck > 0 else say("Luck was against you.")


def details(games: list[Reviewed], say: Translator, can_attach: bool) -> Screen:
    """Returns the page behind Details, which lists every choice that the person made. A long list goes on in a file."""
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
    blocks: list[Block] = [Heading(say("🔍 Every move: {game}", game=say(game.title))), Text(moves)]
    if figures := _accuracy(reviews, say):
        blocks += [Divider(), lines(*figures)]
    return Screen([*blocks, *files])


def _heading(reviewed: Reviewed, number: int, say: Translator) -> str:
    """Returns the line above one game's moves, which names the game and says what it came to."""
    record = reviewed.record
    if part := record.in_match:
        points = record.outcome.match_points(by_score=record.game.best_score is not None)
        gained = text.match_points(points[reviewed.seat], say)
        in_points = say("**Game {number}**, which gave you {points}", number=part.match_game, points=gained)
        return say("**Tie-break game**") if part.playoff else in_points
    place = record.game.coach.game_name(number, say)
    if not record.game.has_winners:
        return f"**{place}**"
    return say("**{place}: won**", place=place) if reviewed.review.share else say("**{place}: lost**", place=place)


def _decision(game: AnyGame, decision: Decision[Any], say: Translator) -> str:
    """Returns one move in words, with a tick if it was best, or a cross and the better move if it was a mistake."""
    if decision.move.removed:
        return say("You were removed")
    move = game.coach.decision(decision, say)
    if decision.move.by in _MARKS:
        move = say(_MARKS[decision.move.by], move=move)
    if decision.cost:
        return f"❌ {move}\n-# {game.coach.better(decision, say)}"
    return f"✅ {move}" if decision.graded else move


def _accuracy(reviews: list[Review[Any]], say: Translator) -> list[str]:
    """Returns a line on how many of the person's choices were the best, if there were at least two.

    A hint that was followed is not graded, so then there is no line: its count would not be that of the list above.
    """
    if any(each.move.by is By.HINT and not each.graded for review in reviews for each in review.decisions):
        return []
    graded, sound = sum(each.graded for each in reviews), sum(each.sound for each in reviews)
    return [accuracy(sound, graded, say)] if graded > 1 else []


def accuracy(sound: int, graded: int, say: Translator) -> str:
    """Returns the sentence that says that `sound` of `graded` choices were the best move."""
    return say("Choices that were the best move: {sound} of {all}", sound=say.number(sound), all=say.number(graded))


def proof(games: list[Reviewed], say: Translator, can_attach: bool) -> Screen:
    """Returns the page behind Proof: the hash of each game's seed, and their records as a file.

    The caller has checked them.
    """
    blocks: list[Block] = [
        Heading(say("🔒 Nothing was changed")),
        Text(say("The dice or cards were fixed before play began. I replayed every move, and they all match.")),
        SmallPrint("\n".join(_codes(games, say))),
    ]
    if not can_attach:
        return Screen([*blocks, SmallPrint(say("To attach the record I need Attach Files."))])
    records = ",".join(each.text for each in games)
    document = records if len(games) == 1 else f'{{"format":{FORMAT},"games":[{records}]}}'
    how = say("For programmers: `dicejack verify`, in the bot's source code, checks this file.")
    return Screen([*blocks, SmallPrint(how), File("dicejack-record.json", document.encode())])


def _codes(games: list[Reviewed], say: Translator) -> list[str]:
    """Returns a line with each game's hash, so that whichever was saved can be found. Very many are cut short."""
    coach, length = games[0].record.game.coach, 64 if len(games) <= MOST_WHOLE_CODES else 16
    told = [say("If you saved the code from Rules > Proof in a game that counted, it must be here:")]
    for number, each in zip(_numbers(games), games, strict=True):
        code = f"`{seed_hash(each.record.seed)[:length]}{'…' * (length < 64)}`"
        told.append(f"{coach.game_name(number, say)}: {code}" if len(games) > 1 else code)
    return told
