"""The games. Each is a package with its rules, odds, screens and words, and knows nothing of the others."""

from bot.core.game import AnyGame
from bot.games import blackjack, daily, dice

GAMES: dict[str, AnyGame] = {
    game.kind: game
    for game in (
        dice.COMPETITION,
        dice.SOLO,
        blackjack.BLACKJACK,
        daily.DAILY,
        daily.PRACTICE,
    )
}
