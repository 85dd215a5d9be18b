"""Any table's board."""

from bot.days import screens as day_screens
from bot.days.modes import Day, Practice
from bot.games import GAMES, buttons
from bot.games.view import AnyView, Phase
from bot.i18n import Translator
from bot.matches import screens as match_screens
from bot.matches.challenge import Challenge
from bot.matches.match import Match
from bot.screen import GREY, Button, Row, Screen, SmallPrint, Text
from bot.tables import screens as table_screens


def board(view: AnyView, say: Translator, typing: bool) -> Screen:
    """`typing` says whether the bot can read what is typed in servers."""
    game = GAMES[view.kind]
    if isinstance(view.mode, Match):
        return match_screens.board(view, say, typing)
    if view.phase is Phase.LOBBY:
        return table_screens.lobby(view, *game.invitation(view.rules, say), say, typing)
    if view.put_aside and view.open:
        way_back = game.way_back(view.rules)
        return Screen([Text(say("Put aside, with your try kept. `{command}` brings it back.", command=way_back))], GREY)
    if view.phase in table_screens.CLOSED:
        return table_screens.closed(view, why_closed(view, say), say)
    if isinstance(view.mode, Day | Practice) and not view.open:
        return day_screens.result(view, say)
    return game.board(view, say, typing)


def why_closed(view: AnyView, say: Translator) -> str:
    if isinstance(view.mode, Match):
        return match_screens.why_closed(view, say)
    return table_screens.why_closed(view, say)


def copy(view: AnyView, user_id: int, url: str, say: Translator) -> Screen:
    """A channel's board as it is now, for one person. It is never redrawn, so it has no moves on it."""
    screen = board(view, say, typing=False)
    may_join = view.phase is Phase.LOBBY and not view.person(user_id) and len(view.players) < view.most_seats
    join = buttons.on(view, say, buttons.JOIN) if may_join and not isinstance(view.mode, Challenge) else []
    row = Row([*join, Button(say("Open the game"), url, style="link")])
    return screen._replace(blocks=[*(block for block in screen.blocks if not isinstance(block, Row)), row])


def superseded(say: Translator) -> Screen:
    """What an old board becomes if we no longer have its text."""
    return Screen([SmallPrint(say("⬇️ The game goes on below."))], GREY)
