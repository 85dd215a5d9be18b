"""The board before a game begins, and that of a table that closed early. They look alike in every game."""

from msgspec.structs import replace

from bot.core import buttons, text
from bot.core.language import Translator, later
from bot.core.match import Match
from bot.core.screen import GREY, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines
from bot.core.view import AnyView, Phase
from bot.games import GAMES
from bot.screens import matches

MOST_LISTED = 5  # A larger lobby is a paragraph of names.
CLOSED = {
    Phase.CANCELLED: later("This game was cancelled, and counts for no one."),
    Phase.IDLE: later("Nobody started this game in 10 minutes, so the lobby closed."),
    Phase.DESERTED: later("Everyone left, so the lobby closed."),
    Phase.DECLINED: later("The challenge was declined."),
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
    how = [say("Tap, or type `join` or `start`.")] if typing else []
    start = replace(buttons.START, emoji=game.emoji)
    return Screen(
        [
            Heading(heading, large=True),
            Text(invitation),
            Divider(),
            lines(*_seated(view, say)),
            Divider(),
            SmallPrint("\n".join([*_who_starts(view, say), _clock(view, say), *how, text.proof(view)])),
            Row(buttons.on(view, say, buttons.JOIN, start, buttons.LEAVE)),
            Row(buttons.on(view, say, *_for_computers(view))),
            Row(buttons.on(view, say, *([buttons.CANCEL] if view.host else []), buttons.PROOF)),
        ]
    )


def _invitation(view: AnyView, say: Translator) -> tuple[str, str]:
    game = GAMES[view.kind]
    return game.announcer.invitation(view.rules, say) or (game.name(say), say("Who wants to play?"))


def _clock(view: AnyView, say: Translator) -> str:
    allowed, when = text.duration(view.seconds, say), text.moment(view.deadline)
    return say("Waits {allowed} · closes {when}", allowed=allowed, when=when)


def _for_computers(view: AnyView) -> list[Button]:
    if any(player.computer for player in view.players):
        return [buttons.ADD_COMPUTER, buttons.REMOVE_COMPUTER]
    return [buttons.ADD_COMPUTER] if GAMES[view.kind].computers else []


def _seated(view: AnyView, say: Translator) -> list[str]:
    if len(view.players) <= MOST_LISTED:
        seated = [f"{'🤖' if each.computer else '🙂'} **{text.name(each, say, room=200)}**" for each in view.players]
    else:
        seated = [text.names(view.players, say, room=6 * text.LINE)]
    if invited := [player for player in view.aside if player.invited and not player.removed]:
        seated.append(say("⏳ Tap Join to play on: {names}", names=text.names(invited, say, room=2 * text.LINE)))
    return seated


def _who_starts(view: AnyView, say: Translator) -> list[str]:
    game = GAMES[view.kind]
    seats = say.plural(
        "{taken} of {number} seat", "{taken} of {number} seats", view.most_seats, taken=len(view.players)
    )
    if host := view.host:
        hosts = say("{name} hosts", name=text.name(host, say))
        return [f"{seats} · {hosts}", say("Others may start {when}", when=text.moment(view.host_until))]
    if len(view.players) in game.seats:
        return [seats + " · " + say("any player can start")]
    return [seats + " · " + say("or add a computer") if game.computers else seats]


def _challenge(view: AnyView, match: Match, say: Translator) -> Screen:
    challenger, rival = view.players[0], view.aside[0]
    _, aim = _invitation(view, say)
    who = say(
        "**{challenger}** challenges **{rival}**!", challenger=text.name(challenger, say), rival=text.name(rival, say)
    )
    terms = say.plural(
        "{number} game · {allowed} a round",
        "{number} games · {allowed} a round",
        match.games,
        allowed=text.duration(view.house.round_seconds, say),
    )
    return Screen(
        [
            Heading(say("⚔️ Challenge"), large=True),
            lines(who, terms, *matches.head_to_head(challenger, rival, say)),
            Divider(),
            Text(aim),
            SmallPrint("\n".join([_clock(view, say), text.proof(view)])),
            Row(buttons.on(view, say, buttons.ACCEPT, buttons.DECLINE)),
            Row(buttons.on(view, say, buttons.CANCEL, buttons.PROOF)),
        ]
    )


def closed(view: AnyView, say: Translator) -> Screen:
    heading = Heading(say("{emoji} No game", emoji=GAMES[view.kind].emoji))
    choices = [buttons.AGAIN, buttons.PROOF] if view.state else [buttons.AGAIN]
    if view.match and view.match.played:
        heading = Heading(say("🏁 No champion"))
        choices.insert(1, buttons.REVIEW)
    elif view.match and view.match.challenge and not view.state:
        choices = []  # It could only be refused, since the same person cannot be asked again at once.
    return Screen([heading, Text(why_closed(view, say)), Row(buttons.on(view, say, *choices))], GREY)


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
        return text.departure(view, removed[-1], say)
    if view.phase is Phase.DECLINED:
        return say("{name} declined the challenge.", name=text.name(view.aside[0], say))
    if view.match and view.match.challenge and view.phase is Phase.IDLE:
        return say("The challenge got no answer, and has lapsed.")
    if view.match and view.match.challenge and view.phase is Phase.DESERTED:
        return say("The challenge was withdrawn.")
    return say(CLOSED[view.phase])
