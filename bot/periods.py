"""Days, weeks and months. They all change at midnight UTC, and a week begins on Monday."""

from datetime import UTC, date, datetime, time, timedelta
from enum import StrEnum

DAY = 86_400
WEEK = 7 * DAY


class Period(StrEnum):
    WEEK = "week"
    MONTH = "month"
    ALL = "all"
    LAST_WEEK = "last_week"


def today(now: float) -> date:
    return datetime.fromtimestamp(now, UTC).date()


def midnight(day: date) -> float:
    """When it begins."""
    return datetime.combine(day, time(), UTC).timestamp()


def monday(day: date) -> date:
    """The one that its week begins on."""
    return day - timedelta(days=day.weekday())


def name_of(period: Period, now: float) -> str:
    return periods(now - WEEK)[Period.WEEK] if period is Period.LAST_WEEK else periods(now)[period]


def periods(now: float) -> dict[Period, str]:
    """The names under which standings are stored. A week that spans New Year belongs to one year, as in ISO 8601."""
    day = today(now)
    year, week, _ = day.isocalendar()
    return {Period.ALL: "all", Period.MONTH: f"{day.year}-{day.month:02}", Period.WEEK: f"{year}-W{week:02}"}
