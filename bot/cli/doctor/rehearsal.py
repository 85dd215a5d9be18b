"""`dicejack doctor --channel`: a dress rehearsal in one channel, with no player and no gateway."""

import asyncio
import itertools
import secrets
import signal
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from typing import Any

import discord

from bot import i18n
from bot.cli.doctor.report import Report
from bot.cli.doctor.samples import Sample, samples
from bot.games.game import Json
from bot.messaging import application, layout
from bot.messaging.reply import (
    ARCHIVED,
    AUTOMOD,
    CLOUDFLARE,
    LOCKED,
    UNKNOWN_CHANNEL,
    UNKNOWN_MESSAGE,
    Reply,
    RequestFailed,
)
from bot.messaging.sender import HttpRequest, Sender
from bot.screen import File

PATIENCE = 30  # Seconds for each request, with its retries and its wait under the rate limits.
MISSING_ACCESS, MISSING_PERMISSIONS = 50001, 50013
REMEDIES = {
    UNKNOWN_CHANNEL: "Check the id: right-click the channel, and Copy Link.",
    MISSING_ACCESS: (
        "Invite the bot to that server, and let it View Channel there, and Connect if it is a voice chat. "
        "In a private thread, mention it."
    ),
    MISSING_PERMISSIONS: "Allow that in Edit Channel > Permissions, and see that the bot is not timed out.",
    CLOUDFLARE: "That is Cloudflare, in front of Discord. If it lasts, try another host or address.",
    **dict.fromkeys((ARCHIVED, LOCKED), "Unlock the thread, or choose another channel."),
    **dict.fromkeys(AUTOMOD, "Exempt the bot's role in Server Settings > AutoMod."),
}
TRY_LATER = "Wait a little, and try again. If it lasts, see discordstatus.com and check the network."
CONNECT = "In a voice chat the bot also needs Connect. Allow that in Edit Channel > Permissions."
NOT_CHECKED = "answers to commands and taps, DMs, typed words, and the look. Those take a person: try /dice new."


async def rehearse(sender: Sender, markup: layout.Markup, channel_id: int, report: Report) -> None:
    rehearsal, loop = Rehearsal(sender, markup, channel_id, report), asyncio.get_running_loop()
    acting = asyncio.create_task(rehearsal.run())
    for number in (signal.SIGINT, signal.SIGTERM):  # Neither may cut the tidying short.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(acting.cancel))
    try:
        await acting
    except TimeoutError:
        report.add("FAIL", "Rehearsal", f"One request took over {PATIENCE} s, so the rest were not tried. {TRY_LATER}")
    except asyncio.CancelledError:
        report.add("FAIL", "Rehearsal", "It was stopped, so the rest was not tried.")
    finally:
        await rehearsal.tidy()
    report.add("note", "Not checked", NOT_CHECKED)


