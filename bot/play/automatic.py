"""The dice moves that wait for nobody: those of computers, of Auto, and of players who are away."""

from bot.games import advice, dice
from bot.games.dice import Dice
from bot.play.table import Table


def next_move(table: Table, game: Dice) -> tuple[int, str, str] | None:
    """The seat, action and maker of the next one."""
    to_move = game.to_move
    for seat in to_move:
        player = table.players[seat]
        if player.computer:
            return seat, advice.move(advice.ADVISERS[player.computer], game, seat), "computer"
        if player.auto:
            return seat, advice.move(advice.auto, game, seat), "auto"
    # Those who are away stand last, which leaves them the whole round to come back in.
    if to_move and all(table.players[seat].away for seat in to_move):
        return to_move[0], "stand", "timeout"
    return None


def stand_ends_game(table: Table) -> bool:
    """Whether the game ends if everyone who has yet to choose in this round stands."""
    game = table.dice
    while not game.over and not game.rolled_this_round:
        seat, action, _ = next_move(table, game) or (game.to_move[0], "stand", "")
        if action == "roll":
            return False
        game, _ = dice.play(game, seat, action, lambda *_: 0)  # A stand draws nothing.
    return game.over
