"""Answers questions about all the listed games together, so that shared code need name none of them."""

from bot.clicks import Click, TableAction
from bot.games import FEATURED_GAME, GAMES, buttons
from bot.games.game import AnyGame
from bot.games.ranking import AnyRanking
from bot.i18n import Translator
from bot.screen import MOST_IN_A_ROW, Button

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


def synonyms() -> dict[str, str]:
    """Maps each of the games' synonyms to the typed word that it stands for."""
    return {synonym: word for game in GAMES.values() for synonym, word in game.synonyms.items()}


def is_on_a_board(click: Click) -> bool:
    """Says whether a click is a game's move or a `TableAction`, so that its subject is a table's id."""
    return click.action in _TABLE_ACTIONS or any(click.action in game.words for game in GAMES.values())


def rankings() -> dict[str, AnyRanking]:
    """Returns the ranking of each game that has a leaderboard, by the game's kind."""
    return {kind: ranking for kind, game in GAMES.items() if (ranking := game.ranking)}


def play_buttons(say: Translator, *games: AnyGame) -> list[Button]:
    """Returns the button that opens each of these games, if it has one. There are no more than fit in a row."""
    return [buttons.to_open(game.play_button, say) for game in games if game.play_button][:MOST_IN_A_ROW]


def featured_button(say: Translator) -> list[Button]:
    """Returns a list with the button that opens the featured game."""
    return play_buttons(say, FEATURED_GAME)


def this_or_featured(say: Translator, game: AnyGame) -> list[Button]:
    """Returns a list with the button that opens this game or, if it has none, the featured game."""
    return play_buttons(say, game) or featured_button(say)