class Rehearsal:
    def __init__(self, sender: Sender, markup: layout.Markup, channel_id: int, report: Report) -> None:
        self._sender, self._markup, self._channel_id, self._report = sender, markup, channel_id, report
        self._posting: list[asyncio.Task[int]] = []
        self._up: set[int] = set()  # The ids of our messages.
        self._maybe_up = False
        self._remedies = dict(REMEDIES)

    async def run(self) -> None:
        client = self._sender.client
        assert client.user
        try:
            channel = await self._sender.call("see the channel", lambda: client.fetch_channel(self._channel_id))
        except RequestFailed as failure:
            return self._fail("Channel", "be seen", failure.reply)
        if not isinstance(channel, discord.TextChannel | discord.Thread | discord.VoiceChannel | discord.StageChannel):
            return self._report.add("FAIL", "Channel", "Games need a text channel or a thread of a server.")
        await self._permissions(channel, client.user.id)
        # Each is posted in one language and edited into the next.
        languages = itertools.cycle(i18n.ALL)
        kinds = await samples(client.user.id)
        for name, sample in kinds.items():
            await self._try(name, sample, next(languages), next(languages))
        await self._repeat(kinds["A plain notice"])
        if not self._markup.emoji_ids:
            self._report.add("note", "Not checked", "our emoji. Try again a minute after `dicejack run` has started.")

    async def tidy(self) -> None:
        """Also after Ctrl-C, when a post may still be on its way."""
        await asyncio.gather(*self._posting, return_exceptions=True)
        await asyncio.gather(*map(self._delete, list(self._up)), return_exceptions=True)
        if self._up or self._maybe_up:
            self._report.add("FAIL", "Tidying", "A message may be left in the channel. Delete it by hand.")

    async def _permissions(self, channel: discord.abc.GuildChannel | discord.Thread, bot_id: int) -> None:
        call, in_thread = self._sender.call, isinstance(channel, discord.Thread)
        try:
            guild = await call("see the server", lambda: self._sender.client.fetch_guild(channel.guild.id))
            me = await call("see the bot's roles", lambda: guild.fetch_member(bot_id))
            # Only a channel that the server gave has its roles at hand. A thread has its parent's permissions.
            place = await call(
                "see the channel", lambda: guild.fetch_channel(getattr(channel, "parent_id", channel.id))
            )
        except RequestFailed as failure:
            return self._report.add("warn", "Permissions", f"Discord did not give them ({failure}).")
        assert isinstance(place, discord.abc.GuildChannel)
        granted = discord.abc.GuildChannel.permissions_for(place, me)  # A subclass would hide what Connect implies.
        granted.update(**{"send_messages" if in_thread else "send_messages_in_threads": True})
        if isinstance(place, discord.VoiceChannel | discord.StageChannel) and not granted.connect:
            self._remedies |= dict.fromkeys((MISSING_ACCESS, MISSING_PERMISSIONS), CONNECT)
            self._report.add("FAIL", "Permissions", CONNECT)
        elif names := application.lacking(granted):
            self._report.add("FAIL", "Permissions", f"The bot lacks {names} here. {REMEDIES[MISSING_PERMISSIONS]}")
        else:
            self._report.add("ok", "Permissions", "it has all that it needs here")

    async def _try(self, name: str, sample: Sample, first: str, second: str) -> None:
        edited = sample(i18n.translator(second))
        is_edited = not edited.files and "view" in layout.new_message(edited, self._markup)  # As in play.
        part = f"{name} ({first}, {second})" if is_edited else f"{name} ({first})"
        try:
            message_id = await self._post(sample, first, secrets.token_hex(10))
        except RequestFailed as failure:
            return self._fail(part, "be posted", failure.reply)
        edit = partial(self._request, "PATCH", f"/{message_id}", layout.as_json(layout.edit(edited, self._markup)))
        steps: dict[str, Callable[[], Awaitable[object]]] = {"edited": edit} if is_edited else {}
        steps |= {"read back": partial(self._read_back, message_id), "deleted": partial(self._delete, message_id)}
        went_well = True
        for step, request in steps.items():
            try:
                await request()
            except RequestFailed as failure:
                self._fail(part, f"be {step}", failure.reply)
                went_well = False
        if went_well:
            self._report.add("ok", part, f"posted, {'edited, ' * is_edited}read back and deleted")

    async def _read_back(self, message_id: int) -> None:
        """As a lost post is searched for."""
        found = await self._sender.history("rehearse", self._channel_id, around=discord.Object(message_id))
        if not any(each.id == message_id and (each.content or each.components) for each in found):
            raise RequestFailed(Reply(200, {"code": MISSING_PERMISSIONS, "message": "it is not in the history"}))

    async def _repeat(self, sample: Sample) -> None:
        part, nonce = "A repeated nonce", secrets.token_hex(10)
        try:
            message_ids = {await self._post(sample, i18n.DEFAULT, nonce) for _ in range(2)}
        except RequestFailed as failure:
            return self._fail(part, "be posted", failure.reply)
        if len(message_ids) > 1:
            self._report.add("FAIL", part, "It made a second message, so a lost reply can double a board. Report this.")
        else:
            self._report.add("ok", part, "it made only one message")

    async def _post(self, sample: Sample, locale: str, nonce: str) -> int:
        screen = sample(i18n.translator(locale))._replace(pinged_role=None)
        body = layout.as_json(layout.new_message(screen, self._markup), silent=True, nonce=nonce)

        async def post() -> int:
            was_unsure, self._maybe_up = self._maybe_up, True
            try:
                message_id = int((await self._request("POST", "", body, screen.files))["id"])
            except RequestFailed as failure:
                self._maybe_up = was_unsure or failure.reply.status is None
                raise
            self._up.add(message_id)
            self._maybe_up = was_unsure
            return message_id

        self._posting.append(asyncio.create_task(post()))
        return await asyncio.shield(self._posting[-1])

    async def _delete(self, message_id: int) -> None:
        try:
            await self._request("DELETE", f"/{message_id}")
        except RequestFailed as failure:
            if failure.reply.code != UNKNOWN_MESSAGE:
                raise
        self._up.discard(message_id)

    async def _request(self, method: str, ending: str, body: Json | None = None, files: Sequence[File] = ()) -> Any:
        path = f"/channels/{self._channel_id}/messages{ending}"
        async with asyncio.timeout(PATIENCE):
            return await self._sender.send_with_retries(
                HttpRequest("rehearse", method, path, body, files, self._channel_id)
            )

    def _fail(self, part: str, step: str, reply: Reply) -> None:
        self._report.add(
            "FAIL", part, f"It could not {step} ({reply}). {self._remedies.get(reply.code) or _remedy(reply)}"
        )


def _remedy(reply: Reply) -> str:
    if reply.refuses_the_content:
        return "Players will get a simpler form, if Discord takes that. Please report this line as a bug in Dicejack."
    return TRY_LATER
