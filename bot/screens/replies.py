"""One-line answers. A refusal says why, and what to do next."""

from bot.games.blackjack import ROUNDS
from bot.games.dice import MOST_SEATS
from bot.play.request import Refused
from bot.screens import text
from bot.screens.dice import CLOSED
from bot.screens.screen import Button, Screen

_NEW_GAME = "Start one with `/dice new`, `/dice solo` or `/blackjack`."
REFUSALS = {
    "no game": f"You have no game going. {_NEW_GAME}",
    "no competition": "There is no dice game in this channel. Open one with `/dice new`.",
    "gone": f"That game is no longer here. {_NEW_GAME}",
    "game over": "That game is over. Tap Play again for another.",
    "not seated": "You're not in this game. Join one before it starts, or play alone with `/dice solo`.",
    "already seated": "You already have a seat. Start when everyone is in.",
    "already started": "This game has already started. Play on, or leave it with `/quit`.",
    "too late": "This game has already started. Join the next one, or play alone with `/dice solo`.",
    "not started": "The game hasn't started yet. Tap Start when everyone is in.",
    "table full": f"All {MOST_SEATS} seats are taken. Open another game in a thread or another channel.",
    "too few": "It takes two. Wait for someone to join, or add a computer.",
    "cannot cancel": "Only a moderator (Manage Messages) can cancel this game. A player can leave with `/quit`.",
    "goal already reached": "No more rolls: goal already reached. Sit back until the next game.",
    "goal already exceeded": "No more rolls: goal already exceeded. Better luck in the next game.",
    "already out": "You're out of this game. Join the next one.",
    "already moved": "You've had your move in this round. Wait for the next.",
    "not your turn": "It's not your turn yet. I'll tell you when it is.",
    "wrong game": "That move is from the other game. Dice is `/roll` or `/stand`; blackjack is `/hit` or `/stay`.",
    "old button": "The game moved on before that click, so I didn't play it. Use the newest board, or `/board`.",
    "unseen": "That came before the new board was up, so I didn't play it. Have a look, then choose.",
    "duplicate": "I already have that one. See `/board`.",
    "no hints": "Hints are off in this competition. `/review` will show the best moves afterwards.",
    "nothing to review": f"You have no finished game to review. {_NEW_GAME}",
    "not your game": "You have no result in that game. `/review` shows your own last one.",
    "rounds": f"Rounds go from {ROUNDS[0]} to {ROUNDS[-1]}. Try `blackjack 10`.",
    "needs server": "A competition needs me in the server. Ask an admin to add me, or play `/dice solo`.",
    "no leaderboard": "Leaderboards belong to servers that have added me. `/stats` works anywhere.",
    "needs manager": "Settings need Manage Server, in a server that has added me. Ask an admin.",
    "not yours": "That button is someone else's. Use `/mydata delete` for your own data.",
    "unknown button": "I don't know that button any more. `/board` shows your game.",
}
DONE = {
    "join": Screen("You're in."),
    "start": Screen("The game is on."),
    "cancel": Screen("Cancelled. It counts for no one."),
}

ALREADY_OPEN = "This game is still open, so here it is again. Finish it to start another."
LAST_HAND = "This is now your last hand. It will wait for you, however long you take."
DMS_CLOSED = "I can't DM you, so let's play here with the buttons. Only you can see this."
NO_GAME_IN_DM = Screen("You have no game going. Type `blackjack` to play, or `help` for the rules.")
BOARD_IS_BELOW = Screen("The board is in the channel.")
CANNOT_ATTACH = Screen("To send your data here I need Attach Files. Use `/mydata export` in a DM with me instead.")
FORGOTTEN = Screen("Done. I no longer store anything about you.")
SLOW_DOWN = Screen("That's faster than I can deal, so I'm skipping some. Wait a few seconds, then carry on.")
SKIPPED = Screen("⏳")
RESTARTING = Screen("I'm restarting, and your game is safe. Try that again in a moment.")
DATABASE_TROUBLE = Screen("I can't reach my records just now. Your game is safe: try `/board` in a moment.")
BUG = Screen("Something went wrong on my side. Your game is safe: `/board` shows where it stands.")


def refusal(refused: Refused) -> Screen:
    if refused.reason == "game over" and refused.view and refused.view.table.phase in CLOSED:
        return Screen(f"{CLOSED[refused.view.table.phase]} Open another with `/dice new`.")
    return Screen(REFUSALS[refused.reason])


def addressed(screen: Screen, name: str) -> Screen:
    return screen._replace(note=f"**{text.inert(name)}** · {screen.note}")


def invalid(typed: str) -> str:
    return f"{text.inert(typed[:200], 40) or 'That'} is invalid."


def missing(permissions: list[str]) -> Screen:
    return Screen(f"To run a game here I need: {', '.join(permissions)}. Ask an admin, or try another channel.")


def in_your_dms(channel_id: int) -> Screen:
    url = f"https://discord.com/channels/@me/{channel_id}"
    return Screen(f"Your game is in [our DMs](<{url}>).", buttons=((Button("Open the game", url, "🃏", "link"),),))
