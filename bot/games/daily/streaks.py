"""Keeps a person's solves, streak and latest finished dates in their counts, where each date is its ordinal.

Today's and yesterday's puzzles can be played in either order, so each figure is kept for two dates.
"""

import datetime
from collections import Counter

from bot.games.coach import Counts

ONE_DAY = datetime.timedelta(days=1)


def with_solved(so_far: Counts, date: datetime.date) -> Counts:
    """Returns the counts with this date added to the solves and to the streak.

    The streak before the present one is kept too, since solving yesterday's puzzle after today's joins the two.
    """
    counts, day = Counter(so_far), date.toordinal()
    counts["solved"] += 1
    if day < counts["last_solved"]:
        counts["streak"] += 1 + (counts["earlier_streak"] if counts["earlier_solved"] == day - 1 else 0)
    elif day == counts["last_solved"] + 1:
        counts["streak"] += 1
    else:
        counts["earlier_streak"], counts["earlier_solved"] = counts["streak"], counts["last_solved"]
        counts["streak"] = 1
    counts["last_solved"] = max(day, counts["last_solved"])
    counts["longest_streak"] = max(counts["streak"], counts["longest_streak"])
    return counts


def with_finished(counts: Counts, date: datetime.date) -> Counts:
    """Returns the counts with a note that this date's puzzle is solved, or has no tries left."""
    *_, earlier, last = sorted({*_finished(counts), date.toordinal(), 0})
    return {**counts, "last_finished": last, "earlier_finished": earlier}


def has_finished(counts: Counts, date: datetime.date) -> bool:
    """Says whether this is one of the two latest dates whose puzzles the person has finished."""
    return date.toordinal() in _finished(counts)


def last_finished(counts: Counts) -> datetime.date | None:
    """Returns the latest date whose puzzle the person has finished, or None if there is none."""
    day = max(_finished(counts))
    return datetime.date.fromordinal(day) if day else None


def present(counts: Counts, today: datetime.date) -> int:
    """Returns a person's streak as of today. It is 0 once the date after their last solve can no longer count."""
    next_day = counts.get("last_solved", 0) + 1
    has_lapsed = next_day in _finished(counts) or next_day < (today - ONE_DAY).toordinal()
    return 0 if has_lapsed else counts["streak"]


def _finished(counts: Counts) -> tuple[int, int]:
    return counts.get("earlier_finished", 0), counts.get("last_finished", 0)
