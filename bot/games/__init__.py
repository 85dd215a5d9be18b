"""The games. Each is a package with its rules, odds, screens and words, and knows nothing of the others."""

from bot.games import blackjack, daily, dice, piles
from bot.games.game import AnyGame

GAMES: dict[str, AnyGame] = {
    game.kind: game
    for game in (
        dice.COMPETITION,
        dice.SOLO,
        blackjack.BLACKJACK,
        piles.PILES,
        piles.PILES_PRACTICE,
        daily.DAILY,
        daily.PRACTICE,
    )
}
