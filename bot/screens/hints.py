"""Advice in a line or two. Plain text, so the terminal prints the same."""

from bot.games import advice, blackjack_odds, dice_odds
from bot.games.dice import Dice
from bot.games.record import Game
from bot.screens.text import percent


def hint(game: Game, seat: int) -> str:
    if isinstance(game, Dice):
        return dice(game, seat)
    return blackjack(game.total, game.dealer[0], game.dealer_stands)


def blackjack(total: int, shown: int, dealer_stands: int) -> str:
    return compare(blackjack_odds.chances(total, shown, dealer_stands))


def dice(game: Dice, seat: int) -> str:
    gap = game.gap(seat)
    if len(game.seats) == 1:
        outcomes = ", ".join(f"{outcome} {percent(chance)}" for outcome, chance in dice_odds.next_roll(gap).items())
        return f"Next roll: {outcomes}. Simple advice: {advice.move(advice.cautious, game, seat)}."
    risk = f"A roll busts {percent(dice_odds.bust(gap))} of the time."
    simple = advice.move(advice.chaser, game, seat)
    if shares := dice_odds.chances(game, seat):
        best = max(shares, key=shares.__getitem__)
        caveat = f", but here {best} is better" if shares[best] - shares[simple] > 1e-9 else ""
        odds = f"{compare(shares)} (share of the win, assuming seat order and best play)."
        return f"{odds} {risk} Simple advice: {simple}{caveat}."
    return f"{risk} Advice: {simple}. That is a rule of thumb: exact odds start when three players are left."


def compare(chances: dict[str, float]) -> str:
    """The better move comes first, with decimals if whole numbers would hide which it is."""
    (best, high), (other, low) = sorted(chances.items(), key=lambda item: -item[1])
    shown = [percent(high), percent(low)]
    if shown[0] == shown[1] and high - low > 1e-9:
        shown = [f"{high:.2%}", f"{low:.2%}"]
    return f"{best.title()} wins {shown[0]}, {other} wins {shown[1]}"
