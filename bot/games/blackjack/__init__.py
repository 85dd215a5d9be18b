"""In blackjack, one player tries to beat the dealer without passing 21, with cards from 1 to 11."""

from bot.games.blackjack.game import Blackjack

BLACKJACK = Blackjack()
