"""One ordering: the real use cases, publisher and clock, in two processes that crash, against a faulty Discord."""

import asyncio
import itertools
from random import Random
from types import SimpleNamespace
from unittest.mock import patch

import discord

from bot import clicks
from bot.chat import actions, opening, render
from bot.chat.allowance import Allowance
from bot.chat.boards import ledger
from bot.chat.boards.errands import Errands
from bot.chat.boards.publisher import Publisher
from bot.chat.call import now
from bot.chat.clock import Clock
from bot.errors import Refused
from bot.games import GAMES, chance
from bot.games.view import InChannel, InPrivate
from bot.i18n import ENGLISH
from bot.screens.boards import board
from bot.tables import opening as tables_opening
from bot.tables import queries, store
from bot.tables.opening import Setup
from bot.tables.request import Request, Via
from tests.croupier import private_setup
from tests.model.world import BOT, Discord, ProcessDatabase, VirtualLoop, empty_the_database, transact
from tests.standin.models import walk

GUILD, CHANNEL, PEOPLE = 5 << 22, 77, (11, 12)
EVENTS = 25


def buttons_of(message):
    return [item["custom_id"] for item in walk(message.get("components", [])) if "custom_id" in item]


class ModelCall:
    """As much of a `Call` as the boards use."""

    say = ENGLISH

    def __init__(self, world, user, private, via, message_id=None):
        self.world, self.guest, self.in_dm = world, False, private
        self.request = Request(world.new_id(), user, f"P{user}", None if private else GUILD, CHANNEL, now(), via)
        self.clicked = message_id and SimpleNamespace(id=message_id, flags=discord.MessageFlags())
        self.clicked_in_private, self.last_shown = bool(private and message_id), None
        self.clicked_table = via.table_id if message_id else None
        self.interaction = via is not Via.WORD
        self.dm_id = CHANNEL if private else None
        self.is_command, self.unanswered = via is Via.COMMAND, via is not Via.WORD

    async def acknowledge(self):
        self.unanswered = False

    async def answer(self, screen):
        self.unanswered = False

    tell = answer

    async def replace(self, screen):
        return await self.world.request(lambda: self.world.edit(self.clicked.id, render.edit(screen, render.Markup())))

    async def send(self, screen, public):
        self.unanswered = False
        return await self.world.request(lambda: self.world.post(CHANNEL, render.new_message(screen, render.Markup())))


class Process:
    def __init__(self, world, random, owns_the_shard):
        self.db, self.tasks, self.moves, self.bugs = ProcessDatabase(random), set(), 0, []
        markup = render.Markup()
        markup.bot_id = BOT
        self.boards = Publisher(self.db, Errands(world, markup, lambda view: True), self.spawn)
        if owns_the_shard:
            clock = Clock(
                self.db,
                self.boards,
                Allowance(1),
                lambda _: 0,
                lambda _: True,
                lambda _: asyncio.sleep(0, True),
                self.spawn,
            )
            clock.shard_up(0, events_lost=True)
            self.spawn(self._tick(clock))

    async def _tick(self, clock):
        while True:
            await clock.tick()
            await asyncio.sleep(1)

    def spawn(self, work):
        task = asyncio.create_task(work)
        self.tasks.add(task)
        task.add_done_callback(lambda _: task.cancelled() or not task.exception() or self.bugs.append(task.exception()))
        return task

    def serve(self, call, action, *args):
        async def serving():
            try:
                await action(call, self, *args)
            except Refused as refused:
                if refused.snapshot:
                    await self.boards.mend(call, refused.snapshot)

        self.spawn(serving())

    def crash(self):
        self.db.alive = False
        for task in self.tasks:
            task.cancel()


