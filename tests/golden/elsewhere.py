"""Scenes of the private games, and of the pages around the games."""

from unittest.mock import patch

import discord

from bot.db.connection import StorageError
from bot.tables import queries as tables


def without(*permissions):
    allowed = discord.Permissions.all()
    allowed.update(**dict.fromkeys(permissions, False))
    return {"app_permissions": str(allowed.value)}


async def solo(play, rig):
    ann, dm = play.ann, play.dm(play.ann)
    rig([3, 3, 5, 6])
    await play.command(ann, "dice solo", goal=16)
    for button in ("roll", "roll", "roll", "hint", "roll"):
        await play.tap(ann, button)
    await play.command(ann, "roll")
    await play.tap(ann, "review")
    await play.tap(ann, "again")
    await play.command(ann, "blackjack")
    await play.type(ann, "hit", dm)
    await play.type(ann, "roll", dm)
    await play.type(ann, "quit", dm)
    await play.type(ann, "roll", dm)
    await play.command(ann, "dice solo", dm, goal=3)
    await play.type(ann, "roll", dm)
    await play.type(ann, "roll", dm)
    await play.command(ann, "stats")


async def blackjack(play, rig):
    ann, dm = play.ann, play.dm(play.ann)
    hands = [
        [6, 6, 5, 9, 10],
        [11, 11, 11, 4],
        [10, 11, 9, 9],
        [2, 3, 9, 3, 2, 4, 7, 3],
        [9, 9, 9, 9],
        [4, 4, 7, 7, 11],
    ]
    rig([10, 7, 10, 10], first=hands)
    await play.type(ann, "hit", dm)
    await play.type(ann, "hello", dm)
    await play.command(ann, "blackjack", rounds=9)
    for words in ("SHtay", "@everyone *x*", "hint", "roll", "HIT", "blackjack"):
        await play.type(ann, words, dm)
    hit = play.buttons(play.board(dm))["hit"]
    await play.tap(ann, hit, dm)
    await play.tap(ann, hit, dm)
    await play.command(ann, "hit", dm)
    await play.command(ann, "hit")
    await play.command(ann, "board", dm)
    await play.type(ann, "stand", dm)
    await play.tap(ann, "rules", dm)
    await play.tap(ann, "stay", dm)
    await play.tap(ann, "stay", dm)
    await play.tap(ann, "quit", dm)
    await play.tap(ann, "stay", dm)
    await play.tap(ann, "review", dm)
    await play.tap(ann, "review-moves", dm)
    await play.command(ann, "stats")
    await play.type(ann, "blackjack 101", dm)
    await play.type(ann, "blackjack ten", dm)
    await play.type(ann, "stay", dm)
    await play.tap(ann, "again", dm)
    await play.type(ann, "help", dm)
    for topic in ("commands", "tips"):
        await play.tap(ann, f"help-{topic}", dm)


async def daily(play, rig):
    ann, bob, dm = play.ann, play.bob, play.dm(play.bob)
    rig([1] * 20)
    await play.command(ann, "daily")
    await play.command(ann, "hint")
    for number in range(3):
        while "hit" in play.buttons(play.board()):
            await play.tap(ann, "hit", quietly=number == 1)
        if "retry" in play.buttons(play.board()):
            await play.tap(ann, "retry", quietly=True)
    await play.tap(ann, "share")
    post = play.board()

    await play.type(bob, "blackjack", dm, quietly=True)
    await play.type(bob, "Daily", dm, quietly=True)
    await play.type(bob, "quit", dm)
    await play.type(bob, "daily", dm, quietly=True)
    *first, last = [
        "hit",
        "hit",
        "stay",
        "hit",
        "stay",
        "hit",
        "hit",
        "stay",
        "stay",
    ]  # For the simulator's day, 2026-01-01.
    for word in first:
        await play.type(bob, word, dm, quietly=True)
    await play.type(bob, last, dm)
    await play.command(bob, "daily", dm, quietly=True)
    solved = [message for message in play.env.backend.messages[dm.id].values() if "share" in play.buttons(message)]
    await play.tap(bob, "share", on=solved[-1])
    await play.command(bob, "daily", quietly=True)
    await play.tap(play.cy, "day-daily", on=post)
    await play.command(bob, "stats")
    await play.command(bob, "review")
    await play.command(bob, "leaderboard", game="daily", period="week")
    await play.type(bob, "share", dm)


async def practice(play, rig):
    ann, dm = play.ann, play.dm(play.ann)
    rig([10, 9, 9, 9])
    for date in ("soon", "01/02/2025", "2026-01-01"):
        await play.command(ann, "daily", date=date)
    await play.command(ann, "daily", dm, date="25.12.2025")
    await play.tap(ann, "rules", dm)
    while "retry" not in play.buttons(play.board(dm, having="quit")):
        await play.type(ann, "hit", dm)
    await play.type(ann, "try again", dm, quietly=True)
    play.note("Words stay with the game that ends")
    await play.type(ann, "daily", dm, quietly=True)
    await play.type(ann, "blackjack", dm, quietly=True)
    for word in ("stay", "stay", "play again", "stay", "daily", "quit", "hit", "share"):
        await play.type(ann, word, dm)


async def pointers(play, rig):
    ann, mention = play.ann, f"<@{play.env.bot.user.id}>"
    rig([2, 3, 4])
    for words in (f"{mention} help", f"{mention} roll", "hit"):
        await play.type(ann, words)
        await play.wait(3)
    await play.command(ann, "dice solo", quietly=True)
    await play.type(ann, "roll")
    await play.command(ann, "roll")
    await play.command(ann, "stand")
    await play.command(ann, "dice challenge", player=play.bob, quietly=True)
    await play.command(play.cy, "dice match")
    await play.type(play.bob, "Accept", quietly=True)
    await play.command(ann, "dice kick", player=play.bob)


