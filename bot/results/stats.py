"""A person's stats: the plain counts first, and the exact figures behind Details."""

from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from bot import text
from bot.clicks import Click
from bot.db.transaction import Transaction
from bot.games import GAMES
from bot.games.game import AnyGame
from bot.i18n import Translator
from bot.periods import today
from bot.results import history, review_screens, tallies
from bot.results.history import Result
from bot.results.tallies import Tally
from bot.screen import Block, Button, Divider, Heading, Picture, Row, Screen, Text, lines

CHARTED = 200


class Stats(NamedTuple):
    """The three dictionaries are by kind of game."""

    user_id: int
    overall: dict[str, Tally]
    here: dict[str, Tally]
    recent: dict[str, list[Result]]  # Oldest first.
    today: date


def of_person(tx: Transaction, user_id: int, guild_id: int | None, now: float) -> Stats:
    theirs = tallies.of_person(tx, user_id)
    overall = {kind: tally for (scope, kind), tally in theirs.items() if scope == tallies.OVERALL}
    here = {kind: tally for (scope, kind), tally in theirs.items() if scope == guild_id}
    charted = [kind for kind in sorted(overall) if GAMES[kind].has_winners]
    recent = {
        kind: [each for each in reversed(history.newest(tx, user_id, CHARTED, kind)) if each.counted]
        for kind in charted
    }
    return Stats(user_id, overall, here, recent, today(now))


def page(
    name: str, found: Stats, matches: Sequence[Block], say: Translator, *, own: bool, chart: Picture | None = None
) -> Screen:
    played = sorted((GAMES[kind] for kind in GAMES if kind in found.overall), key=lambda game: not game.has_winners)
    blocks: list[Block] = [Heading(f"📊 {text.someone(name, say)}", large=True)]
    for game in played:
        blocks += [_game(game, found.overall[game.kind], found.today, say), Divider()]
    blocks += matches
    if not played and own:
        commands = say.any_of([f"`{game.command}`" for game in GAMES.values() if game.has_winners])
        blocks.append(Text(say("No games yet: 0 wins, 0 losses. Start with {commands}.", commands=commands)))
    elif not played:
        blocks.append(Text(say("They haven't played yet: 0 wins, 0 losses.")))
    more = [Row([Button(say("Details"), Click("stats-details", found.user_id).id)])] if played else []
    return Screen([*blocks, *([chart] if chart else []), *more])


def _game(game: AnyGame, tally: Tally, today: date, say: Translator) -> Text:
    told = [_title(game, tally, say)]
    if tally.graded:
        told.append(say("Best move {accuracy} of the time", accuracy=say.percent(tally.sound / tally.graded)))
    if tally.streak > 1:
        told.append(say.plural("🔥 {number} win in a row", "🔥 {number} wins in a row", tally.streak))
    if counts := game.describe_counts(tally.counts, today, say):
        told.append(counts)
    return lines(*told)


def _title(game: AnyGame, tally: Tally, say: Translator) -> str:
    if not game.has_winners:
        return f"**{game.name(say)}**"
    return say("**{game}: {tally}**", game=game.name(say), tally=text.tally(tally.wins, tally.losses, say))


def details(found: Stats, say: Translator, chart: Picture | None) -> Screen:
    blocks: list[Block] = [Heading(say("📊 The exact figures"))]
    for kind, tally in found.overall.items():
        if GAMES[kind].has_winners:
            blocks += [lines(*_in_full(GAMES[kind], tally, found.here.get(kind), say)), Divider()]
    return Screen([*blocks, chart] if chart else blocks)


def _in_full(game: AnyGame, tally: Tally, here: Tally | None, say: Translator) -> list[str]:
    rate = say.percent(tally.wins / (tally.wins + tally.losses))
    told = [_title(game, tally, say), say("Win rate {rate}", rate=rate)]
    if tally.shared:
        told.append(say("Wins that were shared: {number}", number=tally.shared))
    told.append(say("Most wins in a row: {number}", number=tally.best_streak))
    if here and here != tally:
        told.append(say("This server: {tally}", tally=text.tally(here.wins, here.losses, say)))
    if tally.graded:
        told.append(review_screens.in_wins(tally.share, tally.expected, tally.cost, say, can_share=tally.shared > 0))
    return told
