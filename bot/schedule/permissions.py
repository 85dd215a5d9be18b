"""Checks whether a channel or a role will do for a job: when it is chosen, and again each time that it is used."""

from enum import Enum

import discord

from bot.i18n import later
from bot.schedule.jobs import Night

TO_POST = discord.Permissions(view_channel=True, send_messages=True, read_message_history=True)


class Objection(Enum):
    """Says why a channel or a role will not do. Each value is the sentence that an admin reads."""

    NOT_A_TEXT_CHANNEL = later(
        "That must be a text channel of this server, and not a thread or a forum. Pick one as `channel`."
    )
    CHANNEL_IS_GONE = later("Its channel has been deleted. Use its command again, with another `channel`.")
    CANNOT_POST = later("In that channel I need View Channel, Send Messages and Read Message History.")
    YOU_CANNOT_CROWN = later("To turn the crown on, you need Manage Roles.")
    I_CANNOT_CROWN = later("For the crown I need Manage Roles. Turn it on in Server Settings > Roles, for my own role.")
    I_AM_TIMED_OUT = later("I'm timed out in this server, so I can't change the crown until that ends.")
    TOO_MANY_CROWNS = later("I have made five crowns today, which is my limit. The next comes within a day.")
    EVERYONE = later("I never ping everyone. Pick a role that people can choose to have.")
    ROLE_IS_GONE = later("The role to ping has been deleted. Pick another as `ping`.")
    YOU_CANNOT_PING = later(
        "You can't ping that role there, so nor will I. Allow anyone to mention it, or pick another."
    )
    I_CANNOT_PING = later("I can't ping that role. In its settings, allow anyone to mention it.")


def objection_to_posting(guild: discord.Guild, channel_id: int) -> Objection | None:
    """Returns why the bot cannot post in a channel and search it, or None if it can."""
    channel = guild.get_channel(channel_id)
    if not isinstance(channel, discord.TextChannel):
        return Objection.CHANNEL_IS_GONE
    if guild.me.is_timed_out():  # A time-out hides the bot's permissions only for a while, so the post is tried.
        return None
    return None if channel.permissions_for(guild.me) >= TO_POST else Objection.CANNOT_POST


def objection_to_crowning(guild: discord.Guild) -> Objection | None:
    """Returns why the bot cannot make, give or delete any role, or None if it can."""
    if guild.me.is_timed_out():
        return Objection.I_AM_TIMED_OUT
    return None if guild.me.guild_permissions.manage_roles else Objection.I_CANNOT_CROWN


def objection_to_pinging(guild: discord.Guild, night: Night) -> Objection | None:
    """Returns why game night's role cannot be pinged, or None if it can, or if there is no role or no channel."""
    channel = guild.get_channel(night.channel_id)
    if not night.role_id or not channel:
        return None
    role = guild.get_role(night.role_id)
    if not role:
        return Objection.ROLE_IS_GONE
    if role.is_default():
        return Objection.EVERYONE
    if role.mentionable:
        return None
    if night.may_ping_any_role and channel.permissions_for(guild.me).mention_everyone:
        return None
    return Objection.I_CANNOT_PING


def channel_for_welcome(guild: discord.Guild) -> int | None:
    """Returns the id of a channel where the bot can post and everyone can answer, preferring the system channel."""
    for channel in filter(None, (guild.system_channel, *guild.text_channels)):
        everyone = channel.permissions_for(guild.default_role)
        is_open_to_all = everyone.view_channel and everyone.send_messages
        if is_open_to_all and objection_to_posting(guild, channel.id) is None:
            return channel.id
    return None