async def long_sittings(play, rig):
    ann, dm = play.ann, play.dm(play.ann)
    rig([10, 11, 9, 9], first=[[11, 11, 1, 1]])
    await play.type(ann, "blackjack 7 hands", dm)
    rig([10, 11, 9, 9])
    await play.type(ann, "blackjack 100", dm, quietly=True)
    await play.command(ann, "review", dm)
    for page in ("moves", "proof"):
        await play.tap(ann, f"review-{page}", dm)
    await play.command(ann, "review", quietly=True)
    await play.tap(ann, "review-proof", discord_says=without("attach_files"))


async def places(play, rig):
    ann, bob = play.ann, play.bob
    rig([2, 3, 4, 5, 6])
    await play.command(ann, "dice new", play.dm(ann))
    await play.command(ann, "dice new", discord_says=without("send_messages", "view_channel"))
    await play.command(ann, "mydata export", discord_says=without("attach_files"))
    play.note("Through a person's own install")
    own_install = {"authorizing_integration_owners": {"1": str(ann.id)}}
    for command in ("dice new", "dice join", "leaderboard", "settings", "blackjack"):
        await play.command(ann, command, discord_says=own_install)
    await play.tap(ann, "hit", discord_says=own_install)
    play.note("With closed DMs")
    play.env.inject_error("POST", f"/channels/{play.dm(bob).id}/messages", status=403, code=50007, times=None)
    await play.command(bob, "blackjack")
    await play.tap(bob, "stay")
    play.note("Without Message Content")
    await play.restart(words=False)
    await play.command(ann, "dice new", computers=1)
    await play.type(ann, f"<@{play.env.bot.user.id}> start")


async def settings(play, rig):
    ann, bob = play.ann, play.bob
    rig([5], [5])
    await play.command(ann, "settings")
    await play.command(ann, "settings", goal=30, order="seats", round_seconds=20, dealer_stands=17, hints=False)
    await play.command(bob, "help")
    await play.command(bob, "dice new", computers=1)
    await play.tap(bob, "start")
    await play.command(bob, "hint")
    await play.command(ann, "dice solo")
    await play.tap(ann, "stand")
    await play.tap(ann, "review")


async def rankings(play, rig):
    ann = play.ann
    await play.command(ann, "leaderboard")
    await play.command(ann, "stats", player=play.bob)
    play.note("Eleven players win 10 to 18 hands, and three of them win 17. Ann wins two and loses one")
    rig([10, 11, 9, 9])
    for number, hands in enumerate([10, 11, 12, 13, 14, 15, 16, 17, 17, 17, 18]):
        player = play.newcomer(f"Player{number}")
        await play.command(player, "blackjack", rounds=hands, quietly=True)
    rig([10, 11, 9, 9], first=[[11, 11, 1, 1]])
    await play.command(ann, "blackjack", rounds=3, quietly=True)
    await play.command(ann, "leaderboard", game="blackjack", period="week")
    await play.tap(player, "rank-blackjack-week")
    await play.tap(ann, "rank-blackjack-week")
    await play.command(player, "stats", player=ann)


async def my_data(play, rig):
    ann, bob = play.ann, play.bob
    rig([6, 5, 4, 3], [2, 6])
    await play.command(ann, "dice new", goal=6, quietly=True)
    await play.tap(bob, "join", quietly=True)
    for person, button in (ann, "start"), (ann, "roll"), (bob, "roll"), (bob, "roll"), (ann, "again"), (bob, "join"):
        await play.tap(person, button, quietly=True)
    await play.tap(ann, "start", quietly=True)
    await play.tap(ann, "roll", quietly=True)
    await play.command(ann, "blackjack", rounds=2, quietly=True)
    await play.type(ann, "stay", play.dm(ann), quietly=True)
    await play.command(ann, "mydata export")
    await play.command(ann, "mydata delete")
    await play.tap(ann, f"dj:forget:{bob.id}:0")
    await play.tap(ann, "keep")
    await play.command(ann, "mydata delete", quietly=True)
    await play.wait(301)
    await play.tap(ann, "forget")
    await play.command(ann, "mydata delete", quietly=True)
    await play.tap(ann, "forget")
    await play.command(ann, "mydata export")
    await play.command(bob, "mydata export")


async def trouble(play, rig):
    ann, bot = play.ann, play.env.bot
    rig([2, 2, 9, 9])
    for fault in (StorageError("The database is away."), KeyError("a bug")):
        with patch.object(bot.db, "read", side_effect=fault):
            await play.command(ann, "stats")
    play.note("A word that was sent before its hand was on the screen")
    await play.type(ann, "blackjack 2", play.dm(ann))
    play.env.inject_error("POST", f"/channels/{play.dm(ann).id}/messages", status=503, times=None)
    play.env.inject_error("PATCH", f"/channels/{play.dm(ann).id}/messages/*", status=503, times=None)
    await play.type(ann, "stay", play.dm(ann), hurried=True)
    await play.command(ann, "hit", play.dm(ann), hurried=True)
    play.env.backend.faults.clear()
    await play.wait(10)
    play.note("A command that Discord delivers twice")
    with patch.object(tables, "add_event", return_value=False):
        await play.command(ann, "stay", play.dm(ann))
    play.note("Thirty taps at once, and then two more requests")
    await play.command(play.bob, "dice new", quietly=True)
    for _ in range(30):
        await play.tap(play.cy, "start", quietly=True, hurried=True)
    await play.tap(play.cy, "start", hurried=True)
    await play.command(play.cy, "board")
    bot.dispatcher.open = False
    await play.command(ann, "board")


SCENES = [solo, blackjack, daily, practice, pointers, long_sittings, places, settings, rankings, my_data, trouble]