async def _play(seed):
    random = Random(seed)
    world, private, seen = Discord(random), random.random() < 0.5, []
    processes = [Process(world, random, owns_the_shard=number == 0) for number in range(2)]
    every_process = list(processes)
    world.on_message = lambda channel_id, message_id: processes[0].boards.channels.saw(channel_id, message_id)
    world.on_delete = lambda channel_id, gone: processes[0].spawn(
        processes[0].boards.messages_deleted(channel_id, {gone})
    )

    await asyncio.sleep(0.1)
    call = ModelCall(world, PEOPLE[0], private, Via.COMMAND)
    order = random.choice(["free", "seats"])
    setup = private_setup("blackjack", rounds=100) if private else Setup(GAMES["dice"], {"goal": 25, "order": order})
    location = InPrivate(PEOPLE[0]) if private else InChannel(CHANNEL)
    opened = transact(tables_opening.open_table, call.request, {"round_seconds": 40}, setup, location, CHANNEL).snapshot
    view = opened.view
    processes[0].serve(call, opening.present, opened, "")
    for user, word in [] if private else [(PEOPLE[1], "join"), (PEOPLE[1], "start")]:
        processes[0].serve(ModelCall(world, user, private, Via.WORD), actions.do, word)

    for _ in range(EVENTS):
        await asyncio.sleep(random.choice([0, 0.05, 0.2, 0.6, 2, 6]) * random.random())
        # A person may act on a board as it was a while ago.
        seen += [(key, each) for key, message in world.messages.items() for each in buttons_of(message)[:2]]
        user = PEOPLE[0] if private else random.choice(PEOPLE)
        number = random.randrange(2) if private else 0  # A channel's events all go to its shard.
        process, boards = processes[number], [key for key, message in world.messages.items() if buttons_of(message)]
        match random.choice(
            ["click"] * 5 + ["word"] * 3 + ["command", "board", "chat", "delete", "age", "403", "crash"]
        ):
            case "click" if seen:
                message_id, custom_id = random.choice(seen[-random.choice([2, 2, 12]) :])
                if (click := clicks.parse(custom_id)).action not in ("again", "review", "details"):
                    process.serve(ModelCall(world, user, private, click, message_id), actions.do, click.action)
            case "word" | "command" as way:
                call = ModelCall(world, user, private, Via.WORD if way == "word" else Via.COMMAND)
                process.serve(call, actions.do, random.choice(["hit", "stay"] if private else ["roll"]))
            case "board":
                process.serve(ModelCall(world, user, private, Via.COMMAND), actions.show_board)
            case "chat":
                for _ in range(random.choice([3, 8])):
                    world.on_message(CHANNEL, world.new_id())
            case "delete" if boards and transact(queries.count, "open_channel"):  # A finished board is not replaced.
                world.delete(random.choice(boards))
            case "age" if boards:
                world.messages[random.choice(boards)]["too_old"] = True
            case "403" if not private:
                world.timed_out_until = asyncio.get_running_loop().time() + 3
            case "crash":
                process.crash()
                processes[number] = Process(world, random, owns_the_shard=number == 0)
                every_process.append(processes[number])

    world.faulty = False
    for _ in range(300):
        await asyncio.sleep(3)
        if not transact(queries.count, "refresh_at") and not transact(queries.count, "open_channel"):
            break
    await asyncio.sleep(25)  # The last stalled request lands.
    requests = world.requests
    await asyncio.sleep(10)
    for process in processes:
        process.crash()
    await asyncio.sleep(0)
    return [*_audit(world, view.id, requests), *(repr(bug) for each in every_process for bug in each.bugs)]


def _audit(world, table_id, requests):
    live = [message for message in world.messages.values() if buttons_of(message)]
    truth = render.edit(board(transact(ledger.load, table_id).view, ENGLISH, True), render.Markup())
    if len(live) != 1:
        yield f"{len(live)} boards have buttons"
    elif live[0]["components"] != truth["components"]:
        yield "the board does not show the stored state"
    if world.requests != requests or transact(queries.count, "refresh_at"):
        yield "it never comes to rest"


def findings(seed):
    empty_the_database()
    if preparation := GAMES["dice"].preparation(GAMES["dice"].rules_in({"goal": 25}), 3):
        preparation()  # It would be done on a thread, which the virtual clock does not wait for.
    ids, seeds = itertools.count(1), (f"{seed}:{number}" for number in itertools.count())
    with (
        asyncio.Runner(loop_factory=VirtualLoop) as runner,
        patch.object(discord.utils, "utcnow", runner.get_loop().utcnow),
        patch.object(store, "new_id", ids.__next__),
        patch.object(chance, "new_seed", seeds.__next__),
    ):
        return [f"seed {seed}: {finding}" for finding in runner.run(_play(seed))]
