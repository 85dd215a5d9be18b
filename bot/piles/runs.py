"""Defines the two modes of a table of Piles: a run that counts for the week, and a practice run."""

import datetime
from collections.abc import Sequence
from enum import Enum

from msgspec.structs import replace

from bot.db.transaction import Transaction
from bot.errors import Refused
from bot.games.game import Json, Settings, exported_id
from bot.games.piles import PILES_PRACTICE
from bot.games.view import AnyView
from bot.i18n import Translator, later
from bot.periods import midnight, monday, today
from bot.piles import screens, week
from bot.piles.week import Progress
from bot.results import activity
from bot.screen import Screen
from bot.tables import queries
from bot.tables.request import Person, Request
from bot.tables.table import Mode, Substitute, Table


class NoRun(Enum):
    NO_RUN_LEFT = later("You have played all the runs that are open.")


class NoRunLeft(Refused):
    """The person has played every run that has opened so far this week."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(NoRun.NO_RUN_LEFT)
        self.progress = progress

    def screen(self, say: Translator, *, in_a_server: bool) -> Screen:
        """Returns how the person's week of Piles stands, and when their next run opens."""
        return screens.no_run_left(self.progress, say, in_a_server=in_a_server)


class WeekRun(Mode, tag="run"):
    """Plays one of the week's five runs, with no hints, and adds its score to the week."""

    monday: datetime.date = datetime.date.min  # The first day of the run's week. It is set as the table opens.
    asked_in: int | None = None  # The server where its player last asked for it.
    progress: Progress = Progress()  # The week as the run began, and then as it ended.
    is_late: bool = False  # The run's week is over, so it does not count.

    @property
    def slot(self) -> str:
        return "week"

    def afresh(self) -> Mode:
        """Returns the mode of the person's next run, which remembers the server where they asked for this one."""
        return WeekRun(asked_in=self.asked_in)

    def substitute(self, tx: Transaction, request: Request) -> Substitute | None:
        """Returns a practice run for someone who deleted their data this week, which must give no second go."""
        if monday(today(request.now)) in map(monday, queries.days_deleted(tx, request.user_id)):
            why = later("You deleted your data this week, so until Monday your runs are practice.")
            return Substitute(PILES_PRACTICE, PracticeRun(), why)
        return None

    def note_request(self, tx: Transaction, request: Request) -> None:
        """Enters the person's week in the server where they ask for Piles, even if they have no run left."""
        if request.guild_id:
            theirs = week.this_week(tx, request.user_id, request.now)
            theirs.servers[request.guild_id] = request.name
            week.save(tx, request.user_id, theirs)
            activity.add(tx, request.guild_id, today(request.now).toordinal(), request.now)

    def must_be_allowed_to_open(self, tx: Transaction, request: Request) -> None:
        """Raises `NoRunLeft` if the person's next run has not opened yet."""
        so_far = week.progress(tx, request.user_id, request.guild_id or self.asked_in, request.now)
        if so_far.next_at:
            raise NoRunLeft(so_far)

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        """Ties the run to the person's present week, and turns the table's hints off."""
        self.monday = week.this_week(tx, request.user_id, request.now).monday
        self.progress = week.progress(tx, request.user_id, None, request.now)
        table.guild_id = None  # A run is the person's own, and its tally is kept only overall.
        table.options = replace(table.options, hints=False)

    def on_asked_for(self, tx: Transaction, request: Request, table: Table) -> None:
        """Notes the server that the run was asked for in, and whether its week has ended meanwhile."""
        self.asked_in = request.guild_id or self.asked_in
        self.is_late = not self.counts(tx, table, request.now)

    def counts(self, tx: Transaction, table: Table, now: float) -> bool:
        """Says whether the week in which the run was opened is still going on."""
        return week.this_week(tx, table.players[0].user_id or 0, now).monday <= self.monday

    def on_closed(self, tx: Transaction, table: Table, now: float) -> None:
        """Adds the finished run to its player's stored week and leaderboards, unless that week is over."""
        user_id = table.players[0].user_id
        assert user_id
        self.is_late = not self.counts(tx, table, now)
        if not self.is_late:
            theirs = week.this_week(tx, user_id, midnight(self.monday))
            theirs.runs += 1
            theirs.total += table.view().state.score
            week.save(tx, user_id, theirs)
            for guild_id in theirs.servers:
                activity.add(tx, guild_id, today(now).toordinal(), now, games=int(guild_id == self.asked_in))
        self.progress = week.progress(tx, user_id, self.asked_in, now)

    def game_board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        if self.is_late:
            return screens.late_run(view, self.progress, say)
        return screens.week_run(view, self.progress, say)

    @property
    def can_be_shared(self) -> bool:
        """Says whether the run was finished within its own week. A late one does not count, and has no Share."""
        return not self.is_late

    def text_to_share(self, view: AnyView, say: Translator) -> str:
        return screens.to_share(view, self.progress, say)

    def export(self) -> Json:
        return {"server": exported_id(self.asked_in)}


class PracticeRun(Mode, tag="practice run"):
    """Plays a run that has hints and counts for nothing. Only its table is stored."""

    @property
    def slot(self) -> str:
        return "practice"

    def afresh(self) -> Mode:
        return PracticeRun()

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        """Makes the table count in no server."""
        table.guild_id = None

    def game_board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        return screens.practice_run(view, say)
