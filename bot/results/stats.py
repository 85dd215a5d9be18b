"""Reads and draws a person's `/stats`: the plain counts first, and more behind Details."""

from collections import Counter
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from bot import text
from bot.clicks import Click
from bot.db.transaction import Transaction
from bot.games import GAMES, art, listed
from bot.games.dice.game import times_by_face
from bot.games.game import AnyGame
from bot.i18n import Translator
from bot.periods import today
from bot.results import history, review_screens, tallies
from bot.results.tallies import Tally
from bot.screen import Block, Button, Divider, Heading, Row, Screen, Text, lines

LATEST = 8  # How many of a person's last games are shown, as a row of emoji.


class Stats(NamedTuple):
    """Holds a person's figures, overall and in one server. Each of the three dictionaries is by kind of game."""

    user_id: int
    overall: dict[str, Tally]
    here: dict[str, Tally]
    latest: dict[str, list[bool]]  # Whether each of the last few games was won, the oldest first.
    today: date


def of_person(tx: Transaction, user_id: int, guild_id: int | None, now: float) -> Stats:
    """Returns a person's tallies, overall and in this server, and how their last few games of each kind went."""
    theirs = tallies.of_person(tx, user_id)
    overall = {kind: theirs[tallies.OVERALL, kind] for kind in GAMES if (tallies.OVERALL, kind) in theirs}
    here = {kind: tally for (scope, kind), tally in theirs.items() if scope == guild_id}
    latest = {
        kind: [each.share > 0 for each in reversed(history.newest(tx, user_id, LATEST, kind)) if each.counted]
        for kind in overall
        if GAMES[kind].has_winners
    }
    return Stats(user_id, overall, here, latest, today(now))


def page(name: str, found: Stats, more: Sequence[Block], say: Translator) -> Screen:
    """Returns the first page of a person's stats.

    `more` goes under their games, and is about such things as matches.
    """
    blocks: list[Block] = [Heading(f"📊 {text.someone(name, say)}", large=True)]
    for kind in sorted(found.overall, key=lambda kind: not GAMES[kind].has_winners):
        blocks += [_game(GAMES[kind], found, say), Divider()]
    if not found.overall:
        blocks.append(Text(say("No games yet: 0 wins, 0 losses.")))
    details = [Button(say("Details"), Click("stats-details", found.user_id).id)] if found.latest else []
    return Screen([*blocks, *more, Row([*details, *listed.featured_button(say)])])


def _game(game: AnyGame, found: Stats, say: Translator) -> Text:
    """Returns a person's lines for one game: their tally, their last results, any streak, and the game's own counts."""
    tally = found.overall[game.kind]
    told = [_title(game, tally, say)]
    if len(latest := found.latest.get(game.kind, [])) > 1:
        told.append(
            say(
                "Last {number}, oldest first: {results}",
                number=len(latest),
                results="".join("✅" if won else "❌" for won in latest),
            )
        )
    if tally.streak > 1:
        told.append(say.plural("🔥 {number} win in a row", "🔥 {number} wins in a row", tally.streak))
    if counts := game.describe_counts(tally.counts, found.today, say):
        told.append(counts)
    return lines(*told)


def _title(game: AnyGame, tally: Tally, say: Translator) -> str:
    """Returns a game's name in bold, with the person's wins and losses if it has those."""
    if not game.has_winners:
        return f"**{game.name(say)}**"
    return say("**{game}: {tally}**", game=game.name(say), tally=text.tally(tally.wins, tally.losses, say))


def details(name: str, found: Stats, say: Translator) -> Screen:
    """Returns the page behind Details: more on each game that has winners, and how often each die face came up."""
    if not found.latest:
        return page(name, found, [], say)
    blocks: list[Block] = [Heading(say("📊 More about {name}", name=text.someone(name, say)))]
    for kind in found.latest:
        blocks += [lines(*_in_full(GAMES[kind], found.overall[kind], found.here.get(kind), say)), Divider()]
    in_all_games = sum((Counter(tally.counts) for tally in found.overall.values()), Counter[str]())
    faces = times_by_face(in_all_games)
    if any(faces):
        counts = " · ".join(f"{art.dice([face])}\u00a0{say.number(times)}×" for face, times in enumerate(faces, 1))
        blocks.append(lines(say("**How often each die face came up**"), counts))
    return Screen([*blocks, Row(listed.featured_button(say))])


def _in_full(game: AnyGame, tally: Tally, here: Tally | None, say: Translator) -> list[str]:
    """Returns a person's detailed lines for one game. `here` is their tally in this server, shown if it differs."""
    rate = say.percent(tally.wins / (tally.wins + tally.losses))
    told = [_title(game, tally, say), say("Win rate {rate}", rate=rate)]
    if tally.shared:
        told.append(say("Wins that were shared: {number}", number=tally.shared))
    told.append(say("Most wins in a row: {number}", number=tally.best_streak))
    if here and here != tally:
        told.append(say("This server: {tally}", tally=text.tally(here.wins, here.losses, say)))
    if tally.graded:
        told.append(review_screens.accuracy(tally.sound, tally.graded, say))
    return told
