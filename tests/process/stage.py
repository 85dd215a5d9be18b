"""The real bot process, a server on the stand-in, and a way to look into (and rig) its database."""

import itertools
import re
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from bot.boards import transactions
from bot.boards.screens import board as board_of
from bot.db.connection import make_engine
from bot.games import chance
from bot.games.blackjack.rules import Hand
from bot.games.moves import By, Move
from bot.games.view import InChannel, InPrivate
from bot.i18n import ENGLISH
from bot.messaging import emoji, layout
from bot.tables import store
from tests.croupier import Croupier
from tests.standin.forked import ForkedBot
from tests.standin.models import is_card, text_of, walk
from tests.standin.process import BotProcess

ROOT = Path(__file__).parents[2]


def labels(message):
    return [item["label"] for item in walk(message.components) if "custom_id" in item]


def button(message, label):
    return next(item["custom_id"] for item in walk(message.components) if item.get("label") == label)


def boards(channel):
    return [message for message in channel.messages if is_card(message) and labels(message)]


def seated(lobby):
    crowd = re.search(r"(\d+) players:", text := text_of(lobby))
    return int(crowd[1]) if crowd else text.count("🙂") + text.count("🤖")


def latest(channel):
    return text_of(boards(channel)[-1]) if boards(channel) else ""


def said(channel):
    """What the bot has said there in plain text."""
    return [message.content for message in channel.messages if message.author.bot and message.content]


def true_text(table, fake):
    """What `text_of` gives for a table's board, if that is right."""
    markup = layout.Markup()
    markup.command_ids = {command["name"]: command["id"] for command in fake.commands.get(None, [])}
    body = layout.as_json(layout.edit(board_of(table.view(), ENGLISH, fake.message_content), markup))
    return "\n".join(item["content"] for item in walk(body["components"]) if "content" in item)


def give_emoji(fake):
    """As after a first start, so that tests do not wait for the uploads."""
    fake.emojis |= {name: {"id": str(10**18 + n), "name": name} for n, name in enumerate(emoji.pictures())}


def process(fake, folder, url, *args, name="bot", forked=False, **settings):
    give_emoji(fake)
    env, args = {"DATABASE_URL": url, "PYTHONPATH": str(ROOT), **settings}, args or ("-m", "bot", "run")
    kind = ForkedBot if forked and args[:2] == ("-m", "bot") else BotProcess
    return kind(fake, *args, log=folder / f"{name}.log", env=env, cwd=folder)


async def finish(stage, *args, timeout=120, **settings):
    """Runs a command to its end. Returns its status and its output."""
    other = await stage.another("-m", "bot", *args, name="other", **settings)
    other.log.unlink(missing_ok=True)
    with pytest.raises(RuntimeError, match="exited with"):
        await other.start(shards=99, timeout=timeout)
    output = other.log.read_text()
    assert "Traceback" not in output
    return other.process.returncode, output


class Stage(AsyncExitStack):
    expects_errors = False

    def __init__(self, fake, folder, forked=False):
        super().__init__()
        self.forked = forked
        self.fake, self.folder, self.url = fake, folder, f"sqlite:///{folder}/bot.db"
        self.guild = fake.add_guild()
        self.room = fake.add_channel(self.guild)
        self.ann, self.bob, self.cy = map(fake.add_user, ("ann", "bob", "cy"))
        self.dm = fake.dm(self.ann)

    async def __aenter__(self):
        self.bot = await self.another()
        return self

    async def another(self, *args, **settings):
        return await self.enter_async_context(
            process(self.fake, self.folder, self.url, *args, forked=self.forked, **settings)
        )

    @property
    def log(self):
        return self.bot.log.read_text()

    def query(self, work, *args):
        with Croupier(make_engine(self.url)) as club:
            return club.run(work, *args)

    async def told(self, interaction):
        """What an interaction was told in private, at once or after its board was redrawn."""

        def private():
            answers = interaction.original, *interaction.followups
            return [each for each in answers if each and each.ephemeral and text_of(each)]

        await self.fake.until(private)
        return text_of(private()[-1])

    def true_board(self, table):
        return true_text(table, self.fake)

    def dump(self):
        with Croupier(make_engine(self.url)) as club:
            return club.dump()

    def shows_stored_hand(self, board):
        hand = self.private().state
        return f"You have {hand.total} `{' '.join(map(str, hand.cards))}`" in text_of(board)

    def table(self, room=None):
        return self.query(store.open_at, InChannel((room or self.room).id))

    def shows_round(self, number):
        table = self.table()
        return table.state.round == number and self.snapshot(table).shown

    def private(self):
        return self.query(store.open_at, InPrivate(self.ann.id))

    def snapshot(self, table):
        return self.query(transactions.load, table.id)

    def live_id(self):
        return self.snapshot(self.table()).board_state.live.message.message_id

    async def game(self, host, *others, room=None, settle=True, **options):
        board = (await self.fake.slash(host, room or self.room, "dice new", **options)).message
        for user in others:
            await self.fake.click(user, board, "Join", wait=False)
        await self.fake.until(lambda: seated(board) == len(others) + 1 + options.get("computers", 0))
        await self.fake.click(host, board, "Start")
        await self.fake.until(lambda: "Roll" in labels(board))
        if settle:
            await self.fake.quiet()
        return board

    async def hand(self, *cards, where=None):
        """Opens a long sitting for ann, and makes its open hand one that draws these cards."""
        await self.fake.slash(self.ann, where or self.dm, "blackjack", rounds=100)
        await self.fake.quiet()
        seeds = (f"{n:032x}" for n in itertools.count())
        seed = next(s for s in seeds if all(card in (None, chance.draw(s, 0, n, 11)) for n, card in enumerate(cards)))
        deal = tuple(chance.draw(seed, 0, n, 11) for n in range(4))

        def rig(tx):
            table = store.open_at(tx, InPrivate(self.ann.id))
            table.seed, table.state, table.just_finished = seed, Hand(15, deal[:2], deal[2:]), []
            table.moves = [Move(0, "deal", deal, By.DEALER)]
            store.save_quietly(tx, table)

        self.query(rig)
        return boards(where or self.dm)[-1]

    async def low_hand(self, where=None):
        """Two hits cannot end it."""
        return await self.hand(1, 1, None, None, 1, where=where)
