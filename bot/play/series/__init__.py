"""Matches, challenges and days. The rest of bot/play/ knows them only as an `Organiser`."""

from bot.core.match import Match
from bot.core.series import Day, Series
from bot.play.series.challenges import Challenges
from bot.play.series.days import Days
from bot.play.series.matches import Matches
from bot.play.series.organiser import Organiser

ORGANISERS = _PLAIN, _MATCHES, _CHALLENGES, _DAYS = Organiser(), Matches(), Challenges(), Days()


def organiser_of(series: Series | None) -> Organiser:
    if isinstance(series, Match):
        return _CHALLENGES if series.challenge else _MATCHES
    return _DAYS if isinstance(series, Day) else _PLAIN
