"""Adds two commands that only the demo has, so that a visitor need not wait a week to see what happens in one."""

import discord

from bot.cli.demo.simulator import Server, post, skip_ahead
from bot.clicks import Click
from bot.discord_time import now
from bot.games.piles import PILES
from bot.games.piles.odds import best_move
from bot.games.view import InChannel
from bot.i18n import Translator
from bot.periods import DAY, end_of_week
from bot.schedule import crown, jobs
from bot.screen import plain
from bot.tables import focus, store


class TimeTravel:
    """Moves the demo's date on. A command only notes where to, and `skip_if_asked` makes the jump."""

    def __init__(self, server: Server, say: Translator) -> None:
        self._server, self._say, self._bot = server, say, server.env.bot
        self._destination: float | None = None
        self._wants_a_crown = False

    async def add_commands(self) -> None:
        """Adds /skip and /crown to the bot's commands, and registers them with the simulator."""
        say = self._say

        async def skip(interaction: discord.Interaction) -> None:
            """Asks for a skip to the next scheduled post or game, or by a day if there is none."""
            scheduled = await self._bot.db.read(jobs.of_server, self._server.env.guild.id)
            table = await self._bot.db.read(store.open_at, InChannel(interaction.channel_id or 0))
            posts = [each for each in scheduled if not isinstance(each, jobs.Crown)]  # Its daily check shows nothing.
            times = [table and table.starts_at, *(each.due_at for each in posts)]
            await self._ask_to_skip(interaction, min((at for at in times if at and at > now()), default=now() + DAY))

        async def to_the_weeks_end(interaction: discord.Interaction) -> None:
            """Asks for a skip to the week's end, with a champion to crown."""
            self._wants_a_crown = True
            how = say("So that there is a champion, I turn on the daily post and its crown, and play Piles for Bob.")
            await self._ask_to_skip(interaction, end_of_week(now()), how)

        self._bot.tree.command(description=say("Jump to the next scheduled post"))(skip)
        self._bot.tree.command(name="crown", description=say("Jump to the week's champion"))(to_the_weeks_end)
        await self._bot.tree.sync()

    async def _ask_to_skip(self, interaction: discord.Interaction, destination: float, how: str = "") -> None:
        """Notes the time for `skip_if_asked` to jump to, and answers the command with that date and with `how`."""
        self._destination = destination
        await interaction.response.send_message(f"⏭️ <t:{int(destination)}:F>\n{how}".strip())

    async def skip_if_asked(self) -> bool:
        """Makes the jump in time that /skip or /crown has asked for, if any, and says whether there was one."""
        if not (destination := self._destination):
            return False
        if self._wants_a_crown:
            await self._prepare_a_crown()
        await skip_ahead(self._server.env, max(0, destination - now()))
        if self._wants_a_crown:
            await self._show_the_crown()
        self._destination, self._wants_a_crown = None, False
        return True

    async def _prepare_a_crown(self) -> None:
        """Has Ann turn the crown on and Bob play Piles, so that there is a champion whatever the visitor has done."""
        env, room, (ann, bob, *_), _ = self._server
        await ann.slash(room, "schedule daily", crown=True)
        board = (await bob.slash(room, "piles")).response
        while (table := await self._bot.db.read(focus.table_of, bob.id)) and table.open and table.game is PILES:
            await env.advance_time(1)
            await bob.click(board, custom_id=Click(best_move(table.state), table.id, table.step).id)

    async def _show_the_crown(self) -> None:
        """Names each holder of the crown in the channel, since the page has no list of members to show it."""
        env, room, members, _ = self._server
        guild, say = env.backend.get_guild(env.guild.id), self._say
        for role in (each for each in guild.roles.values() if each.name == crown.NAME):
            for member in (each for each in members if role.id in guild.members[each.id].role_ids):
                told = say("{name} now has the role {role}.", name=member.name, role=f"<@&{role.id}>")
                await post(env, room, plain(told))
