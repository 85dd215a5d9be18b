"""People who know only what is on their screens."""

import asyncio
import re
from collections import Counter

from tests.process.stage import labels
from tests.standin.models import text_of

PATIENCE = 3


def live_hash(message):
    return re.search(r"-# ([0-9a-f]{32})$", text_of(message))[1]


def game_on(board):
    """A puzzle shows no hash, since it has no secret."""
    return "daily" if "🧩" in text_of(board) else live_hash(board)


class Crowd:
    def __init__(self, fake, random):
        self.fake, self.random = fake, random
        self.asked = Counter()  # Draws asked for, by `game_on` and the person.
        self.paused = self.going_home = False

    async def think(self):
        await asyncio.sleep(self.random.uniform(0.2, 0.8))
        while self.paused:
            await asyncio.sleep(0.2)

    def board(self, channel, user):
        mine = (m for m in reversed(channel.messages[-60:]) if not m.ephemeral or m.invoker is user)
        boards = [message for message in mine if labels(message)]
        if boards and boards[0].ephemeral:  # Older ones keep their buttons, so the eye is on the one that last changed.
            return max(boards, key=lambda message: message.edited_id or message.id)
        return next(iter(boards), None)

    async def act(self, user, channel, board, label):
        """Click, type or command, then wait for the screen to change."""
        before, way = board and text_of(board), self.random.random()
        if label in ("Roll", "Hit"):
            self.asked[game_on(board), user.id] += 1
        if label.islower():
            await self.fake.slash(user, channel, label, _wait=False, **({"rounds": 5} if label == "blackjack" else {}))
        elif way < 0.25 and label not in ("Accept", "Try again") and not board.ephemeral:
            await self.fake.say(user, channel, label)
        elif way < 0.3 and label in ("Roll", "Stand", "Hit", "Stay"):
            await self.fake.slash(user, channel, label.lower(), _wait=False)
        else:
            await self.fake.click(user, board, label, wait=False)
        for _ in range(PATIENCE * 10):
            await asyncio.sleep(0.1)
            if (now := self.board(channel, user)) is not board or (now and text_of(now) != before):
                break

    async def play_alone(self, user, lobby):
        """`lobby` is the server channel that the games are asked for in."""
        channel = lobby if user.dms_closed else self.fake.dm(user)
        while True:
            await self.think()
            board = self.board(channel, user)
            choices = labels(board) if board else []
            if "Hit" in choices or "Roll" in choices:
                await self.act(user, channel, board, choices[self.random.random() < 0.35])
            elif "Try again" in choices:
                await self.act(user, channel, board, "Try again")
            elif self.going_home:
                await self.fake.slash(user, channel, "board", _wait=False)  # One may be open behind a lost answer.
                await asyncio.sleep(2)
            elif self.random.random() < 0.03:
                await self.act(user, channel, board, "daily")
            elif self.random.random() < 0.2:
                await self.act(user, channel, board, "dice solo")
            else:
                await self.act(user, lobby, self.board(lobby, user), "blackjack")

    async def compete(self, user, room, guests):
        """Only the host has `guests`."""
        while True:
            await self.think()
            board = self.board(room, user)
            text, choices = (text_of(board), labels(board)) if board else ("", [])
            own = re.search(rf"(\S+) \*\*(\d+)\*\* \**{user.name}\b", text)
            # A leader's row has a crown, so whether they are awaited is read from the line below.
            if "Accept" in choices and f"challenges **{user.name}**" in text:
                await self.act(user, room, board, "Accept")
            elif "Accept" in choices or "Begins by itself" in text:
                await asyncio.sleep(0.5)
            elif (
                own
                and "Roll" in choices
                and (own[1] in "⏳💤" or re.search(rf"Everyone|Waiting for .*({user.name}|\+)", text))
            ):
                await self.act(user, room, board, "Roll" if int(own[2]) < 18 else "Stand")
            elif "Join" in choices and f"**{user.name}**" not in text:
                await self.act(user, room, board, "Join")
            elif "Join" in choices and guests and not re.search(r"# 1 of \d+ seats", text):
                await self.act(user, room, board, "Start")
            elif guests and not self.going_home and "Roll" not in choices and "Join" not in choices:
                command, options = self.random.choice(
                    [
                        ("dice new", {}),
                        ("dice new", {"order": "seats"}),
                        ("dice match", {"games": 3}),
                        ("dice challenge", {"player": self.random.choice(guests)}),
                    ]
                )
                await self.fake.slash(user, room, command, _wait=False, **options)
                await asyncio.sleep(1)
