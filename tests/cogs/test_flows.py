"""Whole games through the real cogs, in simcord."""

import json
import logging
import re

import pytest

from bot.cli.demo.simulator import simulated_bot, text_of
from bot.games import GAMES
from bot.results import records
from tests.standin.models import as_numbers


def text(message):
    return as_numbers(text_of(message))


def boards(channel):
    return [
        message
        for message in channel.history()
        if "dj:rules:" in repr([each.to_dict() for each in message.components]) and not message.flags.ephemeral
    ]


def board(channel):
    [only] = boards(channel)
    return only


@pytest.fixture
def server(simulated, caplog):
    yield simulated
    assert not [entry for entry in caplog.get_records("call") if entry.levelno >= logging.WARNING]


async def test_a_competition_by_words_buttons_and_commands(server, rig):
    env, room, (ann, bob, cy), _ = server
    rig([6, 4], [5, 5], [6, 6])
    await ann.slash(room, "dice new", goal=10)
    rules = (await ann.click(board(room), label="Rules")).response
    lobby = text((await ann.click(rules, label="Proof")).response)
    await bob.send(room, "Join")
    await cy.slash(room, "dice join")
    await cy.click(board(room), label="Start")
    assert "type `roll` or `stand`" in text(board(room)) and ":R>" in text(board(room))
    await ann.send(room, "roll")
    assert "Ann rolled `6`" in text(board(room)) and "`\u00a06` 🎲 Ann `6`" in text(board(room))
    assert "You rolled `5`" in text((await bob.slash(room, "roll")).response)
    for member in (cy, cy, ann, bob):
        assert (await member.click(board(room), label="Roll")).acknowledged
    result = text(board(room))
    assert (
        "Ann and Bob each win, with **10**" in result
        and "Ann 1 · Bob 1 · Cy 0" in result.replace("\u00a0", " ")
        and "`12` 💥 Cy `6 6`" in result
    )
    review = (await cy.click(board(room), label="Review")).response
    [file] = (page := (await cy.click(review, label="Proof")).response).attachments
    proof = json.loads(await file.read())
    records.verify(proof, GAMES)
    rules = (await cy.click(board(room), label="Rules")).response
    details = text(rules) + text((await cy.click(rules, label="Proof")).response)
    assert proof["hash"] in lobby and proof["seed"] not in lobby
    assert proof["hash"] in details and proof["hash"] in text(page) and "Cy: 0 wins, 1 loss" in details
    finished = board(room)
    await bob.click(finished, label="Play again")
    await ann.click(finished, label="Play again")
    assert text(boards(room)[-1]).count("🙂") == 2 and "**10**" in text(boards(room)[-1])
    await env.restart_bot(simulated_bot(env.bot.db))
    stats = (await cy.slash(room, "stats", player=ann)).response
    assert "Dice: 1 win, 0 losses" in text(stats) and not stats.attachments
    assert "Wins that were shared: 1" in text((await cy.click(stats, label="Details")).response)


async def test_a_buried_board_moves_to_the_bottom_and_chat_gets_no_answer(server):
    env, room, (ann, bob, cy), _ = server
    await ann.send(room, "roll")
    await ann.slash(room, "dice new", computers=1)
    await ann.send(room, "start")
    first, requests = board(room), len(env.http_requests)
    for member, chat in (ann, "roll call at 5"), (bob, "roll"), (cy, "hi"):
        await member.send(room, chat)
    assert len(env.http_requests) == requests
    await ann.send(room, "roll")
    assert board(room).id == room.last_message.id != first.id


async def test_seat_order_pings_only_the_next_player_and_a_deadline_is_a_stand(server):
    env, room, (ann, bob, _), _ = server
    await ann.slash(room, "dice new", order="seats")
    await bob.click(board(room), label="Join")
    await bob.click(board(room), label="Start")
    assert room.last_message.content.startswith(f"{ann.mention} your turn")
    await env.advance_time(47)
    assert room.last_message.content.startswith(f"{bob.mention} your turn")
    assert "`\u00a00` 💤 Ann" in text(board(room)) and "roll, or there's no game" in text(board(room))
    sent = [entry.json for entry in env.http_requests if entry.json and "allowed_mentions" in entry.json]
    assert all(body["allowed_mentions"]["parse"] == [] for body in sent)
    assert [body["allowed_mentions"]["users"] for body in sent if body["allowed_mentions"].get("users")] == [
        [ann.id],
        [bob.id],
    ]


