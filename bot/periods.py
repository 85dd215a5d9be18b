"""Works out days, weeks and months. They all change at midnight UTC, and a week begins on Monday."""

from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum

DAY = 86_400
WEEK = 7 * DAY


class Period(StrEnum):
    """Names a span of time that a leaderboard can cover."""

    WEEK = "week"
    MONTH = "month"
    ALL = "all"
    LAST_WEEK = "last_week"


def today(now: float) -> date:
    """Returns the date in UTC at a Unix timestamp."""
    return datetime.fromtimestamp(now, UTC).date()


def midnight(day: date) -> float:
    """Returns the Unix timestamp at which a day begins, in UTC."""
    return datetime.combine(day, time(), UTC).timestamp()


def monday(day: date) -> date:
    """Returns the Monday on which a day's week begins."""
    return day - timedelta(days=day.weekday())


def end_of_week(now: float) -> float:
    """Returns the Unix timestamp at which the present week ends, and the next begins."""
    return midnight(monday(today(now))) + WEEK


def name_of(period: Period, now: float) -> str:
    """Returns the name under which a period's standings are stored at this time, such as "2025-W07" for a week."""
    return periods(now - WEEK)[Period.WEEK] if period is Period.LAST_WEEK else periods(now)[period]


def periods(now: float) -> dict[Period, str]:
    """Maps all time, this month and this week to the names under which their standings are stored.

    A week that spans New Year belongs to one year, as in ISO 8601.
    """
    day = today(now)
    year, week, _ = day.isocalendar()
    return {Period.ALL: "all", Period.MONTH: f"{day.year}-{day.month:02}", Period.WEEK: f"{year}-W{week:02}"}
