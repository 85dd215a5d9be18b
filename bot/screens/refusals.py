"""A refusal, in words."""

from bot.errors import Reason, Refused
from bot.games import GAMES
from bot.games.view import AnyView
from bot.i18n import Translator
from bot.screen import Screen, plain
from bot.screens.boards import why_closed
from bot.tables.screens import CLOSED


def refusal(refused: Refused, say: Translator, invite: str = "") -> Screen:
    """`invite` is the link that adds the bot to a server."""
    reason, game = refused.reason, refused.snapshot and GAMES[refused.snapshot.view.kind]
    if reason is Reason.GAME_OVER and game and refused.snapshot and refused.snapshot.view.phase in CLOSED:
        another = say("Open another with `{command}`.", command=game.command)
        return plain(f"{why_closed(refused.snapshot.view, say)} {another}")
    commands = say.any_of([f"`{each.command}`" for each in GAMES.values() if each.is_listed])
    return plain(
        say(
            reason.value,
            commands=commands,
            invite=invite,
            seats=refused.snapshot and refused.snapshot.view.most_seats,
            game=game and game.name(say),
            way_back=game and refused.snapshot and game.way_back(refused.snapshot.view.rules),
        )
    )


def way_back(view: AnyView, say: Translator) -> str:
    """To a private game that was put aside."""
    game = GAMES[view.kind]
    return say(Reason.IS_WAITING.value, game=game.name(say), way_back=game.way_back(view.rules))
