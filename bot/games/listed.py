"""Answers questions about all the listed games together, so that shared code need name none of them."""

from bot.clicks import Click, TableAction
from bot.games import GAMES

_TABLE_ACTIONS = frozenset(TableAction)


def moves() -> set[str]:
    """Returns every word that is a move in some game."""
    return {word for game in GAMES.values() for word in game.words}


def moves_in_channels() -> set[str]:
    """Returns the words that are moves in a game that a channel can play."""
    return {word for game in GAMES.values() if game.multiplayer for word in game.words}


def moves_in_private() -> set[str]:
    """Returns the words that are moves in a game that one person can play alone."""
    return {word for game in GAMES.values() if 1 in game.seats for word in game.words}


def is_on_a_board(click: Click) -> bool:
    """Says whether a click is a game's move or a `TableAction`, so that its subject is a table's id."""
    return click.action in _TABLE_ACTIONS or any(click.action in game.words for game in GAMES.values())
