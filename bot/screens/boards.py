"""Any table's board, its details and its notices. Lobbies and closed tables look alike in every game."""

from bot.core import buttons, text
from bot.core.chance import seed_hash
from bot.core.language import ENGLISH, Translator, later
from bot.core.screen import GREY, Block, Divider, Heading, Row, Screen, SmallPrint, Text, lines, plain
from bot.core.view import AnyView, Phase
from bot.games import GAMES

MOST_LISTED = 5  # A larger lobby is a paragraph of names.
MOST_PROOFS = 5
CLOSED = {
    Phase.CANCELLED: later("This game was cancelled, and counts for no one."),
    Phase.IDLE: later("Nobody started this game in 10 minutes, so the lobby closed."),
    Phase.DESERTED: later("Everyone left, so the lobby closed."),
    Phase.RELEASED: later("This game counts for no one: Discord would no longer let me show it here."),
}


def board(view: AnyView, say: Translator, typing: bool) -> Screen:
    """`typing` says whether the bot can read what is typed in servers."""
    if view.phase is Phase.LOBBY:
        return _lobby(view, say, typing)
    if view.phase in CLOSED:
        return _closed(view, say)
    return GAMES[view.kind].presenter.board(view, say, typing)


def _lobby(view: AnyView, say: Translator, typing: bool) -> Screen:
    game = GAMES[view.kind]
    heading, invitation = game.presenter.invitation(view.rules, say)
    if len(view.players) <= MOST_LISTED:
        seated = [f"{'🤖' if each.computer else '🙂'} **{text.name(each, say, room=200)}**" for each in view.players]
    else:
        seated = [text.names(view.players, say, room=7 * text.LINE)]
    seats = say.plural("{taken} of {number} seat", "{taken} of {number} seats", game.seats[-1], taken=len(view.players))
    if len(view.players) in game.seats:
        seats += " · " + say("any player can start")
    elif game.computers:
        seats += " · " + say("or add a computer")
    clock = say(
        "Waits {allowed} · closes {when}", allowed=text.duration(view.seconds or 0, say), when=text.countdown(view)
    )
    how = [say("Tap, or type `join` or `start`.")] if typing else []
    start = buttons.START._replace(emoji=game.presenter.emoji)
    return Screen(
        [
            Heading(heading, large=True),
            Text(invitation),
            Divider(),
            lines(*seated),
            Divider(),
            SmallPrint("\n".join([seats, clock, *how, text.proof(view)])),
            Row(buttons.on(view, say, buttons.JOIN, start, buttons.LEAVE)),
            Row(buttons.on(view, say, *([buttons.ADD_COMPUTER] if game.computers else []), buttons.PROOF)),
        ]
    )


def _closed(view: AnyView, say: Translator) -> Screen:
    heading = Heading(say("{emoji} No game", emoji=GAMES[view.kind].presenter.emoji))
    proof = [] if view.state is None else [buttons.PROOF]
    return Screen([heading, Text(say(CLOSED[view.phase])), Row(buttons.on(view, say, buttons.AGAIN, *proof))], GREY)


def details(view: AnyView, seat: int | None, say: Translator) -> Screen:
    """What a board has no room for, for the one person who asked."""
    own = [] if view.state is None else GAMES[view.kind].presenter.details(view, seat, say)
    blocks: list[Block] = [*own, Heading(say("🔒 Fair play"))]
    if view.seed:
        blocks.append(Text(say("Every draw came from this seed, whose hash was on the board from the start.")))
        blocks.append(SmallPrint(_proof(view.seed, say)))
    else:
        blocks.append(
            Text(say("Every draw is already fixed by a secret seed. This is its hash; the seed follows at the end."))
        )
        blocks.append(SmallPrint(say("Hash `{hash}`", hash=view.seed_hash)))
    for past in [past for past in view.just_finished if past.seed != view.seed][-MOST_PROOFS:]:
        blocks.append(
            SmallPrint(say("**Game {number}, finished**", number=past.number) + "\n" + _proof(past.seed, say))
        )
    return Screen([*blocks, SmallPrint(say("`/review` checks the draws of finished games."))], GREY)


def _proof(seed: str, say: Translator) -> str:
    return say("Hash `{hash}`", hash=seed_hash(seed)) + "\n" + say("Seed `{seed}`", seed=seed)


def superseded(say: Translator) -> Screen:
    """What an old board becomes if we no longer have its text."""
    return Screen([SmallPrint(say("⬇️ The game goes on below."))], GREY)


def turn_to_ping(view: AnyView) -> int | None:
    """A number that tells this turn from others, if someone is to be pinged for it."""
    if not view.awaited or sum(not player.computer for player in view.players) < 2:
        return None
    return view.step * 100 + view.awaited[0] if GAMES[view.kind].presenter.turn_notice(view, ENGLISH) else None


def turn_notice(view: AnyView, say: Translator) -> Screen:
    notice = GAMES[view.kind].presenter.turn_notice(view, say)
    return plain(notice or "")._replace(ping=view.players[view.awaited[0]].user_id)


def resumed_notice(view: AnyView, say: Translator) -> Screen:
    if view.state is None:
        state = say("The lobby is waiting for a start.")
    else:
        names = text.names([view.players[seat] for seat in view.awaited], say, room=10 * text.LINE)
        state = say("Round {round} is waiting for {names}.", round=GAMES[view.kind].round(view.state), names=names)
    back = say("I was away, and the game has resumed with a fresh clock.")
    return plain(" ".join([back, state, say("If I missed your move, repeat it.")]))
