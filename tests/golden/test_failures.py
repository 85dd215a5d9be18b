"""Each kind of request, refused in each way: what the player is told, and what is logged. failures/ has it all."""

import logging

import pytest

from bot.chat import emoji, registration
from bot.cli.simulator import simulated_server
from bot.results import champions
from tests.golden.theatre import Theatre

REFUSALS = {
    400: (50035, "Invalid Form Body"),
    403: (50013, "Missing Permissions"),
    404: (10008, "Unknown Message"),
    429: (0, "You are being rate limited."),
    503: (0, "Service Unavailable"),
}
FIRST_ANSWER = ("POST", "/interactions/*")


class Outage(Theatre):
    """A scene sets the stage quietly, calls `refuse`, and then does the deed. Only each message's first words show."""

    def refuse(self, method, path, times=None):
        code, message = REFUSALS[self.status]
        self.lines = []
        self.env.inject_error(method, path, status=self.status, code=code, message=message, times=times)

    @property
    def tries(self):
        """How many refusals it takes for a board to be given up."""
        return {400: 2, 429: 3, 503: 3}.get(self.status, 1)

    async def duel(self, **options):
        await self.command(self.ann, "dice new", **options)
        await self.tap(self.bob, "join")
        await self.tap(self.ann, "start")

    def messages(self, where=None):
        return f"/channels/{(where or self.room).id}/messages"

    def _read(self, message):
        said = [line for part in super()._read(message) for line in part.split("\n") if not line.startswith("┌")]
        has = ["buttons"] * bool(self.buttons(message)) + [file["filename"] for file in message.attachments]
        first_words = [line.strip("│# ") for line in said[:2] if line[0] not in "[("]
        yield " ".join([*first_words, *(f"+{each}" for each in has)])


async def an_answer(play):
    play.refuse(*FIRST_ANSWER, times=play.tries + (play.status == 400))
    await play.command(play.ann, "help")


async def a_page_that_is_turned(play):
    await play.command(play.ann, "leaderboard")
    play.refuse(*FIRST_ANSWER, times=play.tries + (play.status == 400))
    await play.tap(play.ann, "rank-dice-week")


async def the_answer_to_confirm(play):
    await play.command(play.ann, "mydata delete")
    play.refuse(*FIRST_ANSWER, times=play.tries + (play.status == 400))
    await play.tap(play.ann, "forget")


async def a_private_board(play):
    play.refuse(*FIRST_ANSWER, times=play.tries)
    await play.command(play.ann, "dice solo")


async def a_shared_board_as_an_answer(play):
    play.refuse(*FIRST_ANSWER, times=play.tries)
    await play.command(play.ann, "dice new")


async def a_board_after_a_tap(play):
    await play.duel()
    play.refuse(*FIRST_ANSWER, times=play.tries)
    await play.tap(play.ann, "roll")


async def a_picture_after_its_placeholder(play):
    await play.command(play.ann, "blackjack")
    await play.type(play.ann, "stay", play.dm(play.ann))
    play.refuse("PATCH", "/webhooks/*", times=3 if play.status >= 429 else 1)
    await play.command(play.ann, "stats")


async def a_follow_up(play):
    await play.duel()
    play.refuse("POST", "/webhooks/*", times=3)
    await play.tap(play.ann, "auto")


async def the_answer_to_a_word(play):
    play.refuse("POST", play.messages(play.dm(play.ann)), times=3 if play.status >= 429 else 1)
    await play.type(play.ann, "help", play.dm(play.ann))


async def opening_a_dm(play):
    play.refuse("POST", "/users/@me/channels")
    await play.command(play.ann, "blackjack")


async def a_board_in_a_dm(play):
    play.refuse("POST", play.messages(play.dm(play.ann)))
    await play.command(play.ann, "blackjack")


async def an_edit_of_a_board(play):
    await play.duel()
    play.refuse("PATCH", play.messages() + "/*")
    await play.type(play.ann, "roll")


