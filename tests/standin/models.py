"""What the stand-in keeps: people, places, messages and requests."""

from __future__ import annotations

import asyncio
import json
import re
import time
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

Json = dict[str, Any]
Files = dict[str, bytes]

EPOCH_MS = 1_420_070_400_000
EPHEMERAL, LOADING, COMPONENTS_V2 = 1 << 6, 1 << 7, 1 << 15
GUILDS, GUILD_MESSAGES, DIRECT_MESSAGES, MESSAGE_CONTENT = 1, 1 << 9, 1 << 12, 1 << 15
TEXT, DM, VOICE, THREAD, PRIVATE_THREAD = 0, 1, 2, 11, 12
EVERYONE, ADMIN = 0x58_0005_CC40, (1 << 53) - 1  # EVERYONE: read, send, react, embed, attach, threads.
VIEW, SEND, EMBED, ATTACH, HISTORY, SEND_IN_THREADS = (1 << bit for bit in (10, 11, 14, 15, 16, 38))
INVITE = VIEW | SEND | EMBED | ATTACH | HISTORY | SEND_IN_THREADS
MANAGE_ROLES, BOT_POSITION = 1 << 28, 10
OBFUSCATED = 1 << 17
JOINED = "2024-01-01T00:00:00+00:00"


class Violation(AssertionError):
    """The bot broke a rule that Discord enforces."""


@dataclass
class ApiError(Exception):
    status: int
    code: int
    text: str
    violation: bool = False
    retry_after: float = 0.05
    field: tuple[str, ...] = ()  # The path to what a 50035 objects to.


@dataclass(eq=False)
class User:
    id: int
    name: str
    bot: bool = False
    admin: bool = False
    dms_closed: bool = False
    locale: str = "en-US"

    def json(self) -> Json:
        return {"id": str(self.id), "username": self.name, "discriminator": "0", "avatar": None, "bot": self.bot}

    def member(self) -> Json:
        return {"user": self.json(), "roles": [], "joined_at": JOINED, "flags": 0, "deaf": False, "mute": False,
                "permissions": str(ADMIN if self.admin else EVERYONE)}  # fmt: skip


@dataclass(eq=False)
class Guild:
    """Every user is a member of every guild that they have not left."""

    id: int
    name: str
    has_bot: bool = True  # If not, the bot is there only through people's own installs.
    commands_only: bool = False  # It was added without the `bot` scope.
    bot_timed_out_until: float = 0  # Its channels refuse what the bot writes, while interactions work.
    unavailable: bool = False
    joined_at: str = JOINED
    locale: str = "en-US"
    roles: dict[int, Role] = field(default_factory=dict)  # Beside @everyone and the bot's own.
    bot_permissions: int = MANAGE_ROLES  # Those of its own role.
    bot_position: int = BOT_POSITION
    left: set[int] = field(default_factory=set)
    needs_two_factor: bool = False  # Of moderators, and the bot's owner has none.


@dataclass(eq=False)
class Role:
    id: int
    name: str
    permissions: int = 0
    position: int = 1
    holders: set[int] = field(default_factory=set)
    colour: int = 0
    hoist: bool = False

    def json(self) -> Json:
        return {
            "id": str(self.id),
            "name": self.name,
            "permissions": str(self.permissions),
            "position": self.position,
            "mentionable": True,
            "hoist": self.hoist,
            "colors": {"primary_color": self.colour},
        }


@dataclass(eq=False)
class Channel:
    id: int
    name: str
    type: int
    guild: Guild | None = None
    recipient: User | None = None
    parent: Channel | None = None
    messages: list[Message] = field(default_factory=list, repr=False)
    allowed: int = INVITE  # The bot's permissions here.
    bot_is_in: bool = True  # A private thread sends its commands to a bot that is not.
    archived: bool = False
    locked: bool = False
    slow_mode: int = 0

    def require(self, permissions: int) -> None:
        if self.guild and not (self.guild.has_bot and self.allowed & VIEW and self.bot_is_in):
            raise ApiError(403, 50001, "Missing Access")
        if self.guild and self.guild.unavailable:
            raise ApiError(503, 0, "Service Unavailable")
        if self.guild and permissions & ~self.allowed:
            raise ApiError(403, 50013, "Missing Permissions")

    def require_no_time_out(self) -> None:
        if self.guild and time.perf_counter() < self.guild.bot_timed_out_until:
            raise ApiError(403, 50013, "Missing Permissions")

    def where(self) -> Json:
        return {"channel_id": str(self.id)} | ({"guild_id": str(self.guild.id)} if self.guild else {})

    def json(self) -> Json:
        data: Json = {"id": str(self.id), "type": self.type, **self.where()}
        if self.recipient:
            return data | {"recipients": [self.recipient.json()]}
        if self.parent:
            meta = {
                "archived": self.archived,
                "locked": self.locked,
                "auto_archive_duration": 1440,
                "archive_timestamp": JOINED,
            }
            data |= {"parent_id": str(self.parent.id), "owner_id": "1", "thread_metadata": meta,
                     "message_count": 0, "member_count": 1}  # fmt: skip
        if not self.parent and not self.allowed & VIEW:  # Discord hides its name, and whom it is open to.
            closed = [{"id": str(self.guild.id), "type": 0, "allow": "0", "deny": str(VIEW)}]
            return data | {"name": "___hidden___", "position": 0, "flags": OBFUSCATED, "permission_overwrites": closed}
        denied = [{"id": str(self.guild.id + 1), "type": 0, "allow": "0", "deny": str(INVITE & ~self.allowed)}]
        return data | {"name": self.name, "position": 0, "permissions": str(EVERYONE),
                       "rate_limit_per_user": self.slow_mode, "bitrate": 64_000, "user_limit": 0,
                       "permission_overwrites": denied * (self.allowed != INVITE)}  # fmt: skip


