"""Crashes, and what Discord and the database do wrong."""

import asyncio
import signal
import sqlite3
import time
from contextlib import closing

import pytest

from bot.tables import queries
from tests.process.stage import boards, labels, latest, said
from tests.standin.models import text_of


async def test_after_a_failed_first_send_the_same_hand_is_shown(stage):
    stage.fake.fail_next("POST /channels", 500)
    await stage.fake.slash(stage.ann, stage.room, "blackjack", rounds=50)
    seed = stage.private().seed
    await stage.fake.slash(stage.ann, stage.room, "blackjack")
    await stage.fake.quiet(1.2)
    assert stage.private().seed == seed and stage.shows_stored_hand(boards(stage.dm)[-1]) and len(boards(stage.dm)) == 1


async def test_a_board_catches_up_after_refused_edits(stage):
    board = await stage.low_hand()
    stage.fake.fail_next("POST /interactions", 404, code=10062)
    stage.fake.fail_next("PATCH", 429)
    stage.fake.fail_next("PATCH", 503, times=2)
    await stage.fake.click(stage.ann, board, "Hit", wait=False)
    await stage.fake.until(lambda: "`1 1 1`" in text_of(board))
    assert stage.private().state.cards == (1, 1, 1) and boards(stage.dm) == [board]


@pytest.mark.parametrize("status", [503, 0])
async def test_a_reply_lost_after_taking_effect_posts_nothing_twice(stage, status):
    fake = stage.fake
    await stage.low_hand()
    fake.fail_next("POST /channels", status, applied=True)
    fake.fail_next("POST /interactions", status, applied=True)
    await fake.say(stage.ann, stage.dm, "hit")
    await fake.slash(stage.bob, stage.room, "dice new")
    await fake.quiet(1.3)
    assert [m.author.bot for m in stage.dm.messages] == [True, False, True] and len(boards(stage.dm)) == 1
    assert [board.id for board in boards(stage.room)] == [stage.live_id()]


@pytest.mark.parametrize("status", [503, 0])
async def test_a_tap_whose_reply_is_lost_never_puts_an_older_hand_back(stage, status):
    fake, board, shown = stage.fake, await stage.low_hand(), []
    fake.on_shown = lambda message: shown.append(text_of(message))
    fake.fail_next("POST /interactions", status, applied=True)
    fake.stall_next("PATCH /webhooks", 1.5)  # A repeat of the first answer would land after the second.
    await fake.click(stage.ann, board, "Hit")
    await fake.click(stage.ann, board, "Hit")
    await fake.quiet(2)
    assert len(set(shown)) == 2 and shown == sorted(shown, key=shown.index)
    assert stage.shows_stored_hand(board)


async def test_an_ephemeral_board_catches_up_at_the_next_click(stage):
    board = (await stage.fake.slash(stage.ann, stage.room, "dice solo")).message
    stage.fake.fail_next("POST /interactions", 404, code=10062)
    await stage.fake.click(stage.ann, board, "Roll", wait=False)
    await stage.fake.quiet(0.3)
    assert "0, aiming for 21" in text_of(board)
    await stage.fake.click(stage.ann, board, "Roll")
    [die] = stage.private().state.seats[0].dice
    assert f"{die}, aiming for 21" in text_of(board)


async def test_kill_in_round_3_and_start_again_after_the_deadline(offstage):
    stage, fake = offstage, offstage.fake
    stage.bot.env["ROUND_SECONDS"] = "4"
    await stage.bot.start()
    players = [fake.add_user(f"player{n}") for n in range(5)]
    board = await stage.game(*players)
    for player in [*players, *players, *players[:2]]:
        await fake.click(player, board, "Roll")
        await fake.quiet(0.03)
    await stage.bot.kill()
    before = stage.table()
    await asyncio.sleep(4)
    await stage.bot.start()
    await fake.until(lambda: said(stage.room))
    after = stage.table()
    assert after.state == before.state and after.state.round == 3 and after.deadline > before.deadline + 4
    [notice] = said(stage.room)
    assert "resumed" in notice and "player2, player3 and player4" in notice
    await fake.click(players[2], board, "Roll")
    assert len(stage.table().state.seats[2].dice) == 3


