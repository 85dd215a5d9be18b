"""Defines the two ways to say no: `HostError` to whoever runs the bot, and `Refused` to a player."""

import os
import shlex
import subprocess
import sys
from enum import Enum
from importlib.util import find_spec

from bot.i18n import Translator, later
from bot.screen import Screen

# The packages of each optional part, as pyproject.toml lists them.
EXTRAS = {
    "demo": ["simcord==3.2.1", "linkify-it-py", "markdown-it-py", "pillow>=11", "regex"],
    "postgres": ["psycopg[binary]>=3.2"],
}


class HostError(Exception):
    """Something is wrong with the host's set-up. The text names the cause and the remedy, and gets no traceback."""


def install_line(extra: str) -> str:
    """Returns the shell command that installs an optional part into this Python, by pip or, where there is none, uv."""
    pip = (
        [sys.executable, "-m", "pip", "install"] if find_spec("pip") else ["uv", "pip", "install", "-p", sys.executable]
    )
    quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return " ".join([quote(pip), *(f'"{requirement}"' for requirement in EXTRAS[extra])])


class Reason(Enum):
    """Lists why a player can be refused. Each value says why, and what to do next. A game can have such an enum too."""

    NO_GAME = later("You have no game going.")
    NO_COMPETITION = later("There is no game in this channel.")
    GONE = later("That game is no longer here.")
    GAME_OVER = later("That game is over.")
    NOT_SEATED = later("You're not in this game.")
    ALREADY_SEATED = later("You already have a seat.")
    ALREADY_STARTED = later("This game has already started. Play on, or leave it with `/quit`.")
    TOO_LATE = later("This game has already started. Join the next one, or play alone now.")
    IN_FROM_THE_NEXT_GAME = later("You're in from the next game.")
    NOT_STARTED = later("The game hasn't started yet.")
    TABLE_FULL = later("All {seats} seats are taken. Open another game in a thread or another channel.")
    TOO_FEW = later("It takes two. Wait for someone to join, or add a computer.")
    CANNOT_CANCEL = later("Only a moderator (Manage Messages) can cancel this game.")
    ALREADY_OUT = later("You're out of this game. Join the next one.")
    ALREADY_MOVED = later("You've had your move in this round. Wait for the next.")
    TIMED_OUT = later("Your time ran out, so you stood in this round. You're back in for the next.")
    NOT_YOUR_TURN = later("It's not your turn yet. The board shows whose it is.")
    WRONG_GAME = later("That move is from another game. Yours is {game}, and `/board` shows it.")
    OLD_BUTTON = later("The game moved on before that click, so I didn't play it. Use the newest board, or `/board`.")
    UNSEEN = later("That came before the new board was up, so I didn't play it. Have a look, then choose.")
    DUPLICATE = later("I already have that one. See `/board`.")
    NO_HINTS = later("Hints are off in this game. `/review` will show the best moves afterwards.")
    NO_COACH = later("This game has no hints.")
    NOTHING_TO_REVIEW = later("You have no finished game to review.")
    NOT_OVER_YET = later("Your last game is still going on without you. You can review it once it ends.")
    NOT_YOUR_GAME = later("You have no result in that game. `/review` shows your own last one.")
    NEEDS_SERVER = later(
        "A game for a channel needs me in the server. Ask an admin to [add me](<{invite}>), or play `/dice solo`."
    )
    NOT_A_SERVER = later("Games for several people are played in a server. Here you can play these, or `/dice solo`.")
    NOT_IN_THREAD = later("I'm not in this private thread yet. Mention me here first, then try again.")
    THREAD_LOCKED = later("This thread is locked, so I can't run a game in it. Try another channel.")
    CHANNEL_UNKNOWN = later("Discord didn't tell me which channel this is. Please try again.")
    NO_LEADERBOARD = later("Leaderboards belong to servers that have added me. `/stats` works anywhere.")
    NEEDS_MANAGER = later("That needs Manage Server, in a server that has added me. Ask an admin.")
    BLOCKED = later("This server's admins have blocked you from its shared games. Private games still work.")
    REMOVED = later("You were removed from this game, so you can't rejoin it.")
    NOT_HOST = later("That's up to {host}. If they do nothing for three minutes, any player can start.")
    STARTS_BY_ITSELF = later("This match starts by itself, and you can't change that.")
    ONE_TIMED_LOBBY = later("You already have a match waiting to start in this server. Start or cancel that one first.")
    NOT_YOUR_EVENT = later("Only {host} or a moderator can call this off. You can leave it.")
    KICKED_A_MODERATOR = later("They're a moderator, so only another moderator can remove them.")
    BLOCKED_A_BOT = later("Bots don't play, so there is nothing to block.")
    OPENED_TOO_MANY = later("You've opened a lot of games here lately. Try again in a few minutes.")
    SCHEDULED_TOO_OFTEN = later("The schedule has been changed a lot just now. Try again in a few minutes.")
    CANNOT_WRITE = later("You can't write in that channel, so I won't post there for you. Pick another.")
    BEING_DELETED = later("I'm still deleting your data. Try again in a moment.")
    HOLDING_TOO_MANY = later("You already have three channels to yourself here. Finish or cancel a game first.")
    RIVAL_IN_DEMAND = later("They've had a lot of challenges lately. Try again in a few minutes.")
    CANNOT_KICK = later("Only a moderator (Manage Messages) can remove someone from this game.")
    ONLY_THE_HOST_KICKS = later("Only {host} or a moderator can remove someone from this lobby.")
    THEY_ARE_NOT_SEATED = later("They're not in this game.")
    TOO_MANY_LOBBIES = later("You already have two lobbies open in this server. Start or cancel one first.")
    BETWEEN_GAMES = later("That game is over. The next begins in a moment.")
    BETWEEN_TRIES = later("That try is over. Tap Try again, or type `again`.")
    OUT_OF_MATCH = later("You're out of this match: you left, were removed, or missed a move in two games running.")
    SITTING_OUT = later("Only those who are tied at the top play the tie-break game.")
    NOT_CHALLENGED = later("This challenge is between two other people. Make your own with `/dice challenge`.")
    NO_CHALLENGE = later("This is no challenge, so there is nothing to accept or decline.")
    YOURS_TO_ANSWER = later("You've been challenged: tap Accept to start, or Decline.")
    THEIRS_TO_ANSWER = later("It starts when they accept. To take your challenge back, tap Cancel.")
    CHALLENGED_A_BOT = later("Bots can't take up a challenge. For a computer, use `/dice match` and add one.")
    CHALLENGED_ONESELF = later("You can't challenge yourself. Pick someone else, or play `/dice solo`.")
    CHALLENGED_LATELY = later(
        "You've challenged them already. If they don't accept, you can ask again ten minutes after it closes."
    )
    RIVAL_BLOCKED = later("They can't be challenged here. Pick someone else.")
    TOO_SLOW = later(
        "In a channel, a round can last 600 seconds at most, and games × seconds can't pass 1,800. "
        "In a thread, a round can last a day."
    )
    NO_REMATCH = later("A rematch is for the two who played. Start your own with `/dice challenge`.")
    WEEK_OVER = later("Your last run was still open when its week ended, so it was dropped.")
    SHARED_RUN_IS_GONE = later("That run has been deleted, so I no longer have its dice.")
    DAY_OVER = later("That day's puzzle has closed.")
    NOT_YET_PAST = later("That day hasn't come yet.")
    NOTHING_TO_SHARE = later("You have no finished puzzle or run of Piles to share.")
    MOVE_OF_ANOTHER_GAME = later("That is a move in {game}.")
    PUT_ASIDE = later("{game} is put aside.")
    UNKNOWN_WORD = later("I don't know that word. Type `blackjack`, `piles`, `daily` or `help`.")
    NOT_YOURS = later("That button is someone else's. Use `/mydata delete` for your own data.")
    EXPIRED = later("That question is over five minutes old, so I changed nothing. Use the command again.")
    UNKNOWN_BUTTON = later("I don't know that button any more. `/board` shows your game.")


class Refused(Exception):
    """The rules, or a use case, say no to a player. Whatever a use case wrote before raising this is kept."""

    def __init__(self, reason: Enum) -> None:
        """Takes a `Reason`, or a member of any other enum whose values are sentences marked with `later`."""
        super().__init__(reason.name.lower().replace("_", " "))
        self.reason = reason

    def screen(self, say: Translator, *, in_a_server: bool) -> Screen | None:
        """Returns a whole screen to answer with, if a subclass has one. With None, the answer is the reason."""
        return None
