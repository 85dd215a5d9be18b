"""Lists the games. Each is a package with its rules, odds, screens and words, and knows nothing of the others."""

from bot.games import blackjack, daily, dice, piles
from bot.games.game import AnyGame
from bot.games.piles.together import PILES_TOGETHER

GAMES: dict[str, AnyGame] = {
    game.kind: game
    for game in (
        dice.COMPETITION,
        dice.SOLO,
        blackjack.BLACKJACK,
        piles.PILES,
        piles.PILES_PRACTICE,
        PILES_TOGETHER,
        daily.DAILY,
        daily.PRACTICE,
    )
}

FEATURED_GAME: AnyGame = piles.PILES  # A screen offers this game where the person would have nothing else to do.
CROWN_GAME: AnyGame = piles.PILES  # Whoever led this game's leaderboard last week is a server's champion.
# The games that a challenge or a game night can be of, by the value of its command's `game` option.
MATCH_GAMES: dict[str, AnyGame] = {"dice": dice.COMPETITION, "piles": PILES_TOGETHER}
NEW_NIGHTS_GAME = "piles"
