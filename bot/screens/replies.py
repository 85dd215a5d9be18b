"""One-line answers. The constants are sentences that are yet to be translated."""

from bot import text
from bot.clicks import TableAction, Verdict, VerdictClick
from bot.games import GAMES
from bot.games.view import AnyView, LastMove
from bot.i18n import Translator, later
from bot.screen import Button, File, Note, Row, Screen, plain

DONE = {
    TableAction.JOIN: later("You're in."),
    TableAction.START: later("The game is on."),
    TableAction.CANCEL: later("Cancelled. What was unfinished counts for no one."),
}
ALREADY_OPEN = later("This game is still open, so here it is again. Finish it to start another.")
OPTIONS_UNUSED = later(
    "This game is still open, so I didn't use your options. For a new one, finish it or leave it with `/quit`."
)
LOBBY_IN_THE_WAY = later(
    "This lobby is already open, so I didn't use your options. Join it, or cancel it first with `/dice cancel`."
)
LAST_HAND = later("This is now your last hand. It will wait for you, however long you take.")
YESTERDAYS = later("You were in the middle of yesterday's. Finish this try, and `/daily` gives you today's.")
DMS_CLOSED = later("I can't DM you, so let's play here with the buttons. Only you can see this.")
NO_GAME_IN_DM = later("You have no game going. Type `blackjack` or `daily` to play, or `help` for the rules.")
NOT_DELIVERED = later("Discord wouldn't take my answer, so I can't show it just now.")
NOT_SHOWN = later("Discord wouldn't let me show the board. Your game is safe: try `/board` in a moment.")
NOT_PINGED = later("Discord wouldn't let me ping the other player, so tell them yourself.")
ROLE_MENTIONED = later("That mentions my role, so I can't read it. Pick me from the list instead, or use `/help`.")
POINTER = later("Type `/help` for the rules, or start with `/dice new`, `/blackjack` or `/daily`.")
USE_BUTTONS = later("Only you can see your game here, so play it with its buttons.")
DMS_NOT_OPENED = later("Discord couldn't open our DMs just now. Please try again.")
BOARD_IS_BELOW = later("The board is in the channel.")
AUTO_ON = later("Auto is on: I roll for you while you can't bust or are behind, and otherwise stand.")
AUTO_IN_A_MATCH = later("Auto is on: I make the move that Hint would give you. Tap Auto again to stop.")
NOT_SHARED = later("I post each result once in a channel. Here it is to copy:")
AUTO_OFF = later("Auto is off.")
CANNOT_ATTACH = later("To send your data here I need Attach Files. Use `/mydata export` in a DM with me instead.")
FORGOTTEN = later("Done. I keep only a scrambled form of your id, so that no backup can bring you back.")
STILL_BLOCKED = later("Your id also stays on the list of a server that has blocked you.")
KEPT = later("Cancelled. I deleted nothing.")
KICKED = later("{name} is out of this game, and can't rejoin it.")
BLOCKED = later("{name} is blocked from this server's shared games and leaderboards. `/manage unblock` undoes that.")
UNBLOCKED = later("{name} can play here again, and is back on the leaderboards.")
WAS_NOT_BLOCKED = later("{name} wasn't blocked.")
RESET = later("Done. The leaderboards are empty.")
SLOW_DOWN = later("That's faster than I can deal, so I'm skipping some. Wait a few seconds, then carry on.")
SKIPPED = "⏳"
RESTARTING = later("I'm restarting, and your game is safe. Try that again in a moment.")
DATABASE_TROUBLE = later("I can't reach my records just now. Your game is safe: try `/board` in a moment.")
COMMAND_FAILED = later("Something went wrong with that command.")
BUG = later("Something went wrong on my side. Your game is safe: `/board` shows where it stands.")

WARNINGS = {
    Verdict.FORGET: later(
        "This deletes your games, scores and name from every server, and takes you out of any open game. "
        "It can't be undone. To keep a copy, use `/mydata export` first."
    ),
    Verdict.RESET: later(
        "This empties all of this server's leaderboards, titles too, and can't be undone. "
        "People keep their own wins and losses."
    ),
}
PERMISSIONS = {
    # Translators: Permissions are named exactly as Discord names them in your language.
    "view_channel": later("View Channel"),
    "send_messages": later("Send Messages"),
    "send_messages_in_threads": later("Send Messages in Threads"),
}


def receipt(view: AnyView, move: LastMove, say: Translator) -> Screen:
    """The private answer to a command whose result is on a shared board."""
    return plain(GAMES[view.kind].receipt(view, move, say))


def left(view: AnyView, say: Translator) -> Screen:
    if view.state is None:
        return plain(say("You left."))
    if view.in_match:
        return plain(say("You left the match. A game that you leave counts as a loss."))
    return plain(GAMES[view.kind].farewell(view, say))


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


def addressed(screen: Screen, name: str, say: Translator) -> Screen:
    """For a one-line answer that the whole channel sees."""
    note, *rest = screen.blocks
    assert isinstance(note, Note)
    return screen._replace(blocks=[Note(f"**{text.someone(name, say)}** · {note.text}"), *rest])


def invalid(typed: str, say: Translator) -> str:
    echo = text.inert(typed[:200], 40)
    verdict = say("{typed} is invalid.", typed=echo) if echo else say("That is invalid.")
    return verdict + " " + say("Tap a button, or send your move again.")


def missing(permissions: list[str], say: Translator) -> Screen:
    names = say.all_of([say(PERMISSIONS[permission]) for permission in permissions])
    return plain(say("To run a game here I need: {names}. Ask an admin, or try another channel.", names=names))


def in_your_dms(view: AnyView, channel_id: int, say: Translator) -> Screen:
    url = f"https://discord.com/channels/@me/{channel_id}"
    button = Button(say("Open the game"), url, GAMES[view.kind].emoji, "link")
    return Screen([Note(say("Your game is in [our DMs](<{url}>).", url=url)), Row([button])])


def are_you_sure(verdict: Verdict, subject: int, say: Translator) -> Screen:
    confirm = Button(say("Confirm"), VerdictClick(verdict, subject).id, style="danger")
    cancel = Button(say("Cancel"), VerdictClick(Verdict.KEEP, subject).id)
    return Screen([Note(say(WARNINGS[verdict])), Row([confirm, cancel])])


def export(data: bytes, number: int, files: int, compressed: bool, say: Translator) -> Screen:
    ending = "json.gz" if compressed else "json"
    if files == 1:
        return Screen([Note(say("Here is everything I store about you.")), File(f"dicejack-data.{ending}", data)])
    note = Note(say("Your data, part {number} of {files}.", number=number, files=files))
    return Screen([note, File(f"dicejack-data-{number}.{ending}", data)])
