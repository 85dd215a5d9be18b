"""Two commands that only the demo has, so that a visitor need not wait a week to see one."""

import discord

from bot.cli.demo.simulator import Server, skip_ahead
from bot.clicks import Click
from bot.discord_time import now
from bot.games.piles import PILES
from bot.games.piles.odds import best_move
from bot.games.view import InChannel
from bot.i18n import Translator
from bot.periods import DAY, WEEK, midnight, monday, today
from bot.schedule import crown, jobs
from bot.tables import focus, store


class TimeTravel:
    def __init__(self, server: Server, say: Translator) -> None:
        self._server, self._say, self._bot = server, say, server.env.bot
        self._destination: float | None = None
        self._crowns = False

    async def add_commands(self) -> None:
        async def skip(interaction: discord.Interaction) -> None:
            scheduled = await self._bot.db.read(jobs.of_server, self._server.env.guild.id)
            table = await self._bot.db.read(store.open_at, InChannel(interaction.channel_id or 0))
            times = [table and table.starts_at, *(each.due_at for each in scheduled)]
            await self._set_out(interaction, min((at for at in times if at and at > now()), default=now() + DAY))

        async def to_monday(interaction: discord.Interaction) -> None:
            self._crowns = True
            await self._set_out(interaction, midnight(monday(today(now()))) + WEEK)

        self._bot.tree.command(description="⏭️")(skip)
        self._bot.tree.command(name="crown", description="👑")(to_monday)
        await self._bot.tree.sync()

    async def _set_out(self, interaction: discord.Interaction, destination: float) -> None:
        self._destination = destination
        await interaction.response.send_message(f"⏭️ <t:{int(destination)}:F>")

    async def go(self) -> bool:
        """Returns whether anyone had asked to."""
        if not (destination := self._destination):
            return False
        if self._crowns:
            await self._prepare_a_crown()
        await skip_ahead(self._server.env, max(0, destination - now()))
        if self._crowns:
            await self._show_the_crown()
        self._destination, self._crowns = None, False
        return True

    async def _prepare_a_crown(self) -> None:
        """Ann turns it on, and Bob plays a run, so that there is a champion whatever the visitor has done."""
        env, room, (ann, bob, *_), _ = self._server
        await ann.slash(room, "schedule daily", crown=True)
        board = (await bob.slash(room, "piles")).response
        while (table := await self._bot.db.read(focus.table_of, bob.id)) and table.open and table.game is PILES:
            await env.advance_time(1)
            await bob.click(board, custom_id=Click(best_move(table.state), table.id, table.step).id)

    async def _show_the_crown(self) -> None:
        """The page has no list of members, where Discord would show it."""
        env, room, members, _ = self._server
        guild, say = env.backend.get_guild(env.guild.id), self._say
        for role in (each for each in guild.roles.values() if each.name == crown.NAME):
            for member in (each for each in members if role.id in guild.members[each.id].role_ids):
                await member.send(room, say("{name} now has the role {role}.", name=member.name, role=f"<@&{role.id}>"))
