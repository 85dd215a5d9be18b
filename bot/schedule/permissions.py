"""Whether a channel or a role will do. That is asked when it is chosen, and again each time that it is used."""

from enum import Enum

import discord

from bot.i18n import later

TO_POST = discord.Permissions(view_channel=True, send_messages=True, read_message_history=True)


class Objection(Enum):
    NO_CHANNEL = later(
        "That must be a text channel of this server, and not a thread or a forum. Pick one as `channel`."
    )
    CANNOT_POST = later("In that channel I need View Channel, Send Messages and Read Message History.")
    NO_ROLE = later("That role no longer exists. Pick another.")
    NOT_A_PLAIN_ROLE = later("That role is everyone's, or belongs to a bot or to boosts. Make a new one for this.")
    HAS_POWERS = later("That role has permissions that others lack, here or in a channel. Make a new one with none.")
    I_CANNOT_GIVE = later("To give a role I need Manage Roles. Turn it on in Server Settings > Roles, for my own role.")
    ABOVE_ME = later("That role isn't below mine. Drag it lower in Server Settings > Roles.")
    ABOVE_THE_ADMIN = later("Whoever picks that role needs Manage Roles, and a role above it.")
    YOU_CANNOT_PING = later(
        "You can't ping that role there, so nor will I. Allow anyone to mention it, or pick another."
    )
    I_CANNOT_PING = later("I can't ping that role. In its settings, allow anyone to mention it.")


def to_post_in(guild: discord.Guild, channel_id: int) -> Objection | None:
    if not isinstance(channel := guild.get_channel(channel_id), discord.TextChannel):
        return Objection.NO_CHANNEL
    # A time-out passes, and Discord's own refusal says so.
    return None if guild.me.is_timed_out() or channel.permissions_for(guild.me) >= TO_POST else Objection.CANNOT_POST


def to_give(guild: discord.Guild, role_id: int, below_role_id: int | None) -> Objection | None:
    """A champion's role must never be a way to power."""
    if not (role := guild.get_role(role_id)):
        return Objection.NO_ROLE
    if role.is_default() or role.managed:
        return Objection.NOT_A_PLAIN_ROLE
    is_allowed_more = any(channel.overwrites_for(role).pair()[0].value for channel in guild.channels)
    if is_allowed_more or not role.permissions <= guild.default_role.permissions:
        return Objection.HAS_POWERS
    if below_role_id and not ((ceiling := guild.get_role(below_role_id)) and role < ceiling):
        return Objection.ABOVE_THE_ADMIN
    if not guild.me.guild_permissions.manage_roles:
        return Objection.I_CANNOT_GIVE
    return None if role < guild.me.top_role else Objection.ABOVE_ME


def to_ping(role: discord.Role, channel: discord.abc.GuildChannel, admin: discord.Member) -> Objection | None:
    if role.is_default():
        return Objection.NOT_A_PLAIN_ROLE
    for member, objection in (admin, Objection.YOU_CANNOT_PING), (channel.guild.me, Objection.I_CANNOT_PING):
        rights = channel.permissions_for(member)
        if not rights.send_messages or not (role.mentionable or rights.mention_everyone):
            return objection
    return None


def for_a_welcome(guild: discord.Guild) -> int | None:
    channels = (each.id for each in (guild.system_channel, *guild.text_channels) if each)
    return next((channel_id for channel_id in channels if not to_post_in(guild, channel_id)), None)
