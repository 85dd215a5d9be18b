"""A person's stats: the plain counts first, and the exact figures behind Details."""

from datetime import date

from bot import text
from bot.clicks import StatsClick
from bot.core.tally import Tally
from bot.games import GAMES
from bot.games.game import AnyGame
from bot.i18n import Translator
from bot.play.reports import Stats
from bot.play.series.matches import Career
from bot.screen import Block, Button, Divider, Heading, Picture, Row, Screen, Text, lines
from bot.screens import review


def stats(
    name: str, found: Stats, career: Career, say: Translator, *, own: bool, chart: Picture | None = None
) -> Screen:
    played = sorted((GAMES[kind] for kind in GAMES if kind in found.overall), key=lambda game: not game.has_winners)
    blocks: list[Block] = [Heading(f"📊 {text.someone(name, say)}", large=True)]
    for game in played:
        blocks += [_game(game, found.overall[game.kind], found.today, say), Divider()]
    if career.played:
        blocks.append(_matches(career, say))
    if not played and own:
        commands = say.any_of([f"`{game.command}`" for game in GAMES.values() if game.has_winners])
        blocks.append(Text(say("No games yet: 0 wins, 0 losses. Start with {commands}.", commands=commands)))
    elif not played:
        blocks.append(Text(say("They haven't played yet: 0 wins, 0 losses.")))
    more = [Row([Button(say("Details"), StatsClick(found.user_id).id)])] if played else []
    return Screen([*blocks, *([chart] if chart else []), *more])


def _game(game: AnyGame, tally: Tally, today: date, say: Translator) -> Text:
    told = [_title(game, tally, say)]
    if tally.graded:
        told.append(say("Best move {accuracy} of the time", accuracy=say.percent(tally.sound / tally.graded)))
    if tally.streak > 1:
        told.append(say.plural("🔥 {number} win in a row", "🔥 {number} wins in a row", tally.streak))
    if game.figures and (counts := game.figures.described(tally.counts, today, say)):
        told.append(counts)
    return lines(*told)


def _title(game: AnyGame, tally: Tally, say: Translator) -> str:
    if not game.has_winners:
        return f"**{game.name(say)}**"
    return say("**{game}: {tally}**", game=game.name(say), tally=text.tally(tally.wins, tally.losses, say))


def _matches(career: Career, say: Translator) -> Text:
    told = [say("**🥇 Matches: won {won} of {played}**", won=career.won, played=career.played)]
    for rival in career.rivals:
        name, tally = text.someone(rival.name, say, 70), text.tally(rival.wins, rival.losses, say)
        told.append(say("Challenges with {name}: {tally}", name=name, tally=tally))
    return lines(*told)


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
        told.append(review.in_wins(tally.share, tally.expected, tally.cost, say, can_share=tally.shared > 0))
    return told
