"""The board before a game begins, and that of a table that closed early. They look alike in every game."""

from msgspec.structs import replace

from bot import text
from bot.core.match import Match
from bot.games import GAMES, buttons
from bot.games.view import AnyView, Phase, Player, departure
from bot.i18n import Translator, later
from bot.screen import GREY, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines
from bot.screens import matches

MOST_LISTED = 5  # A larger lobby is a paragraph of names.
CLOSED = {
    Phase.CANCELLED: later("This game was cancelled, and counts for no one."),
    Phase.IDLE: later("Nobody started this game in 10 minutes, so the lobby closed."),
    Phase.DESERTED: later("Everyone left, so the lobby closed."),
    Phase.DECLINED: later("The challenge was declined."),
    Phase.GAVE_WAY: later("This made way for another game, and counts for no one."),
    Phase.RELEASED: later("This game counts for no one: Discord would no longer let me show it here."),
}


def lobby(view: AnyView, say: Translator, typing: bool) -> Screen:
    if view.match and view.match.challenge:
        return _challenge(view, view.match, say)
    game = GAMES[view.kind]
    heading, invitation = _invitation(view, say)
    if view.match:
        heading = say.plural("🏆 Match of {number} game", "🏆 Match of {number} games", view.match.games)
        invitation += "\n" + say("A point for each rival you beat.")
    how = [say("Tap, or type `join` or `start`.")] if typing and not view.starts_at else []
    is_ready = len(view.players) >= game.seats[0] and not _invited(view) and not view.starts_at
    join = replace(buttons.JOIN, style="secondary" if is_ready else "success")
    start = replace(buttons.START, emoji=game.emoji, style="primary" if is_ready else "secondary")
    return Screen(
        [
            Heading(heading, large=True),
            Text(invitation),
            Divider(),
            lines(*_seated(view, say), _who_starts(view, say)),
            SmallPrint("\n".join([_clock(view, say), *how])),
            Row(buttons.on(view, say, join, *([] if view.is_game_night else [start]), buttons.LEAVE)),
            Row(buttons.on(view, say, *([] if view.is_game_night else _for_computers(view)))),
            Row(buttons.on(view, say, buttons.RULES, *([buttons.CANCEL] if view.host else []))),
        ]
    )


def _invitation(view: AnyView, say: Translator) -> tuple[str, str]:
    game = GAMES[view.kind]
    return game.announcer.invitation(view.rules, say) or (game.name(say), say("Who wants to play?"))


def _clock(view: AnyView, say: Translator) -> str:
    allowed, when = text.duration(view.house.round_seconds, say), text.moment(view.deadline)
    if view.starts_at:
        return say("{allowed} a move · needs at least 2 players", allowed=allowed)
    return say("{allowed} a move · closes {when}", allowed=allowed, when=when)


def _for_computers(view: AnyView) -> list[Button]:
    if any(player.computer for player in view.players):
        return [buttons.ADD_COMPUTER, buttons.REMOVE_COMPUTER]
    return [buttons.ADD_COMPUTER] if GAMES[view.kind].computers else []


def _invited(view: AnyView) -> list[Player]:
    return [player for player in view.aside if player.invited and not player.removed]


def _seated(view: AnyView, say: Translator) -> list[str]:
    if len(view.players) <= MOST_LISTED:
        seated = [f"{'' if each.computer else '🙂 '}**{text.name(each, say, room=200)}**" for each in view.players]
    else:
        names = text.names(view.players, say, room=6 * text.LINE)
        seated = [
            say.plural("**{number} player:** {names}", "**{number} players:** {names}", len(view.players), names=names)
        ]
    if invited := _invited(view):
        seated.append(say("Invited back: {names}", names=text.names(invited, say, room=2 * text.LINE)))
    return seated + [departure(view, player, say) for player in view.aside if player.removed_by][-1:]


def _who_starts(view: AnyView, say: Translator) -> str:
    if view.starts_at:
        return say(
            "Starts at {time}, {when}.",
            time=f"<t:{int(view.starts_at)}:t>",
            when=text.moment(view.starts_at),
        )
    if len(view.players) < GAMES[view.kind].seats[0]:
        return say("Waiting for more players.")
    if host := view.host:
        return say("{name} starts when everyone is in.", name=text.name(host, say, room=70))
    return say("Tap Start when everyone is in.")


def _challenge(view: AnyView, match: Match, say: Translator) -> Screen:
    challenger, rival = view.players[0], view.aside[0]
    _, aim = _invitation(view, say)
    who = say(
        "**{challenger}** challenges **{rival}**!", challenger=text.name(challenger, say), rival=text.name(rival, say)
    )
    terms = say.plural(
        "{number} game, with **{allowed}** for each move",
        "{number} games, with **{allowed}** for each move",
        match.games,
        allowed=text.duration(view.house.round_seconds, say),
    )
    return Screen(
        [
            Heading(say("⚔️ Challenge"), large=True),
            lines(who, terms, *matches.head_to_head(challenger, rival, say)),
            Divider(),
            Text(aim),
            SmallPrint(say("With no answer, it closes {when}.", when=text.moment(view.deadline))),
            Row(buttons.on(view, say, buttons.ACCEPT, buttons.DECLINE)),
            Row(buttons.on(view, say, buttons.RULES, buttons.CANCEL)),
        ]
    )


def closed(view: AnyView, say: Translator) -> Screen:
    heading = Heading(say("{emoji} No game", emoji=GAMES[view.kind].emoji))
    first, last = [buttons.RULES], [buttons.AGAIN]
    if view.match and view.match.played:
        heading, first = Heading(say("🏁 No winner")), [buttons.REVIEW, *first]
    elif view.match and view.match.challenge and not view.state:
        first, last = [], []  # Play again could only be refused, since the same person cannot be asked again at once.
    rows = Row(buttons.on(view, say, *first)), Row(buttons.on(view, say, *last))
    return Screen([heading, Text(why_closed(view, say)), *rows], GREY)


def why_closed(view: AnyView, say: Translator) -> str:
    canceller = next((player for player in (*view.players, *view.aside) if player.cancelled), None)
    if view.match and view.match.played:
        stopped = (
            say("{name} cancelled the match.", name=text.name(canceller, say))
            if canceller
            else say("The match was stopped.")
        )
        return stopped + " " + say("Its finished games still count.")
    if canceller:
        return say("{name} cancelled this game, so it counts for no one.", name=text.name(canceller, say))
    if view.phase is Phase.DESERTED and (removed := [each for each in (*view.players, *view.aside) if each.removed_by]):
        return departure(view, removed[-1], say)
    if view.phase is Phase.IDLE and view.starts_at:
        came = sum(not player.computer for player in view.players)
        return say("I was away when it was due to start.") if came > 1 else say("Too few came this time.")
    if view.phase is Phase.DECLINED:
        return say("{name} declined the challenge.", name=text.name(view.aside[0], say))
    if view.match and view.match.challenge and view.phase is Phase.IDLE:
        return say("The challenge got no answer in time.")
    if view.match and view.match.challenge and view.phase is Phase.DESERTED:
        return say("The challenge was withdrawn.")
    return say(CLOSED[view.phase])
