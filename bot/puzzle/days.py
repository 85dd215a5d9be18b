"""Defines the puzzle's two modes. A person has a table for each date, which counts for two days, and one practice."""

import datetime
import math
from collections.abc import Sequence
from typing import ClassVar

from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import buttons
from bot.games.coach import Counts
from bot.games.daily import DAILY, PRACTICE, streaks
from bot.games.daily import screens as tries_screens
from bot.games.daily.rules import TRIES
from bot.games.daily.streaks import ONE_DAY
from bot.games.game import Json, Settings, exported_id
from bot.games.moves import Outcome
from bot.games.view import AnyView
from bot.i18n import Translator, later
from bot.periods import midnight, today
from bot.puzzle import entries, screens
from bot.puzzle.entries import ANYWHERE, Entry
from bot.results import activity, leaderboards, tallies
from bot.screen import Button, Screen
from bot.tables import queries
from bot.tables.request import Person, Request
from bot.tables.table import Mode, Substitute, Table

ANY_DATE = datetime.date.min  # It asks for whichever date's puzzle the person should play next.


class Day(Mode, tag="day"):
    """Plays up to three tries at one date's puzzle, and puts a solve on the leaderboards."""

    date: datetime.date = ANY_DATE
    opened_at: float = 0
    seconds: int = 0  # The time from its opening to its end.
    asked_in: int | None = None  # The server where its player last asked for it.
    is_yesterdays: bool = False  # Its own day was over when its player last used it.
    short_by: tuple[int, ...] = ()  # For each finished try, how many hands it did not win.

    pauses: ClassVar[bool] = True

    @property
    def slot(self) -> str:
        return self.date.isoformat()

    @property
    def solved(self) -> bool:
        """Says whether some try has won every hand."""
        return 0 in self.short_by

    @property
    def is_finished(self) -> bool:
        """Says whether the puzzle is solved, or has no tries left."""
        return not self.goes_on(len(self.short_by))

    def goes_on(self, played: int) -> bool:
        return played < TRIES and not self.solved

    def afresh(self) -> Mode:
        return Day()

    def substitute(self, tx: Transaction, request: Request) -> Substitute:
        """Returns the puzzle that the person gets. With no date, that is the one that `next_date` picks."""
        if self.date != ANY_DATE:
            return _puzzle_or_practice(tx, request, self.date)
        this_day = today(request.now)
        open_dates = [date for date in (this_day, this_day - ONE_DAY) if _has_open(tx, request.user_id, date)]
        return _puzzle_or_practice(tx, request, next_date(this_day, open_dates, _counts(tx, request.user_id)))

    def finished_table_id(self, tx: Transaction, user_id: int) -> int | None:
        """Returns the id of the person's table for this date, so that asking again shows its result."""
        return _entered_table_id(tx, user_id, self.date)

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        """Gives the table its date's puzzle, and notes when it opened."""
        self.opened_at = request.now
        table.rules = table.game.rules_in(server, {"date": self.date.isoformat()})
        table.guild_id = None  # The puzzle is the same everywhere, and its tally is kept only overall.

    def on_asked_for(self, tx: Transaction, request: Request, table: Table) -> None:
        """Enters the person for this date in the server where they ask.

        If they have solved it, that counts there too.
        """
        self.asked_in = request.guild_id or self.asked_in
        for guild_id in {ANYWHERE, request.guild_id or ANYWHERE}:
            entries.add(tx, Entry(guild_id, self.date.toordinal(), table.kind, request.user_id, request.name, table.id))
        if request.guild_id:
            activity.add(tx, request.guild_id, today(request.now).toordinal(), request.now, kind=table.kind)
        if not table.open:
            self._count_a_solve(tx, table, request.now)

    def note_the_time(self, now: float) -> bool:
        """Notes whether the puzzle's own day is over by now, and returns whether that is a change."""
        was_yesterdays, self.is_yesterdays = self.is_yesterdays, self.date < today(now)
        return self.is_yesterdays != was_yesterdays

    def why_lapsed(self, table: Table, now: float) -> Reason | None:
        """Returns a reason if the table is still open, and its date is before yesterday."""
        return Reason.DAY_OVER if table.open and self.date < today(now) - ONE_DAY else None

    def on_game_over(self, table: Table, outcome: Outcome) -> None:
        """Notes how many hands the try did not win. The game gives that as a score of 0 or less."""
        self.short_by += (-(outcome.scores[0] or 0),)

    def on_closed(self, tx: Transaction, table: Table, now: float) -> None:
        """Notes how long the puzzle took. Stores that it is finished, unless it lapsed, and counts any solve."""
        self.seconds = max(1, math.ceil(now - self.opened_at))
        if self.is_finished and (user_id := table.players[0].user_id):
            tally = tallies.lock(tx, user_id, tallies.OVERALL, table.kind)
            counts = streaks.with_finished(tally.counts, self.date)
            tallies.put(tx, user_id, tallies.OVERALL, table.kind, tally._replace(counts=counts))
        self._count_a_solve(tx, table, now)

    def _count_a_solve(self, tx: Transaction, table: Table, now: float) -> None:
        """Saves a solve and its leaderboard rows, once, in each server where the player has opened this puzzle."""
        player = table.players[0]
        if not self.solved or not player.user_id:
            return
        for entry in entries.of_person(tx, player.user_id):
            is_for_this_table = entry.table_id == table.id and entry.guild_id != ANYWHERE
            if is_for_this_table and not entry.tries:
                streak = streaks.present(player.counts, self.date)
                solved = entry._replace(tries=table.number, seconds=self.seconds, streak=streak)
                entries.save_solve(tx, solved)
                activity.add(tx, entry.guild_id, entry.day, now, solved=1)
                earned = DAILY.ranking.for_a_solve(entry.name, tries=table.number)
                leaderboards.add(tx, entry.guild_id, table.kind, entry.user_id, earned, midnight(self.date))

    def game_board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        if view.open:
            return tries_screens.board(view, say, is_yesterdays=self.is_yesterdays)
        if not self.is_finished:
            return screens.lapsed(view, say)
        return screens.days_result(view, self.seconds, self.asked_in, say, is_yesterdays=self.is_yesterdays)

    @property
    def can_be_shared(self) -> bool:
        """Says that a finished puzzle can be shared, whether or not it was solved."""
        return True

    def text_to_share(self, view: AnyView, say: Translator) -> str:
        return screens.to_share(view, self.short_by, self.seconds, say)

    def buttons_to_share(self, view: AnyView, guild_id: int | None, say: Translator) -> list[Button]:
        return [buttons.to_open(tries_screens.PLAY, say), *screens.who_solved_it(self.date, guild_id, say)]

    def export(self) -> Json:
        return {"server": exported_id(self.asked_in), **({"seconds": self.seconds} if self.seconds else {})}


