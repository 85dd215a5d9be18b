"""Typed words, in channels and in DMs."""

import discord
from discord.ext import commands

from bot.chat import actions, opening, reports, words
from bot.chat.call import Call, server_of
from bot.chat.client import Dicejack
from bot.days.modes import Day
from bot.errors import Reason, Refused
from bot.games.blackjack import BLACKJACK
from bot.games.blackjack.rules import ROUNDS, rounds_in
from bot.games.daily import DAILY
from bot.i18n import later
from bot.screens import replies
from bot.tables.mode import Sitting
from bot.tables.opening import Setup


class Words(commands.Cog):
    def __init__(self, bot: Dicejack) -> None:
        self.bot = bot

    @commands.Cog.listener()
    async def on_message(self, message: discord.Message) -> None:
        bot = self.bot
        if not message.flags.ephemeral:
            bot.boards.channels.saw(message.channel.id, message.id)
        if message.author.bot or message.is_system() or not bot.user:
            return
        own_roles = [role.id for role in message.role_mentions if role.tags and role.tags.bot_id == bot.user.id]
        text, in_dm = words.without_mention(message.content, bot.user.id, own_roles), not server_of(message)
        meaning, pointer = words.parse(text, in_dm=in_dm), None if in_dm else _pointer(bot, message, text, own_roles)
        match meaning:
            case "daily":
                await bot.serve(message, opening.here_in_private, Setup(DAILY, mode=Day()))
            case str() if meaning.startswith("blackjack"):
                await bot.serve(message, _blackjack, meaning.partition(" ")[2])
            case "help":
                await bot.serve(message, reports.help_page)
            case "stats":
                await bot.serve(message, reports.stats, message.author)
            case str():
                await bot.serve(message, _do, meaning, None if in_dm else words.languages_of(text), pointer)
            case None if not (pointer or in_dm) or (await bot.get_context(message)).valid:
                pass  # It is chat, or another cog's command.
            case None if pointer:
                await bot.serve(message, _point, pointer)
            case None:
                await bot.serve(message, actions.ask_again, text)


def _pointer(bot: Dicejack, message: discord.Message, text: str, own_roles: list[int]) -> str | None:
    """What to say to something typed in a channel that was meant for the bot, should it be no move there."""
    if own_roles and not message.content:  # Without Message Content, it comes with no text.
        return replies.ROLE_MENTIONED
    if bot.boards.ephemerals.has_one_in(message.author.id, message.channel.id) and words.is_a_private_move(text):
        return replies.USE_BUTTONS
    return replies.POINTER if text != message.content.strip() else None


async def _blackjack(call: Call, bot: Dicejack, typed: str) -> None:
    if (rounds := rounds_in(typed)) is None:
        note = later("I didn't catch a number, so here is one hand. For more, type `blackjack 5`.") if typed else ""
        await opening.here_in_private(call, bot, Setup(BLACKJACK, mode=Sitting(1), note=note))
    elif rounds in ROUNDS:
        await opening.here_in_private(call, bot, Setup(BLACKJACK, {"rounds": rounds}, Sitting(rounds)))
    else:
        await call.tell(later("You can play 1 to 100 hands. Try `blackjack 10`."))


async def _point(call: Call, bot: Dicejack, sentence: str) -> None:
    if await bot.desk.may_speak(call):
        await call.tell(sentence)


async def _do(call: Call, bot: Dicejack, word: str, languages: frozenset[str] | None, pointer: str | None) -> None:
    call.request = call.request._replace(word_of=languages)
    try:
        await actions.do(call, bot, word)
    except Refused as refused:
        if not pointer or refused.reason not in (Reason.NO_GAME, Reason.NO_COMPETITION, Reason.NOT_SEATED):
            raise
        await _point(call, bot, pointer)


async def setup(bot: Dicejack) -> None:
    await bot.add_cog(Words(bot))
