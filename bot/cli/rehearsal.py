"""`dicejack doctor --channel`: a dress rehearsal in one channel, with no player and no gateway."""

import asyncio
import itertools
import secrets
import signal

import discord

from bot import i18n
from bot.chat import registration, render
from bot.chat.call import Files
from bot.chat.reply import ARCHIVED, AUTOMOD, CLOUDFLARE, LOCKED, UNKNOWN_CHANNEL, UNKNOWN_MESSAGE, Reply
from bot.chat.wire import Failure, Http, Wire
from bot.cli.report import Report
from bot.cli.samples import Sample, samples
from bot.games.game import Json

PATIENCE = 30  # Seconds for each request, with its retries and its wait under the rate limits.
THREADS, VOICE_CHATS, FORUMS_AND_CATEGORIES = (10, 11, 12), (2, 13), (4, 15, 16)  # Types of channel.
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


async def rehearse(wire: Wire, markup: render.Markup, channel_id: int, report: Report) -> None:
    rehearsal, loop = Rehearsal(wire, markup, channel_id, report), asyncio.get_running_loop()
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
    def __init__(self, wire: Wire, markup: render.Markup, channel_id: int, report: Report) -> None:
        self._wire, self._markup, self._channel_id, self._report = wire, markup, channel_id, report
        self._posting: list[asyncio.Task[Reply]] = []
        self._up: set[str] = set()  # The ids of our messages.
        self._maybe_up = False
        self._remedies = dict(REMEDIES)

    async def run(self) -> None:
        try:
            channel = await self._wire.fetch("see the channel", f"/channels/{self._channel_id}")
            me = await self._wire.fetch("see who the bot is", "/users/@me")
        except Failure as failure:
            return self._fail("Channel", "be seen", failure.reply)
        if channel["type"] in FORUMS_AND_CATEGORIES or not channel.get("guild_id"):
            return self._report.add("FAIL", "Channel", "Games need a text channel or a thread of a server.")
        await self._permissions(channel, me["id"])
        # Each is posted in one language and edited into the next.
        languages = itertools.cycle(i18n.ALL)
        kinds = await samples(int(me["id"]))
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

    async def _permissions(self, channel: Json, bot_id: str) -> None:
        server, in_thread = f"/guilds/{channel['guild_id']}", channel["type"] in THREADS
        try:
            roles = await self._wire.fetch("list the roles", f"{server}/roles")
            member = await self._wire.fetch("see the bot's roles", f"{server}/members/{bot_id}")
            if in_thread:
                channel = await self._wire.fetch("see the thread's channel", f"/channels/{channel['parent_id']}")
        except Failure as failure:
            return self._report.add("warn", "Permissions", f"Discord did not give them ({failure}).")
        granted = _permissions_in(channel, roles, member["roles"], bot_id)
        unused = "send_messages" if in_thread else "send_messages_in_threads"
        granted.update(**{unused: True})
        if channel["type"] in VOICE_CHATS and not granted.connect:
            self._remedies |= dict.fromkeys((MISSING_ACCESS, MISSING_PERMISSIONS), CONNECT)
            self._report.add("FAIL", "Permissions", CONNECT)
        elif names := registration.lacking(granted):
            self._report.add("FAIL", "Permissions", f"The bot lacks {names} here. {REMEDIES[MISSING_PERMISSIONS]}")
        else:
            self._report.add("ok", "Permissions", "it has all that it needs here")

    async def _try(self, name: str, sample: Sample, first: str, second: str) -> None:
        edited = sample(i18n.translator(second))
        is_edited = not render.files(edited) and "content" not in render.new_message(
            edited, self._markup
        )  # As in play.
        part = f"{name} ({first}, {second})" if is_edited else f"{name} ({first})"
        if not (reply := await self._post(sample, first, secrets.token_hex(10))).ok:
            return self._fail(part, "be posted", reply)
        message_id, failures = reply.body["id"], {}
        if (
            is_edited
            and not (reply := await self._request("PATCH", f"/{message_id}", render.edit(edited, self._markup))).ok
        ):
            failures["be edited"] = reply
        # As a lost post is searched for.
        if not (reply := await self._request("GET", f"?around={message_id}&limit=5")).ok:
            failures["be read back"] = reply
        elif not any(each["id"] == message_id and (each["content"] or each["components"]) for each in reply.body):
            failures["be read back"] = Reply(200, {"code": MISSING_PERMISSIONS, "message": "it is not in the history"})
        if not (reply := await self._delete(message_id)).ok:
            failures["be deleted"] = reply
        for step, reply in failures.items():
            self._fail(part, step, reply)
        if not failures:
            self._report.add("ok", part, f"posted, {'edited, ' * is_edited}read back and deleted")

    async def _repeat(self, sample: Sample) -> None:
        part, nonce = "A repeated nonce", secrets.token_hex(10)
        replies = [await self._post(sample, i18n.DEFAULT, nonce) for _ in range(2)]
        if refusal := next((reply for reply in replies if not reply.ok), None):
            self._fail(part, "be posted", refusal)
        elif replies[0].body["id"] != replies[1].body["id"]:
            self._report.add("FAIL", part, "It made a second message, so a lost reply can double a board. Report this.")
        else:
            self._report.add("ok", part, "it made only one message")

    async def _post(self, sample: Sample, locale: str, nonce: str) -> Reply:
        screen = sample(i18n.translator(locale))
        body = render.new_message(screen, self._markup, render.SILENT) | {"nonce": nonce, "enforce_nonce": True}

        async def post() -> Reply:
            was_unsure, self._maybe_up = self._maybe_up, True
            if (reply := await self._request("POST", "", body, render.files(screen))).ok:
                self._up.add(reply.body["id"])
            self._maybe_up = was_unsure or reply.status is None
            return reply

        self._posting.append(asyncio.create_task(post()))
        return await asyncio.shield(self._posting[-1])

    async def _delete(self, message_id: str) -> Reply:
        if (reply := await self._request("DELETE", f"/{message_id}")).ok or reply.code == UNKNOWN_MESSAGE:
            self._up.discard(message_id)
        return reply

    async def _request(self, method: str, ending: str, body: Json | None = None, files: Files = ()) -> Reply:
        path = f"/channels/{self._channel_id}/messages{ending}"
        async with asyncio.timeout(PATIENCE):
            return await self._wire.insist(Http("rehearse", method, path, body, files, self._channel_id))

    def _fail(self, part: str, step: str, reply: Reply) -> None:
        self._report.add(
            "FAIL", part, f"It could not {step} ({reply}). {self._remedies.get(reply.code) or _remedy(reply)}"
        )


def _remedy(reply: Reply) -> str:
    if reply.refuses_the_content:
        return "Players will get a plainer form, if Discord takes that. Please report this line as a bug in Dicejack."
    return TRY_LATER


def _permissions_in(channel: Json, roles: list[Json], own_roles: list[str], bot_id: str) -> discord.Permissions:
    """In Discord's order: the roles, then the channel's overrides for @everyone, for those roles and for the bot."""
    everyone, granted = channel["guild_id"], 0
    for role in roles:
        granted |= int(role["permissions"]) if role["id"] in (everyone, *own_roles) else 0
    if discord.Permissions(granted).administrator:
        return discord.Permissions.all()
    for whose in ([everyone], own_roles, [bot_id]):
        overrides = [each for each in channel.get("permission_overwrites", []) if each["id"] in whose]
        for override in overrides:
            granted &= ~int(override["deny"])
        for override in overrides:
            granted |= int(override["allow"])
    return discord.Permissions(granted)
