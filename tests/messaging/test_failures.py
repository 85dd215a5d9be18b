"""Each kind of request, refused in each way: the host can read why, and the player is told or gets it later."""

import logging
import re

import pytest

from bot.cli.demo.simulator import text_of
from bot.messaging import application
from tests.golden.theatre import Theatre

REFUSALS = {
    400: (50035, "Invalid Form Body"),
    403: (50013, "Missing Permissions"),
    429: (0, "You are being rate limited."),
    503: (0, "Service Unavailable"),
}
RESPONSE = "POST", "/interactions/*"


class Outage(Theatre):
    """A scene sets the stage, calls `refuse`, and acts. It returns a pattern of what must be on the screen at last."""

    def refuse(self, method, path, times=None):
        code, message = REFUSALS[self.status]
        self.env.inject_error(method, path, status=self.status, code=code, message=message, times=times)

    async def duel(self, **options):
        await self.command(self.ann, "dice new", **options)
        await self.tap(self.bob, "join")
        await self.tap(self.ann, "start")

    def messages(self, where=None):
        return f"/channels/{(where or self.room).id}/messages"

    def on_screen(self):
        messages = [each for channel in self.env.backend.messages.values() for each in channel.values()]
        return "\n".join(text_of(each) for each in messages if each.author_id == self.env.bot.user.id)


async def an_answer(play):
    play.refuse(*RESPONSE, times=1)
    await play.command(play.ann, "help")
    return "How to play|wouldn't take my answer"


async def a_page_that_is_turned(play):
    await play.command(play.ann, "leaderboard")
    play.refuse(*RESPONSE, times=1)
    await play.tap(play.ann, "rank-dice-week")
    return "this week"


async def the_answer_to_confirm(play):
    await play.command(play.ann, "mydata delete")
    play.refuse(*RESPONSE, times=1)
    await play.tap(play.ann, "forget")
    return "Done"


async def a_private_board(play):
    play.refuse(*RESPONSE, times=1)
    await play.command(play.ann, "dice solo")
    return "aiming for 21|Your game is safe"


async def a_shared_board_as_an_answer(play):
    play.refuse(*RESPONSE, times=1)
    await play.command(play.ann, "dice new")
    return "Who plays dice"


async def a_board_after_a_tap(play):
    await play.duel()
    play.refuse(*RESPONSE, times=1)
    await play.tap(play.ann, "roll")
    return "Ann rolled"


async def a_file_after_its_placeholder(play):
    play.refuse("PATCH", "/webhooks/*", times=1)
    await play.command(play.ann, "mydata export")
    return "wouldn't take the file"


async def a_follow_up(play):
    await play.command(play.ann, "dice solo", dm := play.dm(play.ann))
    first_roll = play.buttons(play.board(dm))["roll"]
    await play.tap(play.ann, first_roll, dm)
    play.refuse("POST", "/webhooks/*", times=1)
    await play.tap(play.ann, first_roll, dm)
    return "didn't play it|wouldn't take my answer"


async def the_answer_to_a_word(play):
    play.refuse("POST", play.messages(play.dm(play.ann)), times=1)
    await play.type(play.ann, "help", play.dm(play.ann))
    return "How to play|wouldn't take my answer"


async def opening_a_dm(play):
    play.refuse("POST", "/users/@me/channels")
    await play.command(play.ann, "blackjack")
    return "(?s)I can't DM you.*You have" if play.status < 429 else "couldn't open our DMs"


async def a_board_in_a_dm(play):
    play.refuse("POST", play.messages(play.dm(play.ann)))
    await play.command(play.ann, "blackjack")
    return "You have"


async def an_edit_of_a_board(play):
    await play.duel()
    play.refuse("PATCH", play.messages() + "/*")
    await play.type(play.ann, "roll")
    return "Ann rolled"


async def a_search_for_a_lost_board(play):
    await play.duel()
    play.env.inject_error("POST", play.messages(), status=503)
    play.refuse("GET", play.messages())
    await play.ann.delete(play.room.history()[-1])
    return "Closest to 21 wins"


async def a_challenges_ping(play):
    play.refuse("POST", play.messages())
    await play.command(play.ann, "dice challenge", player=play.bob)
    return "challenges you"


async def the_notice_after_a_restart(play):
    await play.duel()
    play.refuse("POST", play.messages())
    await play.restart()
    return "the game has resumed"


async def taking_the_buttons_off_an_old_board(play):
    await play.duel()
    play.refuse("PATCH", play.messages() + "/*")
    await play.command(play.ann, "board")
    return "(?s)^(?!.*Closest to 21 wins.*Closest to 21 wins).*Closest to 21 wins"


async def a_daily_post(play):
    play.refuse("POST", play.messages())
    await play.command(play.ann, "schedule daily")
    await play.command(play.ann, "settings")
    return "⚠️"


async def retiring_a_private_board(play):
    await play.command(play.ann, "dice solo")
    play.refuse("PATCH", "/webhooks/*")
    await play.command(play.ann, "roll")
    return "2, aiming for 21"


async def registering_the_commands(play):
    play.refuse("PUT", "/applications/*/commands")
    bot = play.env.bot
    bot.spawn(application.register_commands(bot.tree, bot.sender, bot.markup, register=True))
    await play.command(play.ann, "help")
    return "How to play"


async def listing_the_emoji(play):
    play.refuse("GET", "/applications/*/emojis")
    await play.restart()
    await play.command(play.ann, "dice solo")
    await play.tap(play.ann, "roll")
    return "`2`"


SCENES = [value for value in list(globals().values()) if getattr(value, "__module__", "") == __name__][1:]


@pytest.mark.parametrize("status", REFUSALS)
@pytest.mark.parametrize("scene", SCENES)
async def test_no_request_fails_in_silence(scene, status, simulated, rig, caplog):
    caplog.set_level(logging.INFO, "bot")
    rig([2, 3, 4, 5], [3])
    (play := Outage(simulated)).status = status
    expected = await scene(play)
    await play.wait(2)
    play.env.backend.faults.clear()
    for _ in range(10):
        if re.search(expected, play.on_screen()):
            break
        await play.wait(1)
    assert re.search(expected, play.on_screen())
    assert f"HTTP {status}" in caplog.text and REFUSALS[status][1] in caplog.text
    assert not [entry for entry in caplog.records if entry.levelno >= logging.ERROR]
