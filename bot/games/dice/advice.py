"""Ways to play dice. Each adviser says whether a seat should roll."""

from collections.abc import Callable, Sequence

from bot.games import chance
from bot.games.dice import odds, rules
from bot.games.dice.rules import Action, Dice
from bot.games.moves import By
from bot.games.view import Player

Adviser = Callable[[Dice, int], bool]


def cautious(game: Dice, seat: int) -> bool:
    return game.gap(seat) >= 4


def chaser(game: Dice, seat: int) -> bool:
    return cautious(game, seat) or seat not in game.leaders


def auto(game: Dice, seat: int) -> bool:
    """Outside a match. In one, Auto plays as `perfect` does, and so as hints advise."""
    return game.cannot_bust(seat) or seat not in game.leaders


def for_points(game: Dice, seat: int) -> bool:
    """Standing skips only a round, so there is no need to guess how far the others will get."""
    points = odds.points(game, seat)
    return game.cannot_bust(seat) or points[Action.ROLL] > points[Action.STAND] + 1e-9


def perfect(game: Dice, seat: int) -> bool:
    if len(game.seats) == 1:
        return cautious(game, seat)
    if game.untouched:  # A void game is worth nothing.
        return True
    if game.for_points:
        return for_points(game, seat)
    if shares := odds.chances(game, seat):
        # Where it is all the same, standing gives a weaker player room to go wrong.
        margin = shares[Action.ROLL] - shares[Action.STAND]
        return margin > 1e-12 or (margin > -1e-12 and not game.seats[seat].dice)
    return chaser(game, seat)  # At a fuller table, waiting out rounds or breaking ties does no better.


ADVISERS: dict[str, Adviser] = {"chaser": chaser, "cautious": cautious, "perfect": perfect}


def move(adviser: Adviser, game: Dice, seat: int) -> Action:
    return Action.ROLL if adviser(game, seat) else Action.STAND


def unasked_move(game: Dice, seat: int, player: Player) -> tuple[Action, By] | None:
    """A computer's, Auto's, or one that quick pace makes."""
    if game.dealing:
        return move(Dice.cannot_bust, game, seat), By.AUTO
    if game.quick and game.is_last_in(seat):
        return Action.STAND, By.AUTO
    if player.computer:
        return move(ADVISERS[player.computer], game, seat), By.COMPUTER
    if player.auto:
        return move(auto if player.match_seat is None else perfect, game, seat), By.AUTO
    if game.seats[seat].stood and game.is_last_in(seat):  # They have won, and have said that they want no more.
        return Action.STAND, By.AUTO
    return None


def stand_ends_game(game: Dice, players: Sequence[Player]) -> bool:
    """Whether the game ends if every person who has yet to choose in this round stands."""
    if not any(players[seat].computer or players[seat].auto for seat in game.yet_to_move):
        return not game.rolled_this_round
    while not game.over and not game.rolled_this_round:
        seat = game.to_move[0]
        action, _ = unasked_move(game, seat, players[seat]) or (Action.STAND, By.PLAYER)
        if action is Action.ROLL:
            return False
        game = rules.play(game, seat, Action.STAND, chance.listed([]))
    return game.over
