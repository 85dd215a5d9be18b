"""No event ends the bot, whatever it holds."""

import asyncio
import copy
from functools import partial
from random import Random

import msgspec

from bot.boards.screens import board as board_of
from bot.i18n import ENGLISH
from bot.messaging import layout
from bot.tables import store
from tests.process.stage import boards, labels, latest
from tests.standin.models import text_of

HALF_AN_EMOJI = "\ud83d"
JUNK = [None, 7, -1, 2**70, 1.5, True, "", "x", "7", [], [None], {}, {"id": None}]


def fields(data):
    """Each field of an event, at any depth, as its holder and its key."""
    for key, value in data.items() if isinstance(data, dict) else enumerate(data):
        if key not in ("components", "embeds"):  # A board's own would outnumber all the rest.
            yield data, key
            if isinstance(value, dict | list):
                yield from fields(value)


def garbled(data, random):
    data = copy.deepcopy(data)
    holder, key = random.choice(list(fields(data)))
    match random.choice(["drop", "null", "retype", "half"]):
        case "drop":
            del holder[key]
        case "null":
            holder[key] = None
        case "retype":
            holder[key] = random.choice(JUNK)
        case "half":
            for holder, key in fields(data):
                if key in ("content", "username", "nick", "name", "value") and isinstance(holder[key], str):
                    holder[key] += random.choice([HALF_AN_EMOJI, f" {HALF_AN_EMOJI}\0", ""])
    return data


async def test_garbled_events_neither_end_the_bot_nor_spoil_what_it_stores(offstage):
    stage, fake, random = offstage, offstage.fake, Random(1)
    fake.limits, fake.rest_delay, fake.reply_delay = None, lambda: 0, lambda: 0
    await stage.bot.start()
    session, dispatch = set(fake.connections), fake.dispatch
    fake.dispatch = lambda event, data, *rest, **how: dispatch(
        event, garbled(data, random) if random.random() < 0.6 else data, *rest, **how
    )
    for _ in range(60):
        guild, people = fake.add_guild(), [fake.add_user("ann", admin=True), fake.add_user("bob")]
        room = random.choice([fake.add_channel(guild), fake.add_thread(fake.add_channel(guild))])
        fake.update_channel(room, slow_mode=1)
        for _ in range(15):
            user = random.choice(people)
            where = random.choice([room, room, fake.dm(user)])
            mine = [board for board in boards(where) if not board.ephemeral or board.invoker is user]
            if mine and random.random() < 0.5:
                await fake.click(user, mine[-1], random.choice(labels(mine[-1])), wait=False)
            elif random.random() < 0.3:
                await fake.say(user, where, random.choice(["join", "start", "roll", "hit", "blackjack 2", "hi"]))
            else:
                command, options = random.choice(
                    [
                        ("dice new", {"goal": 8, "computers": 1, "order": "free"}),
                        ("dice match", {"games": 2, "pace": "quick"}),
                        ("dice challenge", {"player": people[1], "seconds": 60}),
                        ("blackjack", {"rounds": 2}),
                        ("daily", {}),
                        ("stats", {"player": people[0]}),
                        ("settings", {"goal": 9, "hints": True, "language": "de"}),
                    ]
                )
                await fake.slash(user, room if command == "settings" else where, command, _wait=False, **options)
            await asyncio.sleep(0.004)
        random.choice([fake.remove_bot, partial(fake.set_outage, unavailable=True), fake.add_channel])(guild)
    fake.dispatch = dispatch
    fake.violations.clear()
    await fake.until(lambda: not fake._in_flight)

    assert "Closest to 21 wins" in text_of(await stage.game(stage.ann, stage.bob, settle=False))
    assert set(fake.connections) == session
    stored = stage.dump()
    assert len(stored["tables"]) > 60 and stage.log.count("Skipped") > 30
    for row in stored["tables"]:
        screen = board_of(stage.query(store.by_id, row["id"]).view(), ENGLISH, True)
        assert msgspec.json.encode(layout.as_json(layout.edit(screen, layout.Markup())))
    assert not [line for line in stage.log.splitlines() if "faulty" in line or "Background" in line or "tick" in line]
    await stage.bot.kill()
    await fake.until(lambda: not fake._in_flight)
    fake.violations.clear()  # An answer to an id that was garbled is refused.


async def test_half_an_emoji_in_a_name_or_in_chat_is_left_out(stage):
    fake, stage.ann.name = stage.fake, f"ann{HALF_AN_EMOJI}"
    await stage.game(stage.ann, stage.bob)
    await fake.say(stage.bob, stage.room, f"hi {HALF_AN_EMOJI}")
    fake.fail_next("POST /channels", 503, applied=True)  # So that this chat is also read back, in a search.
    await fake.delete_message(boards(stage.room)[0])
    await fake.say(stage.ann, stage.room, "roll")
    await fake.until(lambda: "ann rolled" in latest(stage.room) and stage.snapshot(stage.table()).shown)
    await fake.say(stage.ann, stage.dm, "blackjack 100")
    await fake.until(lambda: boards(stage.dm))
    await fake.say(stage.ann, stage.dm, f"oops{HALF_AN_EMOJI}")
    await fake.until(lambda: "oops is invalid" in latest(stage.dm))


async def test_an_interaction_is_served_without_its_channel_if_it_can_be(stage):
    fake, board, dispatch = stage.fake, await stage.game(stage.ann, stage.bob), stage.fake.dispatch

    def with_only(*keys):
        def altered(event, data, *rest, **how):
            if event == "INTERACTION_CREATE":
                channel = {key: data["channel"][key] for key in keys}
                data = {key: value for key, value in data.items() if key != "channel"}
                data |= {"channel": channel} if channel else {}
            dispatch(event, data, *rest, **how)

        fake.dispatch = altered

    with_only("id", "type")
    await fake.click(stage.ann, board, "Roll")
    with_only()
    await fake.click(stage.bob, board, "Roll")
    await fake.until(lambda: stage.shows_round(2))
    assert "How to play" in await stage.told(await fake.slash(stage.cy, stage.room, "help"))
    assert "which channel" in await stage.told(await fake.slash(stage.cy, stage.room, "dice new"))


async def test_an_interaction_whose_token_is_not_text_is_skipped(stage):
    fake, dispatch = stage.fake, stage.fake.dispatch
    fake.dispatch = lambda event, data, *rest, **how: dispatch(event, data | {"token": []}, *rest, **how)
    await fake.slash(stage.ann, stage.room, "dice new", _wait=False)
    await fake.until(lambda: "not whole" in stage.log or "could not be handled" in stage.log)
    fake.dispatch = dispatch
    assert "could not be handled" not in stage.log
    assert not stage.dump()["tables"]
