"""What we need to know of a word, a click or a command, as Discord sent it."""

from typing import NamedTuple, cast

import discord

from bot.chat.render import EPHEMERAL
from bot.core.game import Json, Person

GROUP_OR_OTHERS_DM = 2  # An interaction's context.
SERVER_INSTALL, USER_INSTALL = "0", "1"
THREADS, PRIVATE_THREAD = (10, 11, 12), 12  # Types of channel.
KEY = "dicejack"  # Where a command's source travels, in the data that discord.py hands on.


class Clicked(NamedTuple):
    """The button, and the message that it is on."""

    custom_id: str
    message_id: int
    ephemeral: bool


class Interaction(NamedTuple):
    application_id: str
    token: str
    locale: str
    app_permissions: discord.Permissions
    clicked: Clicked | None  # None for a command.


class Source(NamedTuple):
    event_id: int
    user_id: int
    name: str
    guild_id: int | None  # None in a DM, and for a guest.
    channel_id: int
    channel_type: int
    in_dm: bool
    guest: bool  # The bot can only answer: it came by a person's own install, or the server has only its commands.
    permissions: discord.Permissions  # The person's.
    interaction: Interaction | None  # None for a typed word.


def of_event(event: Json, client: discord.Client) -> Source:
    """For an interaction, from its JSON."""
    member = event.get("member", {})
    user, guild_id = member.get("user") or event["user"], int(event.get("guild_id", 0))
    in_dm = not guild_id and event.get("context") != GROUP_OR_OTHERS_DM
    installs = event.get("authorizing_integration_owners", {})
    own_install = USER_INSTALL in installs and SERVER_INSTALL not in installs
    guest = not in_dm and (own_install or not client.get_guild(guild_id))
    clicked = None
    if message := event.get("message"):
        clicked = Clicked(event["data"]["custom_id"], int(message["id"]), bool(message.get("flags", 0) & EPHEMERAL))
    app_permissions = discord.Permissions(int(event.get("app_permissions", 0)))
    return Source(
        event_id=int(event["id"]),
        user_id=int(user["id"]),
        name=member.get("nick") or user.get("global_name") or user["username"],
        guild_id=None if guest or in_dm else guild_id,
        channel_id=int(event["channel"]["id"]),
        channel_type=event["channel"]["type"],
        in_dm=in_dm,
        guest=guest,
        permissions=discord.Permissions(int(member.get("permissions", 0))),
        interaction=Interaction(
            event["application_id"], event["token"], event.get("locale", ""), app_permissions, clicked
        ),
    )


def of_command(command: discord.Interaction) -> Source:
    return cast(dict[str, Source], command.data)[KEY]


def of_message(message: discord.Message) -> Source:
    author, guild_id = message.author, server_of(message)
    permissions = discord.Permissions.none()
    if message.guild and isinstance(author, discord.Member):
        permissions = author.guild_permissions
    return Source(
        event_id=message.id,
        user_id=author.id,
        name=author.display_name,
        guild_id=guild_id,
        channel_id=message.channel.id,
        channel_type=0,  # Only the commands that open a table need it.
        in_dm=not guild_id,
        guest=False,
        permissions=permissions,
        interaction=None,
    )


def server_of(message: discord.Message) -> int | None:
    """None for a DM. `message.guild` is also None in a server that Discord has yet to describe to us."""
    return message.guild.id if message.guild else getattr(message.channel, "guild_id", None)


def person(user: discord.User | discord.Member) -> Person:
    return Person(user.id, user.display_name, user.bot)
