"""Many people at one board."""

import asyncio
import json
import random
import re

from tests.process.stage import button, labels
from tests.process.together import Evening
from tests.standin.models import text_of


def later_requests(fake):
    """Follow-ups, and edits of an answer."""
    return [request for request in fake.requests if request.path.startswith("/webhooks/")]


async def a_match_of(stage, seats):
    fake, people = stage.fake, [stage.fake.add_user(f"p{n}") for n in range(seats)]
    board = (await fake.slash(people[0], stage.room, "dice match", pace="classic")).message
    await asyncio.gather(*(fake.click(person, board, "Join") for person in people[1:]))
    await fake.click(people[0], board, "Start")
    await fake.until(lambda: "Roll" in labels(board))
    await fake.quiet(0.3)
    return people, board


async def test_50_taps_on_auto_get_one_response_each(stage):
    fake, (people, board) = stage.fake, await a_match_of(stage, 51)
    taps = await asyncio.gather(*(fake.click(person, board, "Auto") for person in people[1:]))
    await fake.until(lambda: text_of(board) == stage.true_board(stage.table()))
    assert all(tap.original.ephemeral and "Auto is on" in text_of(tap.original) for tap in taps)
    assert not later_requests(fake) and 429 not in [request.status for request in fake.requests]


async def test_a_tap_on_an_old_button_gets_one_response_and_the_board_is_still_mended(stage):
    fake, board = stage.fake, await stage.game(stage.ann, stage.bob, goal=100)
    old, first_round = {label: button(board, label) for label in ("Roll", "Hint", "Rules")}, list(board.components)
    for person in (stage.ann, stage.bob):
        await fake.click(person, board, "Roll")
    await fake.until(lambda: stage.shows_round(2))
    for label, answer in ("Roll", "didn't play it"), ("Hint", "💡"), ("Rules", "Closest to"):
        board.components = first_round  # As if Discord had lost the last edit.
        tap = await fake.click(stage.ann, board, old[label])
        assert tap.original.ephemeral and answer in text_of(tap.original)
        await fake.until(lambda: stage.shows_round(2) and text_of(board) == stage.true_board(stage.table()))
    assert not later_requests(fake)


async def test_a_board_never_goes_back_however_slowly_its_edits_land(stage):
    fake, (people, board) = stage.fake, await a_match_of(stage, 25)
    awaited, delays = [], random.Random(1)

    def count_the_awaited(message):
        if message is board and button(board, "Roll").endswith(":101"):
            names = re.search(r"(?m)^⏳ (.*)", text_of(board))[1]
            awaited.append(len(re.findall(r"p\d+", names)) + int((re.findall(r"\+(\d+)", names) or [0])[0]))
        elif message is board:
            awaited.append(0)

    fake.on_shown, fake.rest_delay = count_the_awaited, lambda: delays.uniform(0, 0.4)
    fake.stall_next("POST /interactions", 2)
    for person in people:
        await fake.click(person, board, "Roll", wait=False)
        await asyncio.sleep(0.04)
    await fake.until(lambda: stage.shows_round(2))
    await fake.quiet(0.5)
    assert awaited == sorted(awaited, reverse=True) and awaited[-1] == 0
    assert not later_requests(fake)


async def test_25_tap_and_type_through_a_game_of_piles_together(stage):
    fake, people, delays = stage.fake, [stage.fake.add_user(f"p{n}") for n in range(25)], random.Random(1)
    evening = Evening(stage, thinking=lambda: delays.uniform(0, 1), typing=0.3)
    await evening.open(*people, games=1)
    await evening.play(*people)
    assert len(evening.taps) > 100 and evening.words > 30 and not evening.went_back and not evening.rows_lost()
    assert not later_requests(fake) and 429 not in [request.status for request in fake.requests]
    moves = json.loads(stage.dump()["games"][0]["record"])["moves"]
    assert not [move for move in moves if move["by"] == "timeout"]


async def test_a_kill_at_any_instant_of_piles_together_loses_nothing(stage):
    fake, people, delays = stage.fake, [stage.fake.add_user(f"p{n}") for n in range(6)], random.Random(2)
    fake.limits, evening = None, Evening(stage, thinking=lambda: delays.uniform(0, 0.3), typing=0.3)
    await evening.open(*people, games=1)
    playing = asyncio.create_task(evening.play(*people))
    for kills in range(1, 4):
        await fake.until(lambda kills=kills: len(evening.first_shown) > 2 * kills)
        await asyncio.sleep(delays.uniform(0, 0.5))
        await stage.bot.restart()
    await playing
    assert evening.rows_shown[1] and not evening.rows_lost()
    assert len(stage.dump()["matches"]) == 1 and len(stage.dump()["tallies"]) == 2 * len(people)
    fake.violations = [violation for violation in fake.violations if "too late" not in violation]