class Practice(Mode, tag="practice"):
    """Plays an earlier date's puzzle, with as many tries as it takes. Only its table is stored."""

    date: datetime.date
    solved: bool = False

    pauses: ClassVar[bool] = True

    @property
    def slot(self) -> str:
        return "any date"

    def goes_on(self, played: int) -> bool:
        return not self.solved

    def afresh(self) -> Mode:
        return Practice(self.date)

    def substitute(self, tx: Transaction, request: Request) -> Substitute:
        """Returns the real puzzle of this date if it can still count for the person, and otherwise its practice."""
        return _puzzle_or_practice(tx, request, self.date)

    def replaces(self, open_mode: Mode) -> bool:
        """Says whether the person's open practice is of another date, and so makes room for this one."""
        return isinstance(open_mode, Practice) and open_mode.date != self.date

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        """Gives the table its date's puzzle, and makes it count in no server."""
        table.rules = table.game.rules_in(server, {"date": self.date.isoformat()})
        table.guild_id = None

    def on_game_over(self, table: Table, outcome: Outcome) -> None:
        """Notes whether the try won every hand."""
        self.solved = outcome.scores[0] == 0

    def game_board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        return tries_screens.board(view, say) if view.open else screens.practice_result(view, say)


def _puzzle_or_practice(tx: Transaction, request: Request, date: datetime.date) -> Substitute:
    """Returns a date's puzzle if it can still count for this person, or else its practice. A future date is refused."""
    user_id, this_day = request.user_id, today(request.now)
    puzzle, practice = Substitute(DAILY, Day(date)), Substitute(PRACTICE, Practice(date))
    if date > this_day:
        raise Refused(Reason.NOT_YET_PAST)
    if date < this_day - ONE_DAY:
        return practice
    if _was_lost_in_a_deletion(tx, user_id, date):
        return practice._replace(note=later("You deleted your data while this puzzle counted, so now it is practice."))
    if _has_open(tx, user_id, date):
        return puzzle
    if _entered_table_id(tx, user_id, date):  # It is finished. Asking for today's again shows its result.
        return puzzle if date == this_day else practice
    # An entry can be pruned early, if the clock has once run ahead. That must give no second go.
    return practice if streaks.has_finished(_counts(tx, user_id), date) else puzzle


def next_date(this_day: datetime.date, open_dates: Sequence[datetime.date], counts: Counts) -> datetime.date:
    """Returns the date of the puzzle for someone who names none. `open_dates` are those of theirs that still count.

    That is the latest open one, or else yesterday's if the last that they finished was the day before's, or else
    today's. So whoever plays every evening, either side of midnight UTC, keeps their streak.
    """
    if open_dates:
        return max(open_dates)
    return this_day - ONE_DAY if streaks.last_finished(counts) == this_day - 2 * ONE_DAY else this_day


def _has_open(tx: Transaction, user_id: int, date: datetime.date) -> bool:
    """Says whether a person has this date's puzzle open, and not as practice."""
    return queries.has_open_in_slot(tx, user_id, Day(date).slot_in(DAILY.kind))


def _counts(tx: Transaction, user_id: int) -> Counts:
    return tallies.one(tx, user_id, tallies.OVERALL, DAILY.kind).counts


def _was_lost_in_a_deletion(tx: Transaction, user_id: int, date: datetime.date) -> bool:
    """Says whether the person deleted their data on either of the two days that this date's puzzle counts on."""
    return any(deleted in (date, date + ONE_DAY) for deleted in queries.days_deleted(tx, user_id))


def _entered_table_id(tx: Transaction, user_id: int, date: datetime.date) -> int | None:
    """Returns the id of the table that a person's entry for a date names, or None if either is gone."""
    entry = entries.one(tx, ANYWHERE, date.toordinal(), DAILY.kind, user_id)
    return entry.table_id if entry and queries.by_id(tx, entry.table_id) else None
