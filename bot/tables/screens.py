"""Draws the boards that look alike in every game: a lobby, a table that is put aside, and one that closed early."""

from msgspec.structs import replace

from bot import text
from bot.errors import Reason
from bot.games import GAMES, buttons, listed
from bot.games.view import AnyView, Phase, Player, departure
from bot.i18n import Translator, later
from bot.screen import GREY, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines

MOST_LISTED = 5  # A lobby with more players lists them in a paragraph, and not one to a line.
CLOSED = {
    Phase.CANCELLED: later("This game was cancelled, and counts for no one."),
    Phase.IDLE: later("Nobody started this game in 10 minutes, so the lobby closed."),
    Phase.DESERTED: later("Everyone left, so the lobby closed."),
    Phase.DECLINED: later("The challenge was declined."),
    Phase.GAVE_WAY: later("This made way for another game, and counts for no one."),
    Phase.RELEASED: later("This game counts for no one: Discord would no longer let me show it here."),
}


def lobby(view: AnyView, heading: str, invitation: str, say: Translator, typing: bool) -> Screen:
    """Returns a lobby's board: who is seated, how it starts, and its buttons. The likeliest next tap is coloured."""
    game = GAMES[view.kind]
    is_ready = len(view.players) >= game.seats[0] and not _invited(view) and not view.starts_at
    join = replace(buttons.JOIN, style="secondary" if is_ready else "success")
    start = replace(buttons.START, emoji=game.emoji, style="primary" if is_ready else "secondary")
    return Screen(
        [
            Heading(heading, large=True),
            Text(invitation),
            Divider(),
            lines(*_seated(view, say), _who_starts(view, say)),
            _small_print(view, say, typing),
            Row(buttons.on(view, say, join, *([] if view.is_game_night else [start]), buttons.LEAVE)),
            Row(buttons.on(view, say, *([] if view.is_game_night else _for_computers(view)))),
            Row(buttons.on(view, say, buttons.RULES, *([buttons.CANCEL] if view.host else []))),
            Row(listed.featured_button(say) if view.starts_at and len(view.players) == 1 else []),
        ]
    )


def _small_print(view: AnyView, say: Translator, typing: bool) -> SmallPrint:
    """Returns a lobby's small print: when it closes and what can be typed or, if it is timed, that one is enough."""
    if view.starts_at:
        return SmallPrint(say("If you are alone, you play a computer."))
    closes = say("This lobby closes {when}.", when=text.moment(view.deadline))
    return SmallPrint(closes + "\n" + say("Tap, or type `join` or `start`.") if typing else closes)


def _for_computers(view: AnyView) -> list[Button]:
    """Returns the buttons that add and remove computers, as far as the game has any and the lobby has one seated."""
    if any(player.computer for player in view.players):
        return [buttons.ADD_COMPUTER, buttons.REMOVE_COMPUTER]
    return [buttons.ADD_COMPUTER] if GAMES[view.kind].computers else []


def _invited(view: AnyView) -> list[Player]:
    """Returns those who have been offered a seat, and have neither taken it nor been removed."""
    return [player for player in view.unseated if player.invited and not player.removed]


def _seated(view: AnyView, say: Translator) -> list[str]:
    """Returns the lines that list a lobby's players, those still expected, and the last person who was removed."""
    if len(view.players) <= MOST_LISTED:
        seated = [f"{'' if each.computer else '🙂 '}**{text.name(each, say)}**" for each in view.players]
    else:
        names = text.names(view.players, say, room=4 * text.LINE)
        seated = [
            say.plural("**{number} player:** {names}", "**{number} players:** {names}", len(view.players), names=names)
        ]
    if invited := _invited(view):
        seated.append(
            say("From the last game, not here yet: {names}", names=text.names(invited, say, room=2 * text.LINE))
        )
    return seated + [departure(view, player, say) for player in view.unseated if player.removed_by][-1:]


def _who_starts(view: AnyView, say: Translator) -> str:
    """Returns the sentence that says when a lobby starts, who starts it, or that it needs more players."""
    if view.starts_at:
        return say(
            "Starts at {time}, {when}.",
            time=f"<t:{int(view.starts_at)}:t>",
            when=text.moment(view.starts_at),
        )
    if len(view.players) < GAMES[view.kind].seats[0]:
        return say("Waiting for more players. To play now, tap Add computer.")
    if host := view.host:
        return say("{name} taps Start when everyone is in.", name=text.name(host, say))
    return say("Tap Start when everyone is in.")


def closed(view: AnyView, why: str, say: Translator, *, offers_another: bool = True) -> Screen:
    """Returns the board of a table that closed with no result. It says `why`, and offers something else to play."""
    heading = Heading(say("{emoji} No game", emoji=GAMES[view.kind].emoji))
    another = [buttons.NEW_GAME] if offers_another else []
    rows = (
        Row(buttons.on(view, say, buttons.RULES)),
        Row([*buttons.on(view, say, *another), *listed.featured_button(say)]),
    )
    return Screen([heading, Text(why), *rows], GREY)


def put_aside(view: AnyView, say: Translator) -> Screen:
    """Returns the board of a private game that its player has quit for now, with a button to go on."""
    said = Text(say(Reason.PUT_ASIDE.value, game=GAMES[view.kind].name(say)))
    return Screen([said, Row(buttons.on(view, say, buttons.RESUME))], GREY)


def with_hint(board: Screen, view: AnyView, say: Translator) -> Screen:
    """Returns a private game's board with the coach's advice as its last line above the small print and the buttons."""
    hint = Text("💡 " + GAMES[view.kind].coach.hint(view.state, 0, say))
    end = next(number for number, block in enumerate(board.blocks) if isinstance(block, SmallPrint | Row))
    return board._replace(blocks=[*board.blocks[:end], hint, *board.blocks[end:]])


def canceller(view: AnyView) -> Player | None:
    """Returns the person who cancelled a table, or None if nobody did."""
    return next((player for player in (*view.players, *view.unseated) if player.cancelled), None)


def removed_from_the_game(view: AnyView) -> list[Player]:
    """Returns the players who had a seat in the game in hand and have been removed."""
    return [player for player in view.players if player.removed_by]


def why_closed(view: AnyView, say: Translator, otherwise: str | None = None) -> str:
    """Returns why a table closed with no result. `otherwise` is said in place of the usual sentence for its phase."""
    if player := canceller(view):
        return say("{name} cancelled this game, so it counts for no one.", name=text.name(player, say))
    if view.phase is Phase.CANCELLED and (removed := removed_from_the_game(view)):
        names = {"remover": text.name(view.remover_of(removed[0]), say), "name": text.names(removed, say)}
        return say("{remover} removed {name}, so this game counts for no one.", **names)
    if view.phase is Phase.CANCELLED and view.is_game_night:
        return say("An admin has changed game night, or stopped it.")
    removed = [each for each in (*view.players, *view.unseated) if each.removed_by]
    if view.phase is Phase.DESERTED and removed:
        return departure(view, removed[-1], say)
    if view.phase is Phase.IDLE and view.starts_at:
        if any(not player.computer for player in view.players):
            return say("I was away when it was due to start.")
        return say("Nobody joined in time.")
    if view.phase is Phase.DECLINED:
        return say("{name} declined the challenge.", name=text.name(view.unseated[0], say))
    return otherwise or say(CLOSED[view.phase])
