"""Plays a scene through the real cogs in simcord, and writes down all that the players see."""

import hashlib
import json
import re
from datetime import UTC, datetime
from unittest.mock import patch

from simcord import actors, interactions
from simcord.components import walk_components

from bot.cli.demo.simulator import simulated_bot, skip_ahead

ROW, TEXT, SEPARATOR, CONTAINER = 1, 10, 14, 17
BUTTON_STYLES = {1: " blue", 2: "", 3: " green", 4: " red", 5: " link"}


class Theatre:
    """In a transcript, `>` is what someone does, and `+`, `~` and `-` are a message posted, edited and deleted.

    `(die_4)` and `(card_11)` are our emoji for a die and a card, and `</help>` is a command that can be clicked.
    """

    def __init__(self, server):
        self.env, self.room, (self.ann, self.bob, self.cy), users = server
        self.users = {user.id: user for user in users}
        self.lines = []
        self.everything_read = set()
        self._on_screen = {}
        self._numbers = {}
        self._aliases = {}

    def newcomer(self, name):
        user = self.env.create_user(name)
        self.users[user.id] = user
        return self.env.guild.add_member(user)

    def dm(self, person):
        return self.users[person.id].dm_channel

    def heard(self):
        """All that has been shown since the last time this was asked."""
        shown, self.lines = "\n".join(line for line in self.lines if not line.startswith(">")), []
        return shown

    def note(self, text):
        self.lines += [f"## {text}", ""]

    def board(self, where=None, having=None):
        """The newest message there that has that button, or else any."""
        messages = [each for each in self.env.backend.messages[(where or self.room).id].values() if self.buttons(each)]
        return ([message for message in messages if having in self.buttons(message)] or messages)[-1]

    def buttons(self, message):
        """The ids of a message's buttons, by the action that each names."""
        ids = [item["custom_id"] for item in walk_components(message.components) if "custom_id" in item]
        return {custom_id.split(":")[1]: custom_id for custom_id in ids}

    def button(self, action):
        """Its id on the newest message that has it."""
        return self.buttons(self.board(having=action))[action]

    async def type(self, person, words, where=None, **how):
        in_dm = where is not None and where.id == self.dm(person).id
        sending = self.users[person.id].send_dm(words) if in_dm else person.send(where or self.room, words)
        await self._step(f"{person.name} types {words!r} in {self._place(where or self.room)}", sending, **how)

    async def command(self, person, name, where=None, *, discord_says=None, quietly=False, hurried=False, **options):
        in_dm = where is not None and where.id == self.dm(person).id
        user = self.users[person.id]
        sending = user.slash(name, **options) if in_dm else person.slash(where or self.room, name, **options)
        usage = " ".join([f"/{name}", *(f"{key}:{getattr(value, 'name', value)}" for key, value in options.items())])
        action = f"{person.name} uses {usage} in {self._place(where or self.room)}"
        assert (
            await self._step(action, sending, discord_says=discord_says, quietly=quietly, hurried=hurried)
        ).acknowledged

    async def tap(self, person, button, where=None, *, on=None, **how):
        """`button` is an action on the newest board, or a whole id, which may be from an earlier state of it."""
        message = on or self.board(where, having=button.split(":")[1] if ":" in button else button)
        custom_id = self.buttons(message).get(button, button)
        actor = person if self.env.backend.get_channel(message.channel_id).guild_id else self.users[person.id]
        sending = actors._component_interaction(actor, message, {"custom_id": custom_id, "component_type": 2})
        action = f"{person.name} taps {custom_id} on message {self._number(message.id)}"
        assert (await self._step(action, sending, **how)).acknowledged

    async def wait(self, seconds):
        await self._step(f"{seconds} seconds pass", self.env.advance_time(seconds))

    async def skip_to(self, moment):
        await self._step(
            f"it is {moment:%a %d %b, %H:%M} UTC", skip_ahead(self.env, (moment - self.env.now()).total_seconds())
        )

    async def restart(self, *, words=True):
        async def restarting():
            await self.env.restart_bot(simulated_bot(self.env.bot.db, words=words))
            with self.env._bot_scope():  # simcord describes its servers before any cog is there to hear.
                for guild in self.env.bot.guilds:
                    self.env.bot.dispatch("guild_available", guild)

        await self._step("the bot restarts", restarting())

    async def _step(self, action, doing, *, discord_says=None, quietly=False, hurried=False):
        """`discord_says` overrides fields of an interaction. A step takes a second, unless it is `hurried`."""

        def altered(*args, real=interactions.base_payload, **kwargs):
            record, payload = real(*args, **kwargs)
            return record, payload | (discord_says or {})

        with patch.object(interactions, "base_payload", altered):
            result = await doing
        began = self.env.backend.clock.now().timestamp()
        if not hurried:
            await self.env.advance_time(1)
        changes = list(self._changes(began))
        if not quietly:
            self.lines += [self._plain(line, began) for line in (f"> {action}", *changes, "")]
        return result

    def _changes(self, now):
        before, self._on_screen = self._on_screen, {}
        for messages in self.env.backend.messages.values():
            for message in messages.values():
                if message.author_id == self.env.backend.bot_user.id:
                    self._on_screen[message.id] = shown = list(self._read(message))
                    if shown != before.get(message.id):
                        private = ", seen by one person" if message.is_ephemeral else ""
                        place = self._place(self.env.backend.get_channel(message.channel_id))
                        sign = "~" if message.id in before else "+"
                        yield f"{sign} message {self._number(message.id)} in {place}{private}"
                        yield from (f"    {line}".rstrip() for line in "\n".join(shown).split("\n"))
        for message_id in sorted(before.keys() - self._on_screen.keys()):
            yield f"- message {self._number(message_id)}"

    def _read(self, message):
        items = list(walk_components(message.components))
        self.everything_read |= {
            message.content or "",
            *(item.get("label") or item.get("content", "") for item in items),
        }
        assert not message.embeds
        if message.content:
            yield message.content
        for item in message.components:
            if item["type"] == CONTAINER:
                yield f"┌ #{item['accent_color']:06x}"
                yield from (f"│ {line}" for part in item["components"] for line in _part(part).split("\n"))
            else:
                yield _part(item)
        for file in message.attachments:
            if contents := _contents(file["filename"], self.env.backend.cdn.get(file["url"])):
                yield f"({file['filename']})\n{contents}"
        if message.ping_user_ids:
            yield "(pings " + ", ".join(self.users[user_id].name for user_id in message.ping_user_ids) + ")"

    def _place(self, channel):
        owner = next((user for user in self.users.values() if self._dm_id(user) == channel.id), None)
        return f"{owner.name}'s DM" if owner else f"#{channel.name}"

    def _dm_id(self, user):
        return self.env.backend.dm_channels.get(user.id)

    def _number(self, message_id):
        return self._numbers.setdefault(message_id, len(self._numbers) + 1)

    def _plain(self, line, now):
        """Without what differs from run to run, and with invisible characters spelt out."""
        line = re.sub(r"<t:(\d+):R>", lambda stamp: f"<in {int(stamp[1]) - now:.0f} s>", line)
        line = re.sub(
            r"<t:(\d+):[tfFdD]>", lambda stamp: f"<{datetime.fromtimestamp(int(stamp[1]), UTC):%d %b %H:%M}>", line
        )
        line = re.sub(r"<:(\w+):\d+>", r"(\1)", line)
        line = re.sub(r"<(/[a-z ]+):\d+>", r"<\1>", line)
        line = re.sub(r"\b\d{17,19}\b", lambda number: self._alias(int(number[0])), line)
        return re.sub("[\u200b-\u200f\u2066-\u2069]", lambda sign: ascii(sign[0])[1:-1], line)

    def _alias(self, number):
        if number in self.users:
            return self.users[number].name
        return self._aliases.setdefault(number, f"id{len(self._aliases) + 1}")


def _part(item):
    if item["type"] == ROW:
        return " ".join(map(_button, item["components"]))
    return item["content"] if item["type"] == TEXT else "──" if item["type"] == SEPARATOR else "(file)"


def _button(button):
    label = " ".join(filter(None, [button.get("emoji", {}).get("name"), button["label"]]))
    return f"[{label}{BUTTON_STYLES[button['style']]} | {button.get('custom_id') or button['url']}]"


def _contents(name, data):
    if len(data) > 6000:
        return f"{len(data)} bytes, SHA-256 {hashlib.sha256(data).hexdigest()[:16]}"
    if name.endswith(".json"):
        return "\n".join(f"{key}: {json.dumps(value)}" for key, value in json.loads(data).items())
    return data.decode()