@pytest.mark.parametrize("lands", [False, True])
async def test_kill_between_the_commit_and_the_reply(stage, lands):
    fake = stage.fake
    await stage.low_hand()
    fake.rest_delay = lambda: 0.3
    fake.fail_next("POST /channels", 503, times=int(not lands))
    before = len(fake.requests)
    await fake.say(stage.ann, stage.dm, "hit")
    await fake.until(lambda: len(fake.requests) > before and fake.requests[-1].body)
    await stage.bot.restart()
    await fake.until(lambda: "`1 1 1`" in latest(stage.dm) and len(boards(stage.dm)) == 1)
    await fake.quiet(0.4)
    await stage.bot.restart()
    before = len(fake.requests)
    await fake.quiet(0.5)
    assert len(fake.requests) == before, "an idle private game needs no work at start-up"
    await fake.say(stage.ann, stage.dm, "stay")
    await fake.until(lambda: "` Dealer `" in latest(stage.dm))


@pytest.mark.parametrize("resumable", [True, False])
async def test_clocks_start_afresh_only_if_a_dropped_gateway_lost_words(stage, resumable):
    await stage.game(stage.ann, stage.bob)
    deadline = stage.table().deadline
    await stage.fake.drop_gateway(resumable=resumable)
    await stage.fake.say(stage.ann, stage.room, "roll")
    await stage.fake.until(lambda: said(stage.room) or "ann rolled" in latest(stage.room))
    await stage.fake.quiet(1.2)
    assert bool(stage.table().state.seats[0].dice) == (stage.table().deadline == deadline) == resumable
    assert len(said(stage.room)) == (not resumable)


async def test_sigterm_finishes_the_move_under_way(stage):
    board = await stage.low_hand()
    stage.fake.rest_delay = lambda: 0.5
    before = len(stage.fake.requests)
    await stage.fake.say(stage.ann, stage.dm, "hit")
    await stage.fake.until(lambda: len(stage.fake.requests) > before)
    assert await asyncio.wait_for(stage.bot.kill(signal.SIGTERM), 5) == 0
    assert stage.shows_stored_hand(boards(stage.dm)[-1]) and not labels(board) and stage.snapshot(stage.private()).shown


