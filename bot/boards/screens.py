"""Draws any table's board, the panels for what a board has no room for, and a refusal in words."""

from enum import Enum

from bot import text
from bot.clicks import Click
from bot.errors import Reason, Refused
from bot.games import FEATURED_GAME, GAMES, buttons, listed
from bot.games.chance import seed_hash
from bot.games.daily import DAILY
from bot.games.game import AnyGame
from bot.games.view import AnyView, Phase, Player
from bot.i18n import Translator
from bot.screen import GREY, Block, Button, Divider, Heading, Note, Row, Screen, SmallPrint, Text, lines, plain
from bot.tables.refusals import RefusedAtTable
from bot.tables.screens import CLOSED
from bot.tables.view import TableView

MOST_FINISHED = 5  # Proof shows the codes of at most this many games that have just ended.
BACK, CODE = "back", "code"  # The actions of two buttons that name a table, but are not on its board.


def board(view: TableView, say: Translator, typing: bool) -> Screen:
    """Returns a table's board, which its mode draws. `typing` says whether players can type their moves there."""
    return view.mode.board(view, say, typing)


def copy(view: TableView, user_id: int, url: str, say: Translator) -> Screen:
    """Returns a channel's board as it is now, for one person, with a link to the real one.

    It is never redrawn, so it has no moves on it. It has Join if the person could take a seat.
    """
    screen = board(view, say, typing=False)
    is_a_lobby_with_room = (
        view.phase is Phase.LOBBY and len(view.players) < view.most_seats and not view.mode.is_challenge
    )
    could_join = (is_a_lobby_with_room or view.takes_latecomers) and not view.person(user_id)
    join = buttons.on(view, say, buttons.JOIN) if could_join else []
    row = Row([*join, Button(say("Open the game"), url, style="link")])
    return screen._replace(blocks=[*(block for block in screen.blocks if not isinstance(block, Row)), row])


def superseded(say: Translator) -> Screen:
    """Returns the one line that an old board becomes when we no longer have its text."""
    return Screen([SmallPrint(say("⬇️ This board has moved down."))], GREY)


def refusal(refused: Refused, say: Translator, invite: str = "", *, in_a_server: bool = True) -> Screen:
    """Returns the answer to a refusal: why, and buttons for what to do next. `invite` is the link that adds the bot."""
    if own := refused.screen(say, in_a_server=in_a_server):
        return own
    reason = refused.reason
    offered = listed.play_buttons(
        say, *(game for game in _games_to_offer(reason) if in_a_server or not game.multiplayer)
    )
    gaps: dict[str, object] = {"invite": invite}
    if isinstance(refused, RefusedAtTable):
        view = refused.snapshot.view
        game = GAMES[view.kind]
        if reason is Reason.GAME_OVER and view.phase in CLOSED:
            return Screen([Note(view.mode.why_closed(view, say)), Row(listed.this_or_featured(say, game))])
        if reason in (Reason.MOVE_OF_ANOTHER_GAME, Reason.PUT_ASIDE):
            offered = [
                Button(say("Back to {game}", game=say(game.title)), Click(BACK, view.id).id, game.emoji, "primary")
            ]
        if reason is Reason.NOT_SEATED and view.takes_latecomers:
            offered = buttons.on(view, say, buttons.JOIN)
        host = text.name(view.host or Player(""), say)
        gaps |= {"seats": view.most_seats, "game": game.name(say), "host": host}
    sentence = say(reason.value, **gaps)
    return Screen([Note(sentence), Row(offered)]) if offered else plain(sentence)


def _games_to_offer(reason: Enum) -> list[AnyGame]:
    """Returns the games to offer with a refusal that would otherwise leave the person with nothing to do."""
    match reason:
        case Reason.NO_GAME | Reason.GONE | Reason.NOTHING_TO_REVIEW | Reason.UNKNOWN_WORD | Reason.NOT_A_SERVER:
            others = [game for game in GAMES.values() if not game.multiplayer and game is not FEATURED_GAME]
            return [FEATURED_GAME, *others]
        case Reason.NOT_SEATED | Reason.TOO_LATE | Reason.TABLE_FULL | Reason.NOT_OVER_YET:
            return [FEATURED_GAME]
        case Reason.WEEK_OVER | Reason.SHARED_RUN_IS_GONE:
            return [FEATURED_GAME]
        case Reason.NO_COMPETITION:
            return [*(game for game in GAMES.values() if game.multiplayer and game is not FEATURED_GAME), FEATURED_GAME]
        case Reason.NOTHING_TO_SHARE:
            return [game for game in GAMES.values() if game.has_share]
        case Reason.DAY_OVER | Reason.NOT_YET_PAST:
            return [DAILY]
        case _:
            return []