async def a_new_board_in_a_channel(play):
    await play.duel()
    play.refuse("POST", play.messages())
    await play._step("the board is deleted", play.ann.delete(play.room.history()[-1]))


async def a_search_for_a_lost_board(play):
    await play.duel()
    play.env.inject_error("POST", play.messages(), status=503)
    play.refuse("GET", play.messages())
    await play._step("the board is deleted, and its first replacement fails", play.ann.delete(play.room.history()[-1]))


async def a_challenges_ping(play):
    play.refuse("POST", play.messages())
    await play.command(play.ann, "dice challenge", player=play.bob)


async def the_notice_after_a_restart(play):
    await play.duel()
    play.refuse("POST", play.messages())
    await play.restart()


async def taking_the_buttons_off_an_old_board(play):
    await play.duel()
    play.refuse("PATCH", play.messages() + "/*")
    await play.command(play.ann, "board")


async def deleting_an_old_ping(play):
    await play.duel(order="seats")
    play.refuse("DELETE", play.messages() + "/*")
    await play.tap(play.ann, "roll")


async def a_daily_post(play):
    play.refuse("POST", play.messages())
    await play.command(play.ann, "schedule daily")
    await play.command(play.ann, "settings")


async def a_search_for_a_daily_post(play):
    play.refuse("GET", play.messages())
    await play.wait(1)
    await play.restart()
    await play.command(play.ann, "schedule daily")


async def taking_back_a_champions_role(play):
    await play.env.bot.db.write(champions.crown, play.env.guild.id, play.bob.id, 1)
    play.refuse("DELETE", "/guilds/*")
    await play.command(play.bob, "mydata delete", quietly=True)
    await play.tap(play.bob, "forget")


async def retiring_a_private_board(play):
    await play.command(play.ann, "dice solo")
    play.refuse("PATCH", "/webhooks/*")
    await play.command(play.ann, "roll")


async def registering_the_commands(play):
    play.refuse("PUT", "/applications/*/commands")
    play.env.bot.spawn(registration.provide(play.env.bot.tree, play.env.bot.wire, play.env.bot.markup, register=True))
    await play.wait(2)


async def listing_the_commands(play):
    play.refuse("GET", "/applications/*/commands")
    play.env.bot.spawn(registration.provide(play.env.bot.tree, play.env.bot.wire, play.env.bot.markup, register=False))
    await play.wait(2)


async def listing_the_emoji(play):
    play.refuse("GET", "/applications/*/emojis")
    play.env.bot.spawn(emoji.provide(play.env.bot.wire, play.env.bot.application_id, play.env.bot.markup, upload=False))
    await play.wait(2)


SCENES = [value for name, value in list(globals().items()) if getattr(value, "__module__", "") == __name__][1:]


@pytest.mark.parametrize("scene", SCENES)
async def test_no_request_fails_in_silence(scene, rig, caplog, compare, only_our_games):
    caplog.set_level(logging.INFO, "bot.chat.reply")
    told = []
    for status in REFUSALS:
        rig([2, 3, 4, 5], [3])
        async with simulated_server() as server:
            (play := Outage(server)).status = status
            caplog.clear()
            await scene(play)
            await play.wait(3)
            play.env.backend.faults.clear()
            play.lines += ["(Discord recovers)"]
            await play.wait(6)
        logged = [play._plain(entry.getMessage(), 0) for entry in caplog.records if entry.name.startswith("bot")]
        assert any(line.startswith("Could not") and f"HTTP {status}" in line for line in logged)
        assert not [entry for entry in caplog.records if entry.levelno >= logging.ERROR]
        shown = "".join(f"{line}\n" for line in play.lines if line and not line.endswith("seconds pass"))
        told.append(f"## {status}\n{shown}" + "".join(f"log: {line}\n" for line in logged))
    compare(f"failures/{scene.__name__}", "\n".join(told))