async def test_a_locked_database_gets_a_private_sentence_and_no_half_move(stage):
    stage.expects_errors, board = True, await stage.low_hand()
    with closing(sqlite3.connect(stage.folder / "bot.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        click = await stage.fake.click(stage.ann, board, "Hit")
        await stage.fake.until(lambda: click.followups or click.message is not board)
    answer = (click.followups or [click.message])[0]
    assert answer.ephemeral and "can't reach my records" in text_of(answer) and "locked by another" in stage.log
    assert len(stage.private().state.cards) == 2
    await stage.fake.click(stage.ann, board, "Hit")
    await stage.fake.until(lambda: "`1 1 1`" in text_of(board))


async def test_an_answer_that_lands_late_takes_the_place_of_the_apology_for_it(stage):
    fake = stage.fake
    fake.stall_next("PATCH /webhooks", 7)  # Longer than the bot waits for a reply.
    with closing(sqlite3.connect(stage.folder / "bot.db")) as other:
        other.execute("BEGIN IMMEDIATE")  # So the command is deferred.
        command = await fake.slash(stage.ann, stage.room, "blackjack")
    await fake.until(lambda: "wouldn't take my answer" in text_of(command.message))
    await fake.until(lambda: fake.violations or "wouldn't take my answer" not in text_of(command.message))
    assert not fake.violations and "DM" in text_of(command.message)


async def test_a_bug_gets_a_private_sentence_and_a_traceback_without_secrets(stage):
    stage.expects_errors, board = True, await stage.low_hand()
    seed = stage.private().seed
    with closing(sqlite3.connect(stage.folder / "bot.db")) as other, other:
        other.execute("UPDATE tables SET state = replace(state, 'players', 'pliers')")
    answer = (await stage.fake.click(stage.ann, board, "Hit")).message
    assert answer.ephemeral and "went wrong" in text_of(answer)
    assert "Traceback" in stage.log and seed not in stage.log


async def test_a_deleted_board_is_replaced_once(stage):
    board = await stage.game(stage.ann, stage.bob)
    await stage.fake.delete_message(board)
    await stage.fake.until(lambda: boards(stage.room))
    await stage.fake.quiet(0.6)
    [new] = boards(stage.room)
    await stage.fake.click(stage.ann, new, "Roll")
    assert stage.table().state.seats[0].dice


async def hurried_game(stage):
    """Round 1 of a game with 4-second rounds, waiting only for bob."""
    stage.bot.env["ROUND_SECONDS"] = "4"
    await stage.bot.start()
    await stage.fake.click(stage.ann, await stage.game(stage.ann, stage.bob), "Roll")


async def test_no_deadline_passes_while_the_gateway_is_silent(offstage):
    stage, fake = offstage, offstage.fake
    await hurried_game(stage)
    fake.silent = True
    await fake.say(stage.bob, stage.room, "roll")
    await asyncio.sleep(6.5)
    assert stage.table().awaited == [1]
    fake.silent = False
    await fake.drop_gateway()
    await fake.until(lambda: "bob rolled" in latest(stage.room))
    await fake.until(lambda: "All-time wins" in latest(stage.room), 20)  # A quiet connection is not a dead one.


async def test_a_round_that_is_shown_late_gets_its_full_time(offstage):
    stage, fake, deadlines = offstage, offstage.fake, []
    await hurried_game(stage)
    fake.on_shown = lambda message: deadlines.append((time.time(), text_of(message)))
    fake.fail_next("PATCH", 502, times=2)
    await fake.say(stage.bob, stage.room, "roll")
    await fake.until(lambda: "All-time wins" in latest(stage.room))
    (shown, first), *_, (ended, _) = deadlines
    assert "bob rolled" in first and ended - shown >= 4


async def test_a_refusal_that_is_slow_to_send_does_not_turn_the_board_back(stage):
    fake, board, shown = stage.fake, await stage.game(stage.ann, stage.bob), []
    fake.on_shown = lambda message: shown.append(text_of(message)) if message is board else None
    fake.rest_delay = lambda: 0.8 if fake.requests[-1].path.endswith("/messages") else 0.1
    for _ in range(2):
        await fake.say(stage.ann, stage.room, "stand")
    await asyncio.sleep(0.25)
    await fake.click(stage.bob, board, "Stand")
    await fake.quiet(1)
    ended = ["No game" in text for text in shown]
    assert ended == sorted(ended) and ended[-1]


async def test_a_proxys_403_is_not_a_closed_channel(stage):
    await stage.game(stage.ann, stage.bob)
    stage.fake.fail_next("PATCH /channels", 403, code=0)
    await stage.fake.say(stage.ann, stage.room, "roll")
    await stage.fake.until(lambda: "ann rolled" in latest(stage.room))
    assert stage.table().open


async def test_a_board_in_a_dm_that_closed_catches_up_at_the_next_click(stage):
    fake, board = stage.fake, await stage.low_hand()
    fake.fail_next("POST /interactions", 404, code=10062)
    fake.fail_next("PATCH /channels", 403, code=50001)
    await fake.click(stage.ann, board, "Hit", wait=False)
    await fake.until(lambda: not stage.snapshot(stage.private()).board_state.live and "code 50001" in stage.log)
    await fake.click(stage.ann, board, "Hit")
    assert "You have 3 " in text_of(board) and stage.private().state.total == 3


async def test_a_crash_while_showing_a_game_again_leaves_one_live_board(stage):
    fake = stage.fake
    await stage.low_hand()
    fake.on_shown = lambda _: stage.bot.process.kill()
    await fake.say(stage.ann, stage.dm, "what?")
    await stage.bot.process.wait()
    assert len(boards(stage.dm)) == 2
    fake.on_shown = lambda _: None
    await stage.bot.start()
    await fake.until(lambda: len(boards(stage.dm)) == 1)


async def test_a_board_deleted_while_the_database_is_locked_comes_back(stage):
    board = await stage.game(stage.ann, stage.bob)
    with closing(sqlite3.connect(stage.folder / "bot.db")) as other:
        other.execute("BEGIN IMMEDIATE")
        await stage.fake.delete_message(board)
        await asyncio.sleep(3.5)
    await stage.fake.until(lambda: boards(stage.room))
    assert "Closest to 21 wins" in latest(stage.room)


@pytest.mark.parametrize("by_click", [True, False])
async def test_an_answer_whose_reply_is_lost_during_a_slow_edit_leaves_the_board_right(stage, by_click):
    fake, board, delays = stage.fake, await stage.game(stage.ann, stage.bob, stage.cy), [0.7 if by_click else 2.5]
    fake.rest_delay = lambda: delays.pop() if delays else 0
    await fake.say(stage.ann, stage.room, "roll")  # Its slow edit keeps bob waiting.
    await fake.until(lambda: not delays)
    fake.fail_next("POST /interactions", 0, applied=True)
    if by_click:
        await fake.click(stage.bob, board, "Roll", wait=False)
    else:
        await fake.slash(stage.bob, stage.room, "board", _wait=False)
    await fake.quiet(1)
    await fake.until(lambda: len(boards(stage.room)) == 1 and stage.snapshot(stage.table()).shown)
    [board] = boards(stage.room)
    assert board.id == stage.live_id() and not board.ephemeral
    assert ("bob rolled" in text_of(board)) == by_click


async def test_an_old_board_loses_its_buttons_even_if_it_cannot_be_searched_for(stage):
    fake = stage.fake
    await stage.low_hand()
    fake.fail_next("GET /channels", 403, times=100)
    fake.fail_next("PATCH /channels", 503)
    await fake.say(stage.ann, stage.dm, "hit")
    await fake.until(lambda: "Could not take the buttons off" in stage.log)
    await fake.until(lambda: len(boards(stage.dm)) == 1)
    assert "You have 3 " in latest(stage.dm)


async def test_a_board_deleted_before_we_heard_of_it_does_not_cost_the_game(stage):
    """Posting again with the same nonce brings back the deleted message."""
    fake, board = stage.fake, await stage.game(stage.ann, stage.bob)
    fake.fail_next("POST /channels", 503, applied=True)
    await fake.delete_message(board)
    await fake.until(lambda: boards(stage.room))
    await fake.delete_message(boards(stage.room)[0])
    await fake.say(stage.ann, stage.room, "roll")
    await fake.until(lambda: "ann rolled" in latest(stage.room) and stage.snapshot(stage.table()).shown)
    assert [board.id for board in boards(stage.room)] == [stage.live_id()]


@pytest.mark.parametrize("while_down", [False, True])
async def test_a_game_is_released_when_its_channel_or_thread_goes(stage, while_down):
    fake = stage.fake
    rooms = [fake.add_channel(stage.guild), fake.add_thread(stage.room)]
    for room in rooms:
        await fake.click(stage.ann, await stage.game(stage.ann, stage.bob, room=room), "Roll")
    await fake.quiet(0.2)
    if while_down:
        await stage.bot.kill()
    for room in rooms:
        fake.delete_channel(room)
    if while_down:
        await stage.bot.start()
    await fake.until(lambda: not stage.query(queries.in_channels))
    await fake.quiet(1.2)
    assert not stage.dump()["results"] and not stage.query(queries.count, "refresh_at")


async def test_a_board_updates_after_its_interactions_token_has_expired(stage):
    board = await stage.game(stage.ann, stage.bob)
    stage.fake.token_lifetime = 0
    await stage.fake.say(stage.ann, stage.room, "roll")
    await stage.fake.until(lambda: "ann rolled" in text_of(board))
    assert 401 not in [request.status for request in stage.fake.requests]
