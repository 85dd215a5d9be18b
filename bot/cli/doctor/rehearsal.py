"""Carries out `dicejack doctor --channel`, which tries each kind of message in a channel, with no player or gateway."""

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
    """Posts, edits and deletes every kind of message in a channel, and reports how each went.

    It takes over SIGINT and SIGTERM, so that its messages are deleted even if it is stopped.
    """
    rehearsal, loop = Rehearsal(sender, markup, channel_id, report), asyncio.get_running_loop()
    acting = asyncio.create_task(rehearsal.run())
    for number in (signal.SIGINT, signal.SIGTERM):  # A signal stops the rehearsal, but not the tidying after it.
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
    """Tries our messages in one channel, and keeps track of them so that none is left there."""

    def __init__(self, sender: Sender, markup: layout.Markup, channel_id: int, report: Report) -> None:
        self._sender, self._markup, self._channel_id, self._report = sender, markup, channel_id, report
        self._posting: list[asyncio.Task[int]] = []
        self._posted_ids: set[int] = set()  # Our messages that are still in the channel.
        self._may_have_lost_a_post = False  # Whether a post may have landed without our learning its id.
        self._remedies = dict(REMEDIES)

    async def run(self) -> None:
        """Checks the channel and the bot's permissions, then posts, edits and deletes each sample, reporting on all."""
        client = self._sender.client
        assert client.user
        try:
            channel = await self._sender.call("see the channel", lambda: client.fetch_channel(self._channel_id))
        except RequestFailed as failure:
            return self._report_failure("Channel", "be seen", failure.reply)
        if not isinstance(channel, discord.TextChannel | discord.Thread | discord.VoiceChannel | discord.StageChannel):
            return self._report.add("FAIL", "Channel", "Games need a text channel or a thread of a server.")
        await self._check_permissions(channel, client.user.id)
        # Each sample is posted in one language and edited into the next.
        languages = itertools.cycle(i18n.ALL)
        kinds = await samples(client.user.id)
        for name, sample in kinds.items():
            await self._try_sample(name, sample, next(languages), next(languages))
        await self._try_repeated_nonce(kinds["A plain notice"])
        if not self._markup.emoji_ids:
            self._report.add("note", "Not checked", "our emoji. Try again a minute after `dicejack run` has started.")

    async def tidy(self) -> None:
        """Deletes our messages that are still in the channel, and reports a failure if any may be left.

        It first waits for any post that is on its way, as one may be after Ctrl-C.
        """
        await asyncio.gather(*self._posting, return_exceptions=True)
        await asyncio.gather(*map(self._delete, list(self._posted_ids)), return_exceptions=True)
        if self._posted_ids or self._may_have_lost_a_post:
            self._report.add("FAIL", "Tidying", "A message may be left in the channel. Delete it by hand.")

    async def _check_permissions(self, channel: discord.abc.GuildChannel | discord.Thread, bot_id: int) -> None:
        """Reports whether the bot has the permissions that it needs in the channel.

        If a voice chat lacks Connect, that becomes the remedy which later refusals give.
        """
        call, in_thread = self._sender.call, isinstance(channel, discord.Thread)
        try:
            guild = await call("see the server", lambda: self._sender.client.fetch_guild(channel.guild.id))
            me = await call("see the bot's roles", lambda: guild.fetch_member(bot_id))
            # Only a channel fetched through its guild knows the roles. A thread has its parent's permissions.
            place = await call(
                "see the channel", lambda: guild.fetch_channel(getattr(channel, "parent_id", channel.id))
            )
        except RequestFailed as failure:
            return self._report.add("warn", "Permissions", f"Discord did not give them ({failure}).")
        assert isinstance(place, discord.abc.GuildChannel)
        granted = discord.abc.GuildChannel.permissions_for(place, me)  # A subclass would hide what Connect implies.
        not_needed_here = "send_messages" if in_thread else "send_messages_in_threads"
        granted.update(**{not_needed_here: True})
        if isinstance(place, discord.VoiceChannel | discord.StageChannel) and not granted.connect:
            self._remedies |= dict.fromkeys((MISSING_ACCESS, MISSING_PERMISSIONS), CONNECT)
            self._report.add("FAIL", "Permissions", CONNECT)
        elif names := application.lacking(granted):
            self._report.add("FAIL", "Permissions", f"The bot lacks {names} here. {REMEDIES[MISSING_PERMISSIONS]}")
        else:
            self._report.add("ok", "Permissions", "it has all that it needs here")

    async def _try_sample(self, name: str, sample: Sample, first: str, second: str) -> None:
        """Posts a sample in the language `first`, edits it into `second`, reads it back, deletes it, and reports.

        A message with files, or of plain text, is not edited, since the bot never edits one in play.
        """
        edited = sample(i18n.translator(second))
        is_edited = not edited.files and "view" in layout.new_message(edited, self._markup)
        part = f"{name} ({first}, {second})" if is_edited else f"{name} ({first})"
        try:
            message_id = await self._post(sample, first, secrets.token_hex(10))
        except RequestFailed as failure:
            return self._report_failure(part, "be posted", failure.reply)
        edit = partial(self._request, "PATCH", f"/{message_id}", layout.as_json(layout.edit(edited, self._markup)))
        steps: dict[str, Callable[[], Awaitable[object]]] = {"edited": edit} if is_edited else {}
        steps |= {"read back": partial(self._read_back, message_id), "deleted": partial(self._delete, message_id)}
        went_well = True
        for step, request in steps.items():
            try:
                await request()
            except RequestFailed as failure:
                self._report_failure(part, f"be {step}", failure.reply)
                went_well = False
        if went_well:
            self._report.add("ok", part, f"posted, {'edited, ' * is_edited}read back and deleted")

    async def _read_back(self, message_id: int) -> None:
        """Raises `RequestFailed` unless the channel's history shows the message, as finding a lost post needs."""
        found = await self._sender.history("rehearse", self._channel_id, around=discord.Object(message_id))
        if not any(each.id == message_id and (each.content or each.components) for each in found):
            raise RequestFailed(Reply(200, {"code": MISSING_PERMISSIONS, "message": "it is not in the history"}))

    async def _try_repeated_nonce(self, sample: Sample) -> None:
        """Posts a sample twice with one nonce, and reports whether Discord made only one message. `tidy` deletes it."""
        part, nonce = "A repeated nonce", secrets.token_hex(10)
        try:
            message_ids = {await self._post(sample, i18n.DEFAULT, nonce) for _ in range(2)}
        except RequestFailed as failure:
            return self._report_failure(part, "be posted", failure.reply)
        if len(message_ids) > 1:
            self._report.add("FAIL", part, "It made a second message, so a lost reply can double a board. Report this.")
        else:
            self._report.add("ok", part, "it made only one message")

    async def _post(self, sample: Sample, locale: str, nonce: str) -> int:
        """Posts a sample silently in this language, and returns the message's id, which is noted for `tidy`.

        The post goes on if the caller is cancelled, so that its message can still be deleted.
        """
        screen = sample(i18n.translator(locale))._replace(pinged_role=None)
        body = layout.as_json(layout.new_message(screen, self._markup), silent=True, nonce=nonce)

        async def post() -> int:
            was_unsure, self._may_have_lost_a_post = self._may_have_lost_a_post, True
            try:
                message_id = int((await self._request("POST", "", body, screen.files))["id"])
            except RequestFailed as failure:
                self._may_have_lost_a_post = was_unsure or failure.reply.status is None
                raise
            self._posted_ids.add(message_id)
            self._may_have_lost_a_post = was_unsure
            return message_id

        self._posting.append(asyncio.create_task(post()))
        return await asyncio.shield(self._posting[-1])

    async def _delete(self, message_id: int) -> None:
        """Deletes one of our messages, and stops tracking it. A message that has gone already is no failure."""
        try:
            await self._request("DELETE", f"/{message_id}")
        except RequestFailed as failure:
            if failure.reply.code != UNKNOWN_MESSAGE:
                raise
        self._posted_ids.discard(message_id)

    async def _request(self, method: str, ending: str, body: Json | None = None, files: Sequence[File] = ()) -> Any:
        """Sends a request to the channel's `/messages` path plus `ending`, with retries, and returns the reply's body.

        Raises `TimeoutError` after `PATIENCE` seconds.
        """
        path = f"/channels/{self._channel_id}/messages{ending}"
        async with asyncio.timeout(PATIENCE):
            return await self._sender.send_with_retries(
                HttpRequest("rehearse", method, path, body, files, self._channel_id)
            )

    def _report_failure(self, part: str, step: str, reply: Reply) -> None:
        """Reports that `part` could not do `step`, such as "be posted", with Discord's reply and a remedy."""
        self._report.add(
            "FAIL", part, f"It could not {step} ({reply}). {self._remedies.get(reply.code) or _general_remedy(reply)}"
        )


def _general_remedy(reply: Reply) -> str:
    """Returns the advice for a failure whose error code has no remedy of its own."""
    if reply.refuses_the_content:
        return "Players will get a simpler form, if Discord takes that. Please report this line as a bug in Dicejack."
    return TRY_LATER
