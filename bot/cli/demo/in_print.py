"""Runs the demo where there is no terminal: a game of each kind is played, and a few of its boards are printed."""

import re
from datetime import datetime
from typing import Any

from bot.cli.demo.simulator import Server, text_of
from bot.discord_time import now
from bot.games.piles.odds import best_move
from bot.games.view import InChannel, InPrivate, Location
from bot.tables import focus, store


async def play(server: Server) -> None:
    """Has the simulated people play each game but the puzzle, which they open, and prints some boards."""
    env, room, (ann, bob, *_), (user, *_) = server
    print("A simulated server: nothing here reaches Discord.\n\n=== #games ===\nAnn: /dice new computers:1\nBob: join")
    await ann.slash(room, "dice new", computers=1)
    await bob.send(room, "join")
    _print_board(room)
    print("Ann: start\n…and they type roll or stand…")
    await ann.send(room, "start")
    printed = False
    while view := await _wait_and_view(env, InChannel(room.id)):
        if view.state.round >= 4 and not printed:
            _print_board(room)
            printed = True
        await _play_a_round(view, room, ann, bob)
    _print_board(room)

    print("Ann: /dice match games:3 computers:3\n…three games later…")
    await ann.slash(room, "dice match", games=3, computers=3)
    await ann.send(room, "start")
    while view := await _wait_and_view(env, InChannel(room.id), seconds=4):
        await _play_a_round(view, room, ann)
    _print_board(room)

    await _play_together(server)

    print("=== Ann's DMs ===\nAnn: blackjack 3\n…and she types hit or stay…")
    await user.send_dm("blackjack 3")
    while view := await _wait_and_view(env, InPrivate(user.id)):
        await user.send_dm("hit" if view.state.total < 17 else "stay")
    _print_board(user.dm_channel)
    print("Ann: piles")
    await user.send_dm("piles")
    _print_board(user.dm_channel)
    print("…and she types a, b, c or d…")
    while (table := await env.bot.db.read(focus.table_of, user.id)).open:
        await env.advance_time(1)
        await user.send_dm(best_move(table.state))
    _print_board(user.dm_channel)

    print("Ann: daily")
    await user.send_dm("daily")
    _print_board(user.dm_channel)
    print("At a terminal, this demo opens in a browser. To play in Discord, see the README.")


async def _play_together(server: Server) -> None:
    """Has Ann and Bob play a game of Piles together against a computer, and prints one of its boards and its result."""
    env, room, (ann, bob, *_), _ = server
    print("Ann: /dice piles games:1 computers:1\nBob: join\nAnn: start\n…and they type a, b, c or d…")
    await ann.slash(room, "dice piles", games=1, computers=1)
    await bob.send(room, "join")
    await ann.send(room, "start")
    printed = False
    while view := await _wait_and_view(env, InChannel(room.id), seconds=2):
        if len(view.state.dice) >= 4 and not printed:
            _print_board(room)
            printed = True
        for seat in view.awaited:
            member = ann if view.players[seat].user_id == ann.id else bob
            await member.send(room, best_move(view.state.runs[seat]))
    await env.advance_time(2)
    _print_board(room)


async def _play_a_round(view: Any, room: Any, *members: Any) -> None:
    """Types a move for each awaited player in a round of dice: roll below 18, and otherwise stand."""
    for seat in view.awaited:
        member = next(each for each in members if each.id == view.players[seat].user_id)
        await member.send(room, "roll" if view.state.totals[seat] < 18 else "stand")


async def _wait_and_view(env: Any, location: Location, seconds: int = 1) -> Any:
    """Moves the simulator's clock on, and returns the view of the table that is open at a location, or None."""
    await env.advance_time(seconds)
    table = await env.bot.db.read(store.open_at, location)
    return table and table.view()


def _print_board(channel: Any) -> None:
    """Prints the newest board in a channel as plain text, with numbers for its emoji and no Markdown."""
    board = next(message for message in reversed(channel.history()) if len(message.components) > 1)
    plain = re.sub(r"<:[a-z]+_(\d+)\w*:\d+>", r"[\1]", text_of(board))
    plain = re.sub(r"<:card_hidden:\d+>", "[?]", plain)
    plain = re.sub(r"<:pile_([a-d]):\d+>", lambda letter: f"[ {letter[1].upper()}]", plain)
    plain = re.sub(r"<t:(\d+):R>", lambda stamp: f"in {int(stamp[1]) - now():.0f} seconds", plain)
    plain = re.sub(r"<t:(\d+):F>", lambda stamp: f"{datetime.fromtimestamp(int(stamp[1])):%A at %H:%M}", plain)
    plain = re.sub(r"(?m)^-?#+ |[*`~\\\u200b]", "", plain)
    print("".join(f"  │ {line}\n" for line in plain.splitlines()))
