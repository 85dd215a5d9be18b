"""Defines the mode of a run of Piles that counts for the week."""

import datetime
from collections.abc import Sequence
from enum import Enum

from msgspec.structs import replace

from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games.game import Json, Settings, exported_id
from bot.games.piles import PILES, PILES_PRACTICE, odds
from bot.games.view import AnyView
from bot.i18n import Translator, later
from bot.periods import end_of_week, midnight, monday, today
from bot.piles import in_server, screens, shared_dice, week
from bot.piles.practice import PracticeRun
from bot.piles.week import Played, Progress
from bot.results import activity
from bot.results.leaderboard_screens import week_ends
from bot.results.members import Members
from bot.screen import Block, Button, Screen, Text
from bot.tables import queries
from bot.tables.request import Person, Request
from bot.tables.table import Mode, Substitute, Table


class NoRun(Enum):
    NO_RUN_LEFT = later("You have played all the runs that are open.")


class NoRunLeft(Refused):
    """The person has played every run that has opened so far this week."""

    def __init__(self, progress: Progress, week_ends_at: float) -> None:
        super().__init__(NoRun.NO_RUN_LEFT)
        self.progress, self._week_ends_at = progress, week_ends_at
        self.about_the_server: Sequence[str] = ()  # Whoever catches this may add the person's place.

    def screen(self, say: Translator, *, in_a_server: bool) -> Screen:
        """Returns how the person's week of Piles stands, and when their next run opens."""
        return screens.no_run_left(
            self.progress, self._week_ends_at, self.about_the_server, say, in_a_server=in_a_server
        )


class WeekRun(Mode, tag="run"):
    """Plays one of the week's seven runs, with no hints, and adds its score to the week."""

    monday: datetime.date = datetime.date.min  # The first day of the run's week. It is set as the table opens.
    asked_in: int | None = None  # The server where its player last asked for it.
    progress: Progress = Progress()  # The week as the run began, and then as it ended.
    is_late: bool = False  # The run's week ended first, so it does not count.

    @property
    def slot(self) -> str:
        return "week"

    @property
    def week_ends_at(self) -> float:
        return end_of_week(midnight(self.monday))

    def afresh(self) -> Mode:
        """Returns the mode of the person's next run, which remembers the server where they asked for this one."""
        return WeekRun(asked_in=self.asked_in)

    def substitute(self, tx: Transaction, request: Request) -> Substitute | None:
        """Returns a practice run for someone who deleted their data this week, which must give no second go."""
        if monday(today(request.now)) in map(monday, queries.days_deleted(tx, request.user_id)):
            why = later("You deleted your data this week, so your runs are practice until {week_ends}.")
            return Substitute(PILES_PRACTICE, PracticeRun(), why)
        return None

    def note_request(self, tx: Transaction, request: Request) -> None:
        """Enters the person's week in the server where they ask for Piles, even if they have no run left."""
        if request.guild_id:
            theirs = week.this_week(tx, request.user_id, request.now)
            if theirs.servers.get(request.guild_id) != request.name:
                theirs.servers[request.guild_id] = request.name
                week.save(tx, request.user_id, theirs, request.now)
            activity.add(tx, request.guild_id, today(request.now).toordinal(), request.now, kind=PILES.kind)

    def must_be_allowed_to_open(self, tx: Transaction, request: Request) -> None:
        """Raises `NoRunLeft` if the person's next run has not opened yet."""
        theirs = week.this_week(tx, request.user_id, request.now)
        so_far = week.progress(tx, request.user_id, theirs, request.now)
        if so_far.next_at:
            raise NoRunLeft(so_far, end_of_week(midnight(theirs.monday)))

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        """Ties the run to the person's present week, and turns the table's hints off."""
        theirs = week.this_week(tx, request.user_id, request.now)
        self.monday, self.progress = theirs.monday, week.progress(tx, request.user_id, theirs, request.now)
        table.guild_id = None  # A run is the person's own, and its tally is kept only overall.
        table.options = replace(table.options, hints=False)

    def on_asked_for(self, tx: Transaction, request: Request, table: Table) -> None:
        """Notes the server that the run was asked for in."""
        self.asked_in = request.guild_id or self.asked_in

    def why_lapsed(self, table: Table, now: float) -> Reason | None:
        """Returns a reason if the run is still open, and its week is over."""
        return Reason.WEEK_OVER if table.open and now >= self.week_ends_at else None

    def on_closed(self, tx: Transaction, table: Table, now: float) -> None:
        """Adds a finished run to its player's stored week and leaderboards. An unfinished one has been dropped."""
        user_id, run = table.players[0].user_id, table.view().state
        assert user_id
        self.is_late = not run.over
        if self.is_late:
            return
        day = max(today(now), self.monday).toordinal()  # The clock may have gone back.
        theirs = week.this_week(tx, user_id, midnight(self.monday))
        theirs.played.append(Played(run.score, day, is_flawless=odds.costliest(run) is None))
        week.save(tx, user_id, theirs, now)
        for guild_id in theirs.servers:
            activity.add(tx, guild_id, today(now).toordinal(), now, games=int(guild_id == self.asked_in))
        self.progress = week.progress(tx, user_id, theirs, now)

    def server_on_board(self, view: AnyView) -> int | None:
        """Returns the server that a finished run was asked for in."""
        return None if view.open or self.is_late else self.asked_in

    def about_the_server(
        self, tx: Transaction, members: Members, view: AnyView, now: float, say: Translator
    ) -> list[str]:
        """Returns the player's place in the week, and today's runs in the server, while the run's week lasts."""
        user_id = view.players[0].user_id
        if not user_id or not self.asked_in or now >= self.week_ends_at:
            return []
        return in_server.lines(tx, members, self.asked_in, user_id, now, say)

    def game_board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        if self.is_late:
            return screens.dropped_run(say)
        return screens.week_run(view, self.progress, self.week_ends_at, say)

    def rules(self, view: AnyView, say: Translator) -> list[Block]:
        return [Text(week_ends(self.week_ends_at, say))]

    @property
    def can_be_shared(self) -> bool:
        """Says whether the run was finished within its own week."""
        return not self.is_late

    def text_to_share(self, view: AnyView, say: Translator) -> str:
        return screens.to_share(view, screens.total(self.progress, say), say)

    def buttons_to_share(self, view: AnyView, guild_id: int | None, say: Translator) -> list[Button]:
        return screens.buttons_to_share(view, say)

    def on_the_same_draws(self, table: Table) -> Substitute:
        return shared_dice.on_the_dice_of(table)

    def export(self) -> Json:
        return {"server": exported_id(self.asked_in)}
