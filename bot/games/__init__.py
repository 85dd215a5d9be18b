"""Lists the games. Each is a package with its rules, odds, screens and words, and knows nothing of the others."""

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

FEATURED_GAME: AnyGame = piles.PILES  # A screen offers this game where the person would have nothing else to do.
CROWN_GAME: AnyGame = piles.PILES  # Whoever led this game's leaderboard last week is a server's champion.
