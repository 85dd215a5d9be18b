"""What a board has no room for, shown to the one person who asked: its rules and symbols, or their own place."""

from bot.games import GAMES
from bot.games.chance import seed_hash
from bot.games.view import AnyView
from bot.i18n import Translator, later
from bot.matches import screens
from bot.matches.match import Match
from bot.screen import GREY, Block, Divider, Heading, Screen, SmallPrint, Text, lines
from bot.screens import boards

MOST_FINISHED = 5
SYMBOLS = {
    "👑": later("is in the lead"),
    "⏳": later("has yet to move"),
    "💤": later("missed a move, and isn't waited for"),
    "🚪": later("left, or was removed"),
    "🤖": later("is a computer player"),
}


def panel(view: AnyView, say: Translator) -> Screen:
    game = GAMES[view.kind]
    blocks: list[Block] = [Heading(game.name(say)), Text(game.guide(view.rules, say))]
    if isinstance(view.mode, Match):
        blocks.append(Text(say(screens.RULES)))
    on_the_board = " ".join(each.text for each in boards.board(view, say, False).blocks if isinstance(each, Text))
    key = [f"{sign} {say(meaning)}" for sign, meaning in {**SYMBOLS, **game.symbols}.items() if sign in on_the_board]
    if key := key + game.notes(view, say):
        blocks += [Divider(), lines(*key)]
    return Screen([*blocks, Divider(), SmallPrint(_fingerprints(view, say))] if game.has_luck else blocks, GREY)


def _fingerprints(view: AnyView, say: Translator) -> str:
    told = [
        say(
            "🔒 This is the game's fingerprint. "
            "Save it, and you can check afterwards that its dice or cards weren't changed."
        ),
        f"`{view.seed_hash}`",
    ]
    for past in [past for past in view.just_finished if past.seed != view.seed][-MOST_FINISHED:]:
        told.append(f"{GAMES[view.kind].coach.place(past.number, say)}: `{seed_hash(past.seed)}`")
    return "\n".join(told)


def own_place(view: AnyView, user_id: int, say: Translator) -> Screen:
    """Where there is no more to tell, it is the rules."""
    blocks = screens.details(view, view.mode.score, user_id, say) if isinstance(view.mode, Match) else []
    if view.state is not None:
        blocks += GAMES[view.kind].details(view, view.seat_of(user_id), say)
    return Screen([*blocks, SmallPrint(_fingerprints(view, say))], GREY) if blocks else panel(view, say)