async def test_blackjack_in_dms(server, rig):
    _, room, (ann, *_), (user, *_) = server
    dm = user.dm_channel
    rig([2, 3, 9, 3, 2, 4, 7, 3], first=[[6, 6, 5, 9, 10]])
    link = (await ann.slash(room, "blackjack", rounds=2)).response
    assert link.ephemeral and f"/@me/{dm.id}" in text(link)
    assert "Dealer has `5` `?`" in text(board(dm)) and not re.search(r"\b9\b", text(board(dm)))
    await user.send_dm("SHtay")
    assert text(board(dm)).startswith("SHtay is invalid.") and "You have 12 `6 6`\nDealer has `5` `?`" in text(
        board(dm)
    )
    await user.send_dm("hint")
    assert "Hit. That wins 48% of hands like this, and staying 15%" in text(board(dm))
    await user.send_dm("HIT")
    assert "Hand 1 lost**\n`22` You `6 6 10`\u00a0💥" in text(board(dm))
    await user.send_dm("HiT")
    await user.click(board(dm), label="Hit")
    await user.slash("hit")
    await user.send_dm("stand")
    assert "`15` Dealer `9 3 3` (12\u00a0→\u00a015)" in text(board(dm)) and "Won 1, lost 1" in text(board(dm))
    assert "All time: 1 win, 1 loss" in text(board(dm))
    assert "(after a hint)" in text((await user.click((await user.slash("review")).response, label="Details")).response)
    for word, answer in ("blackjack 101", "1 to 100"), ("hit", "no game going"), ("help", "How to play"):
        await user.send_dm(word)
        assert answer in text(dm.last_message)


async def test_solo(server, rig):
    _, room, (ann, *_), _ = server
    rig([3, 3, 5, 6])
    solo = (await ann.slash(room, "dice solo", goal=16)).response
    for _ in range(4):
        await ann.click(solo, label="Roll")
    assert solo.ephemeral and "Exceeded goal" in text(solo)
    assert "goal already exceeded" in (await ann.slash(room, "roll")).response.content
    assert "0 at goal, 0 short, 1 exceeded" in text((await ann.slash(room, "stats")).response)


async def test_settings_need_manage_server_even_if_the_command_is_shown(server):
    env, room, (ann, bob, _), _ = server
    env.bot.tree.get_command("settings").default_permissions = None
    await env.bot.tree.sync()
    assert "needs Manage Server" in (await bob.slash(room, "settings", goal=5)).response.content
    assert "in dice: **30**" in text((await ann.slash(room, "settings", goal=30, hints=False)).response)
    assert "Closest to **30**" in text((await bob.slash(room, "dice new")).response)


async def test_the_leaderboard_pages_and_leaves_out_a_departed_player(server, rig):
    env, room, (ann, *_), _ = server
    rig([10, 11, 9, 9])
    for n in range(12):
        await (member := env.guild.add_member(env.create_user(f"Player{n}"))).slash(room, "blackjack", rounds=10 + n)
    env.guild.remove_member(member)
    page = (await ann.slash(room, "leaderboard", game="blackjack", period="week")).response
    assert "1\\. **Player10** · 20 wins" in text(page) and "Ann is not on it yet" in text(page)
    await ann.click(page, label="Next page")
    assert "11\\. **Player0** · 10 wins" in text(page)


async def test_my_data(server, rig):
    _, room, (ann, bob, _), _ = server
    rig([10, 11, 9, 9])
    await ann.slash(room, "blackjack")
    await ann.slash(room, "dice new")
    await bob.click(board(room), label="Join")

    async def export():
        return json.loads(await (await ann.slash(room, "mydata export")).response.attachments[0].read())

    question = (await ann.slash(room, "mydata delete")).response
    assert (await export())["tallies"]["blackjack"]["wins"] == 1
    await ann.click(question, label="Confirm")
    assert (await export())["games"] == [] and "Ann" not in text(board(room))
