"""Any table's board, what it has no room for, and a refusal in words."""

from enum import Enum

from bot import text
from bot.days import puzzle_screens, week_screens
from bot.days.puzzle import Day, Practice
from bot.days.week import NoRunLeft, PracticeRun, WeekRun
from bot.errors import Reason, Refused
from bot.games import GAMES, buttons
from bot.games.chance import seed_hash
from bot.games.view import AnyView, Phase
from bot.i18n import Translator
from bot.matches import screens as match_screens
from bot.matches.challenge import Challenge
from bot.matches.match import Match
from bot.screen import GREY, Block, Button, Divider, Heading, Note, Row, Screen, SmallPrint, Text, lines, plain
from bot.tables import screens as table_screens
from bot.tables.screens import CLOSED

MOST_FINISHED = 5
# The games that a refusal offers, where the person would otherwise have nothing to do.
WAYS_ON: dict[Enum, tuple[str, ...]] = {
    **dict.fromkeys((Reason.NO_GAME, Reason.GONE, Reason.NOTHING_TO_REVIEW), ("piles", "blackjack", "daily")),
    **dict.fromkeys((Reason.NOT_SEATED, Reason.TOO_LATE, Reason.TABLE_FULL, Reason.NOT_OVER_YET), ("piles",)),
    **dict.fromkeys((Reason.DAY_OVER, Reason.NOT_YET_PAST), ("daily",)),
    Reason.NO_COMPETITION: ("dice", "piles"),
    Reason.NOTHING_TO_SHARE: ("piles", "daily"),
}


def board(view: AnyView, say: Translator, typing: bool) -> Screen:
    """`typing` says whether the bot can read what is typed in servers."""
    game = GAMES[view.kind]
    if isinstance(view.mode, Match):
        return match_screens.board(view, say, typing)
    if view.phase is Phase.LOBBY:
        return table_screens.lobby(view, *game.invitation(view.rules, say), say, typing)
    if view.put_aside and view.open:
        waits = Text(say("{game} is put aside, and waits just as you left it.", game=game.name(say)))
        return Screen([waits, Row(buttons.on(view, say, buttons.RESUME))], GREY)
    if view.phase in table_screens.CLOSED:
        return table_screens.closed(view, why_closed(view, say), say)
    if isinstance(view.mode, Day | Practice) and not view.open:
        return puzzle_screens.result(view, say)
    if isinstance(view.mode, WeekRun | PracticeRun):
        return week_screens.board(view, say)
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


def refusal(refused: Refused, say: Translator, invite: str = "", *, in_a_server: bool = True) -> Screen:
    """`invite` is the link that adds the bot to a server."""
    if isinstance(refused, NoRunLeft):
        return week_screens.no_run_left(refused.progress, say, in_a_server=in_a_server)
    reason, game = refused.reason, refused.snapshot and GAMES[refused.snapshot.view.kind]
    if reason is Reason.GAME_OVER and game and refused.snapshot and refused.snapshot.view.phase in CLOSED:
        return Screen(
            [
                Note(why_closed(refused.snapshot.view, say)),
                Row(buttons.to_play(say, game.kind) or buttons.to_play(say, "piles")),
            ]
        )
    sentence = say(
        reason.value,
        invite=invite,
        seats=refused.snapshot and refused.snapshot.view.most_seats,
        game=game and game.name(say),
        way_back=game and refused.snapshot and game.way_back(refused.snapshot.view.rules),
    )
    offered = buttons.to_play(say, *(kind for kind in WAYS_ON.get(reason, ()) if in_a_server or kind != "dice"))
    if reason is Reason.IS_WAITING:
        offered = buttons.on(refused.snapshot.view, say, buttons.RESUME)
    return Screen([Note(sentence), Row(offered)]) if offered else plain(sentence)


def way_back(view: AnyView, say: Translator) -> str:
    """To a private game that was put aside."""
    game = GAMES[view.kind]
    return say(Reason.IS_WAITING.value, game=game.name(say), way_back=game.way_back(view.rules))


def rules_panel(view: AnyView, say: Translator) -> Screen:
    game = GAMES[view.kind]
    blocks: list[Block] = [Heading(game.name(say)), Text(game.guide(view.rules, say))]
    if isinstance(view.mode, Match):
        blocks.append(Text(say(match_screens.RULES)))
    if notes := game.notes(view, say):
        blocks += [Divider(), lines(*notes)]
    return Screen([*blocks, Divider(), SmallPrint(_codes(view, say))] if game.has_luck else blocks, GREY)


def _codes(view: AnyView, say: Translator) -> str:
    told = [
        say(
            "🔒 This game's dice or cards are already fixed. "
            "To check later that nobody changed them, save this code, and compare it under Review > Proof."
        ),
        f"`{view.seed_hash}`",
    ]
    for past in [past for past in view.just_finished if past.seed != view.seed][-MOST_FINISHED:]:
        told.append(f"{GAMES[view.kind].coach.place(past.number, say)}: `{seed_hash(past.seed)}`")
    return "\n".join(told)


def own_place(view: AnyView, user_id: int, say: Translator) -> Screen:
    """Where there is no more to tell, it is the rules."""
    blocks = match_screens.details(view, view.mode.score, user_id, say) if isinstance(view.mode, Match) else []
    if view.state is not None:
        blocks += GAMES[view.kind].details(view, view.seat_of(user_id), say)
    return Screen([*blocks, SmallPrint(_codes(view, say))], GREY) if blocks else rules_panel(view, say)


def channel_held(view: AnyView, is_moderator: bool, say: Translator) -> str:
    """For someone who asked for a game where others have one."""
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


def invalid(typed: str, say: Translator) -> str:
    """For a word in a DM that is no move."""
    echo = text.inert(typed[:200], 40)
    verdict = say("{typed} is invalid.", typed=echo) if echo else say("That is invalid.")
    return verdict + " " + say("Tap a button, or send your move again.")


def farewell_to(view: AnyView, say: Translator) -> str:
    """For someone who has just left a shared table."""
    if view.state is None:
        return say("You left.")
    if view.in_match:
        return say("You left the match. A game that you leave counts as a loss.")
    return GAMES[view.kind].farewell(view, say)
