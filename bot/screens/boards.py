"""Any table's board and its details."""

from bot.core import buttons
from bot.core.chance import seed_hash
from bot.core.language import Translator
from bot.core.screen import GREY, Block, Button, Heading, Row, Screen, SmallPrint, Text
from bot.core.view import AnyView, Phase
from bot.games import GAMES
from bot.screens import lobbies, matches

MOST_PROOFS = 5


def board(view: AnyView, say: Translator, typing: bool) -> Screen:
    """`typing` says whether the bot can read what is typed in servers."""
    if view.phase is Phase.LOBBY:
        return lobbies.lobby(view, say, typing)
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


def details(view: AnyView, user_id: int, say: Translator) -> Screen:
    """What a board has no room for, for the one person who asked."""
    blocks: list[Block] = []
    if view.state is not None:
        blocks += GAMES[view.kind].announcer.details(view, view.seat_of(user_id), say)
    if view.match:
        blocks += matches.details(view, view.match, user_id, say)
    blocks.append(Heading(say("🔒 Fair play")))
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
