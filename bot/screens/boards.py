"""Any table's board."""

from bot.games import GAMES, buttons
from bot.games.view import AnyView, Phase
from bot.i18n import Translator
from bot.screen import GREY, Button, Row, Screen, SmallPrint, Text
from bot.screens import lobbies, matches


def board(view: AnyView, say: Translator, typing: bool) -> Screen:
    """`typing` says whether the bot can read what is typed in servers."""
    if view.phase is Phase.LOBBY:
        return lobbies.lobby(view, say, typing)
    if view.shelved and view.open:
        way_back = GAMES[view.kind].way_back(view.rules)
        return Screen([Text(say("Put aside, with your try kept. `{command}` brings it back.", command=way_back))], GREY)
    if view.phase in lobbies.CLOSED:
        return lobbies.closed(view, say)
    match = view.match
    if match and view.phase is not Phase.PLAYING:
        return matches.between(view, match, say) if view.open else matches.podium(view, match, say)
    games_own = GAMES[view.kind].board(view, say, typing)
    return matches.in_play(games_own, view, match, say) if match else games_own


def copy(view: AnyView, user_id: int, url: str, say: Translator) -> Screen:
    """A channel's board as it is now, for one person. It is never redrawn, so it has no moves on it."""
    screen = board(view, say, typing=False)
    may_join = view.phase is Phase.LOBBY and not view.person(user_id) and len(view.players) < view.most_seats
    join = buttons.on(view, say, buttons.JOIN) if may_join and not (view.match and view.match.challenge) else []
    row = Row([*join, Button(say("Open the game"), url, style="link")])
    return screen._replace(blocks=[*(block for block in screen.blocks if not isinstance(block, Row)), row])


def superseded(say: Translator) -> Screen:
    """What an old board becomes if we no longer have its text."""
    return Screen([SmallPrint(say("⬇️ The game goes on below."))], GREY)
