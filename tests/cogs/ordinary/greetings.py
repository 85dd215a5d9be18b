"""A cog as discord.py's own guide would have it, which knows nothing of Dicejack."""

import discord
from discord import app_commands
from discord.ext import commands


class Counter(discord.ui.View):
    @discord.ui.button(label="0")
    async def count(self, interaction, button):
        button.label = str(int(button.label) + 1)
        await interaction.response.edit_message(view=self)


class Feedback(discord.ui.Modal, title="Feedback"):
    name = discord.ui.TextInput(label="Name", custom_id="name")

    async def on_submit(self, interaction):
        await interaction.response.send_message(f"Thanks, {self.name.value}!")


class Greetings(commands.Cog):
    def __init__(self, bot):
        self.bot, self.heard = bot, []

    @commands.Cog.listener()
    async def on_message(self, message):
        self.heard.append(message.content)

    @commands.Cog.listener()
    async def on_message_edit(self, before, after):
        self.heard.append(f"{before.content} > {after.content}")

    @commands.Cog.listener()
    async def on_reaction_add(self, reaction, user):
        self.heard.append(str(reaction.emoji))

    @commands.command()
    async def trial_hello(self, context):
        await context.send(f"Hello, {context.author.name}! @everyone")

    @app_commands.command()
    async def trial_counter(self, interaction):
        await interaction.response.send_message("Count", view=Counter())

    @app_commands.command()
    async def trial_feedback(self, interaction):
        await interaction.response.send_modal(Feedback())

    @app_commands.command()
    async def trial_channels(self, interaction):
        here = self.bot.get_channel(interaction.channel_id)
        names = [channel.name for channel in interaction.guild.text_channels]
        await interaction.response.send_message(f"{names} {here.permissions_for(interaction.user).manage_messages}")

    @app_commands.command()
    @app_commands.checks.has_permissions(manage_messages=True, manage_guild=True)
    async def trial_tidy(self, interaction):
        await interaction.response.send_message("Tidied")

    @app_commands.command()
    async def trial_broken(self, interaction):
        await interaction.response.defer()
        raise KeyError("a bug")


async def setup(bot):
    await bot.add_cog(Greetings(bot))
