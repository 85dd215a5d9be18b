"""A sentence for each refusal. It says why, and what to do next."""

from bot.core.language import Translator, later
from bot.core.refusals import Refusal
from bot.core.screen import Screen, plain
from bot.games import GAMES
from bot.play.request import Refused
from bot.screens.lobbies import CLOSED, why_closed

SENTENCES = {
    Refusal.NO_GAME: later("You have no game going. Start one with {commands}."),
    Refusal.NO_COMPETITION: later("There is no dice game in this channel. Open one with `/dice new`."),
    Refusal.GONE: later("That game is no longer here. Start one with {commands}."),
    Refusal.GAME_OVER: later("That game is over. Tap Play again for another."),
    Refusal.NOT_SEATED: later("You're not in this game. Join one before it starts, or play alone with `/dice solo`."),
    Refusal.ALREADY_SEATED: later("You already have a seat. Start when everyone is in."),
    Refusal.ALREADY_STARTED: later("This game has already started. Play on, or leave it with `/quit`."),
    Refusal.TOO_LATE: later("This game has already started. Join the next one, or play alone with `/dice solo`."),
    Refusal.NOT_STARTED: later("The game hasn't started yet. Tap Start when everyone is in."),
    Refusal.TABLE_FULL: later("All {seats} seats are taken. Open another game in a thread or another channel."),
    Refusal.TOO_FEW: later("It takes two. Wait for someone to join, or add a computer."),
    Refusal.CANNOT_CANCEL: later(
        "Only a moderator (Manage Messages) can cancel this game. A player can leave with `/quit`."
    ),
    Refusal.ALREADY_OUT: later("You're out of this game. Join the next one."),
    Refusal.ALREADY_MOVED: later("You've had your move in this round. Wait for the next."),
    Refusal.TIMED_OUT: later("Your time ran out, so you stood in this round. You're back in for the next."),
    Refusal.NOT_YOUR_TURN: later("It's not your turn yet. The board shows whose it is."),
    Refusal.WRONG_GAME: later("That move is from another game. Yours is {game}, and `/board` shows it."),
    Refusal.OLD_BUTTON: later(
        "The game moved on before that click, so I didn't play it. Use the newest board, or `/board`."
    ),
    Refusal.UNSEEN: later("That came before the new board was up, so I didn't play it. Have a look, then choose."),
    Refusal.DUPLICATE: later("I already have that one. See `/board`."),
    Refusal.NO_HINTS: later("Hints are off in this competition. `/review` will show the best moves afterwards."),
    Refusal.NO_COACH: later("This game has no hints."),
    Refusal.NOTHING_TO_REVIEW: later("You have no finished game to review. Start one with {commands}."),
    Refusal.NOT_YOUR_GAME: later("You have no result in that game. `/review` shows your own last one."),
    Refusal.NEEDS_SERVER: later(
        "A competition needs me in the server. Ask an admin to [add me](<{invite}>), or play `/dice solo`."
    ),
    Refusal.NOT_IN_THREAD: later("I'm not in this private thread yet. Mention me here first, then try again."),
    Refusal.NO_LEADERBOARD: later("Leaderboards belong to servers that have added me. `/stats` works anywhere."),
    Refusal.NEEDS_MANAGER: later("That needs Manage Server, in a server that has added me. Ask an admin."),
    Refusal.BLOCKED: later("This server's admins have blocked you from its competitions. Private games still work."),
    Refusal.REMOVED: later("You were removed from this game, so you can't rejoin it."),
    Refusal.NOT_HOST: later("That's up to the host. If they do nothing for three minutes, any player can take over."),
    Refusal.CANNOT_KICK: later("Only a moderator (Manage Messages), or the host before the start, can remove someone."),
    Refusal.THEY_ARE_NOT_SEATED: later("They're not in this game."),
    Refusal.TOO_MANY_LOBBIES: later("You already host two lobbies in this server. Start or cancel one first."),
    Refusal.BETWEEN_GAMES: later("That game is over. The next begins in a moment."),
    Refusal.BETWEEN_TRIES: later("That try is over. Tap Try again, or type `again`."),
    Refusal.OUT_OF_MATCH: later("You're out of this match: you left, were removed or were away for two games."),
    Refusal.SITTING_OUT: later("Only those who are tied at the top play off."),
    Refusal.NOT_CHALLENGED: later("Only the person who was challenged can accept or decline."),
    Refusal.CHALLENGED_A_BOT: later("Bots can't take up a challenge. For a computer, use `/dice match` and add one."),
    Refusal.CHALLENGED_ONESELF: later("You can't challenge yourself. Pick someone else, or play `/dice solo`."),
    Refusal.CHALLENGED_LATELY: later(
        "You've challenged them already. If they don't accept, you can ask again ten minutes after it closes."
    ),
    Refusal.RIVAL_BLOCKED: later("They can't play in this server's competitions. Pick someone else."),
    Refusal.TOO_SLOW: later(
        "In a channel, a round can last 600 seconds at most, and games × seconds can't pass 1,800. "
        "In a thread, a round can last a day."
    ),
    Refusal.NO_REMATCH: later("A rematch is for the two who played. Start your own with `/dice challenge`."),
    Refusal.DAY_OVER: later("That day's puzzle has closed. `/daily` has today's."),
    Refusal.NOT_YOURS: later("That button is someone else's. Use `/mydata delete` for your own data."),
    Refusal.EXPIRED: later("That question is over five minutes old, so I deleted nothing. Use the command again."),
    Refusal.UNKNOWN_BUTTON: later("I don't know that button any more. `/board` shows your game."),
}


def refusal(refused: Refused, say: Translator, invite: str = "") -> Screen:
    """`invite` is the link that adds the bot to a server."""
    reason, game = refused.reason, GAMES[refused.kind] if refused.kind else None
    if game and reason in game.presenter.refusals:
        return plain(say(game.presenter.refusals[reason]))
    if not isinstance(reason, Refusal):
        return plain(say("The rules don't allow that move."))
    if reason is Refusal.GAME_OVER and game and refused.snapshot and refused.snapshot.view.phase in CLOSED:
        another = say("Open another with `{command}`.", command=game.presenter.command)
        return plain(f"{why_closed(refused.snapshot.view, say)} {another}")
    commands = say.any_of([f"`{each.presenter.command}`" for each in GAMES.values()])
    return plain(
        say(
            SENTENCES[reason],
            commands=commands,
            invite=invite,
            seats=refused.snapshot and refused.snapshot.view.most_seats,
            game=game and game.presenter.name(say),
        )
    )