@dataclass(eq=False)
class Message:
    id: int
    channel: Channel
    author: User
    content: str = ""
    embeds: list[Json] = field(default_factory=list)
    components: list[Json] = field(default_factory=list)
    flags: int = 0
    allowed_mentions: Json | None = None
    files: Files = field(default_factory=dict, repr=False)
    invoker: User | None = None  # The only user who sees it when it is ephemeral.
    edits: int = 0
    edited_id: int = 0  # When, as an id.
    deleted: bool = False
    too_old: bool = False  # Its edits are used up.
    published: bool = False  # So they are here too, in an announcement channel.

    @property
    def ephemeral(self) -> bool:
        return bool(self.flags & EPHEMERAL)


@dataclass(eq=False)
class Interaction:
    id: int
    user: User
    channel: Channel
    source: Message | None  # The message that was clicked.
    sent_at: float = field(default_factory=time.perf_counter)
    answered: asyncio.Event = field(default_factory=asyncio.Event, repr=False)
    latency: float | None = None  # Seconds from dispatch to the first answer.
    response: Json = field(default_factory=dict)  # The callback body: holds modals and autocomplete choices.
    original: Message | None = None
    followups: list[Message] = field(default_factory=list)
    duplicated: bool = False

    @property
    def message(self) -> Message:
        assert self.original, f"the interaction produced no message: {self.response}"
        return self.original


@dataclass
class Request:
    method: str
    path: str
    body: Any = None
    files: Files = field(default_factory=dict, repr=False)
    query: dict[str, str] = field(default_factory=dict)
    status: int = 0
    injected: bool = False  # It met a fault that a test asked for.
    at: float = field(default_factory=time.perf_counter)


@dataclass
class Fault:
    pattern: str
    error: ApiError
    times: int
    applied: bool


@dataclass
class Connection:
    """What a shard keeps across resumes."""

    shard: list[int]
    intents: int
    seq: int = 0
    backlog: deque[tuple[int, str]] = field(default_factory=lambda: deque(maxlen=5000))
    outbox: asyncio.Queue[str] | None = None

    def owns(self, guild: Guild | None) -> bool:
        return self.shard[0] == ((guild.id >> 22) % self.shard[1] if guild else 0)

    def send(self, event: str, data: Json) -> None:
        self.seq += 1
        frame = json.dumps({"op": 0, "t": event, "s": self.seq, "d": data})
        self.backlog.append((self.seq, frame))
        if self.outbox:
            self.outbox.put_nowait(frame)


def walk(components: Sequence[Json]) -> Iterator[Json]:
    """Every component, nested ones included, in display order."""
    for item in components:
        yield item
        yield from walk(item.get("components", []) + [item[k] for k in ("accessory", "component") if k in item])


def embed_texts(embed: Json) -> Iterator[tuple[str, str, int]]:
    yield "embed author", embed.get("author", {}).get("name") or "", 256
    yield "embed title", embed.get("title") or "", 256
    yield "embed description", embed.get("description") or "", 4096
    for item in embed.get("fields", []):
        yield "field name", item["name"], 256
        yield "field value", item["value"], 1024
    yield "embed footer", embed.get("footer", {}).get("text") or "", 2048


def text_of(message: Message) -> str:
    """The content, embed text and Components V2 text of a message, a piece per line.

    Our emoji are given as the numbers that stand in for them, so that a test reads the same with either.
    """
    embeds = [text for embed in message.embeds for _, text, _ in embed_texts(embed)]
    displays = [item["content"] for item in walk(message.components) if item["type"] == 10]
    return as_numbers("\n".join(filter(None, [message.content, *embeds, *displays])))


def as_numbers(text: str) -> str:
    """Our emoji, written as a board writes them until it has them."""
    for row in sorted(set(re.findall(r"(?:<:pile_\w+:\d+>)+", text)), key=len, reverse=True):
        tiles = [each.upper().rjust(2, "\xa0") for each in re.findall(r"pile_(\w+)", row)]
        text = text.replace(row, "`{}`".format("\xa0".join(tiles)))
    text = re.sub(r"<:card_hidden:\d+>", "`?`", text)
    for ending, form in ("", "`{}`"), ("_used", "~~{}~~"), ("_next", "**[{}]**"):
        for run in sorted(set(re.findall(rf"(?:<:(?:die|card)_\d+{ending}:\d+>)+", text)), key=len, reverse=True):
            text = text.replace(run, form.format(" ".join(re.findall(r"<:[a-z]+_(\d+)", run))))
    return text


def is_card(message: Message) -> bool:
    return any(item["type"] == 17 for item in message.components)
