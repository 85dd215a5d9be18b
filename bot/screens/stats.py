"""A person's stats."""

from bot.core import text
from bot.core.game import AnyGame
from bot.core.language import Translator
from bot.core.screen import Heading, Screen, Text, lines
from bot.core.tally import WIN, Tally
from bot.games import GAMES
from bot.play.reports import Stats


def stats(name: str, found: Stats, say: Translator) -> Screen:
    played = [game for kind, game in GAMES.items() if kind in found.overall]
    played.sort(key=lambda game: not game.has_winners)
    parts = [_game(game, found.overall[game.kind], found.here.get(game.kind), say) for game in played]
    if not parts:
        commands = say.any_of([f"`{game.presenter.command}`" for game in GAMES.values() if game.has_winners])
        parts = [Text(say("No games yet: 0 wins, 0 losses. Start with {commands}.", commands=commands))]
    return Screen([Heading(f"📊 {text.inert(name)}"), *parts])


def _game(game: AnyGame, tally: Tally, here: Tally | None, say: Translator) -> Text:
    name = game.presenter.name(say)
    told = _wins(game, tally, here, say) if game.has_winners else [f"**{name}**"]
    if counts := game.presenter.counts(tally, say):
        told.append(counts)
    return lines(*told)


def _wins(game: AnyGame, tally: Tally, here: Tally | None, say: Translator) -> list[str]:
    games = tally.wins + tally.losses
    rate, best = say.percent(tally.wins / games), say.percent(tally.expected / WIN / games)
    told = [say("**{game}: {tally}**", game=game.presenter.name(say), tally=text.tally(tally.wins, tally.losses, say))]
    if game.multiplayer:
        sole, share = tally.wins - tally.shared, say.percent(tally.share / WIN / games)
        told.append(say("Win rate {rate}: {sole} sole, {shared} shared", rate=rate, sole=sole, shared=tally.shared))
        told.append(say("Share of wins {share} · best play {best}", share=share, best=best))
    else:
        told.append(say("Win rate {rate} · best play {best}", rate=rate, best=best))
    luck = say("Luck {wins} wins", wins=say.number(tally.luck / WIN, "+.1f"))
    if tally.graded:
        luck = say("Accuracy {accuracy}", accuracy=say.percent(tally.sound / tally.graded)) + " · " + luck
    told += [luck, say("Streak {streak} · longest {longest}", streak=tally.streak, longest=tally.best_streak)]
    if here:
        told.append(say("This server: {tally}", tally=text.tally(here.wins, here.losses, say)))
    return told
