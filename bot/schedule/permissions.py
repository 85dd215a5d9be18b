"""Whether a channel or a role will do. That is asked when it is chosen, and again each time that it is used."""

from enum import Enum

import discord

from bot.i18n import later
from bot.schedule.jobs import Schedule

TO_POST = discord.Permissions(view_channel=True, send_messages=True, read_message_history=True)


class Objection(Enum):
    NOT_A_TEXT_CHANNEL = later(
        "That must be a text channel of this server, and not a thread or a forum. Pick one as `channel`."
    )
    CHANNEL_IS_GONE = later("Its channel has been deleted. Use its command again, with another `channel`.")
    CANNOT_POST = later("In that channel I need View Channel, Send Messages and Read Message History.")
    YOU_CANNOT_CROWN = later("To turn the crown on, you need Manage Roles.")
    I_CANNOT_CROWN = later("For the crown I need Manage Roles. Turn it on in Server Settings > Roles, for my own role.")
    EVERYONE = later("I never ping everyone. Pick a role that people can choose to have.")
    ROLE_IS_GONE = later("The role to ping has been deleted. Pick another as `ping`.")
    YOU_CANNOT_PING = later(
        "You can't ping that role there, so nor will I. Allow anyone to mention it, or pick another."
    )
    I_CANNOT_PING = later("I can't ping that role. In its settings, allow anyone to mention it.")


def to_post_in(guild: discord.Guild, channel_id: int) -> Objection | None:
    if not isinstance(channel := guild.get_channel(channel_id), discord.TextChannel):
        return Objection.CHANNEL_IS_GONE
    # A time-out passes, and Discord's own refusal says so.
    return None if guild.me.is_timed_out() or channel.permissions_for(guild.me) >= TO_POST else Objection.CANNOT_POST


def to_ping(guild: discord.Guild, night: Schedule) -> Objection | None:
    channel = guild.get_channel(night.channel_id)
    if not night.role_id or not channel:
        return None
    if not (role := guild.get_role(night.role_id)):
        return Objection.ROLE_IS_GONE
    if role.is_default():
        return Objection.EVERYONE
    may_ping = role.mentionable or (night.may_ping_any_role and channel.permissions_for(guild.me).mention_everyone)
    return None if may_ping else Objection.I_CANNOT_PING


def for_a_welcome(guild: discord.Guild) -> int | None:
    """A channel where everyone can answer it."""
    for channel in filter(None, (guild.system_channel, *guild.text_channels)):
        everyone = channel.permissions_for(guild.default_role)
        if everyone.view_channel and everyone.send_messages and not to_post_in(guild, channel.id):
            return channel.id
    return None