def rules_panel(view: TableView, say: Translator) -> Screen:
    """Returns the answer to Rules: the game's guide, the mode's rules, and Proof if the game has draws."""
    game = GAMES[view.kind]
    blocks: list[Block] = [Heading(game.name(say)), Text(game.guide(view.rules, say)), *view.mode.rules(view, say)]
    if notes := game.notes(view, say):
        blocks += [Divider(), lines(*notes)]
    if game.has_luck:
        blocks.append(Row([Button(say("Proof"), Click(CODE, view.id).id, "🔒")]))
    return Screen(blocks, GREY)


def code_panel(view: AnyView, say: Translator) -> Screen:
    """Returns the hash of the game's seed with advice on saving it, and the hashes of games that have just ended."""
    told = [
        say(
            "🔒 This game's dice or cards are already fixed. "
            "To check later that nobody changed them, save this code, and compare it under Review > Proof."
        ),
        f"`{view.seed_hash}`",
    ]
    for past in [past for past in view.just_finished if past.seed != view.seed][-MOST_FINISHED:]:
        told.append(f"{GAMES[view.kind].coach.game_name(past.number, say)}: `{seed_hash(past.seed)}`")
    return Screen([lines(*told)], GREY)


def own_place(view: TableView, user_id: int, say: Translator) -> Screen:
    """Returns the answer to Standings: where a person stands in the match and the game, or the rules if that is all."""
    blocks = view.mode.details(view, user_id, say)
    game = GAMES[view.kind]
    if view.phase is Phase.PLAYING or (view.state is not None and game.outcome(view.state)):  # It was not cancelled.
        blocks += game.details(view, view.seat_of(user_id), say)
    if not blocks:
        return rules_panel(view, say)
    return Screen(blocks[:-1] if isinstance(blocks[-1], Divider) else blocks, GREY)


def channel_held(view: AnyView, is_moderator: bool, say: Translator) -> str:
    """Returns what to tell someone who asked for a game in a channel where others have one: whose, and until when."""
    names, when = text.names([each for each in view.roster if not each.computer], say), text.moment(view.deadline)
    if view.state is None and view.starts_at:
        held = say("A match starts here {when}.", when=when)
    elif view.state is None:
        held = say(
            "This channel has a lobby open, for {names}. Unless it starts, it closes {when}.", names=names, when=when
        )
    else:
        held = say(
            "This channel has a game going, with {names}. Their time to move ends {when}.", names=names, when=when
        )
    ways = say("For a game of your own, use a thread or another channel.")
    if is_moderator:
        ways += " " + say("As a moderator, you can end it with `/dice cancel`.")
    return f"{held} {ways}"


def invalid(typed: str, view: AnyView, say: Translator) -> str:
    """Returns the answer to an unknown word at a private table: the word, made harmless, and what can be typed."""
    echo = text.inert(typed[:200], 40)
    verdict = say("{typed} is invalid.", typed=echo) if echo else say("That is invalid.")
    if view.put_aside:
        return verdict
    advice = Reason.BETWEEN_TRIES.value if view.phase is Phase.BETWEEN else GAMES[view.kind].what_to_type
    return f"{verdict} {say(advice)}"


def welcome_to(view: AnyView, say: Translator) -> str:
    """Returns what to tell someone who has just joined a shared table, which may be in the middle of a match."""
    return say(Reason.IN_FROM_THE_NEXT_GAME.value) if view.latecomers else say("You're in.")


def farewell_to(view: AnyView, user_id: int, say: Translator) -> str:
    """Returns what to tell someone who has just left a shared table, with what that has cost them."""
    never_had_a_game = view.state is None or all(player.user_id != user_id for player in view.roster)
    if never_had_a_game:
        return say("You left.")
    if view.in_match:
        return say("You left the match.")
    return GAMES[view.kind].farewell(view, say)
