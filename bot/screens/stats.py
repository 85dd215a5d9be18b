"""A person's stats."""

from datetime import date

from bot.core import text
from bot.core.game import AnyGame
from bot.core.language import Translator
from bot.core.screen import Block, Divider, Heading, Picture, Screen, SmallPrint, Text, lines
from bot.core.tally import WIN, Tally
from bot.games import GAMES
from bot.play.reports import Stats
from bot.play.series.matches import Career


def stats(
    name: str, found: Stats, career: Career, say: Translator, *, own: bool, chart: Picture | None = None
) -> Screen:
    played = [game for kind, game in GAMES.items() if kind in found.overall]
    played.sort(key=lambda game: not game.has_winners)
    blocks: list[Block] = [Heading(f"📊 {text.someone(name, say)}", large=True)]
    for game in played:
        blocks += [_game(game, found.overall[game.kind], found.here.get(game.kind), found.today, say), Divider()]
    if career.played:
        blocks += [_matches(career, say), Divider()]
    if not played and own:
        commands = say.any_of([f"`{game.command}`" for game in GAMES.values() if game.has_winners])
        blocks.append(Text(say("No games yet: 0 wins, 0 losses. Start with {commands}.", commands=commands)))
    elif not played:
        blocks.append(Text(say("They haven't played yet: 0 wins, 0 losses.")))
    if any(tally.graded for tally in found.overall.values()):
        blocks.append(SmallPrint(say("Best moves leave out hinted and automatic ones, and those with no exact odds.")))
    return Screen([*blocks, chart] if chart else blocks)


def _matches(career: Career, say: Translator) -> Text:
    told = [say("**🏆 Matches: won {won} of {played}**", won=career.won, played=career.played)]
    for rival in career.rivals:
        name = text.someone(rival.name, say, text.NAME)
        told.append(say("Against {name}: {wins}–{losses}", name=name, wins=rival.wins, losses=rival.losses))
    return lines(*told)


def _game(game: AnyGame, tally: Tally, here: Tally | None, today: date, say: Translator) -> Text:
    name = game.name(say)
    told = _wins(game, tally, here, say) if game.has_winners else [f"**{name}**"]
    if game.figures and (counts := game.figures.described(tally.counts, today, say)):
        told.append(counts)
    return lines(*told)


def _wins(game: AnyGame, tally: Tally, here: Tally | None, say: Translator) -> list[str]:
    rate = say.percent(tally.wins / (tally.wins + tally.losses))
    told = [say("**{game}: {tally}**", game=game.name(say), tally=text.tally(tally.wins, tally.losses, say))]
    if game.multiplayer:
        sole = tally.wins - tally.shared
        told.append(say("Win rate {rate}: {sole} sole, {shared} shared", rate=rate, sole=sole, shared=tally.shared))
    else:
        told.append(say("Win rate {rate}", rate=rate))
    if tally.graded:
        told.append(say("Best move {accuracy} of the time", accuracy=say.percent(tally.sound / tally.graded)))
    told.append(say("Streak {streak} · longest {longest}", streak=tally.streak, longest=tally.best_streak))
    if here and here != tally:
        told.append(say("This server: {tally}", tally=text.tally(here.wins, here.losses, say)))
    # In tenths, so that the figures add up as they are printed. The first is where the chart's line ends.
    lead, cost = round((tally.share - tally.expected) * 10 / WIN), round(tally.cost * 10 / WIN)
    told.append(say("{wins} wins against best play", wins=say.number(lead / 10, "+.1f")))
    luck, mistakes = say.number((lead + cost) / 10, "+.1f"), say.number(-cost / 10, ".1f")
    return [*told, say("-# Luck gave {luck}, and mistakes {mistakes}.", luck=luck, mistakes=mistakes)]
