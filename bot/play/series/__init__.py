"""Matches, challenges, days and practice. The rest of bot/play/ knows them only as an `Organiser`."""

from bot.core.match import Match
from bot.core.series import Day, Practice, Series
from bot.play.series.challenges import Challenges
from bot.play.series.days import Days, Practices
from bot.play.series.matches import Matches
from bot.play.series.organiser import Organiser

ORGANISERS = Organiser(), Matches(), Challenges(), Days(), Practices()
_PLAIN, _MATCHES, _CHALLENGES, _DAYS, _PRACTICES = ORGANISERS


def organiser_of(series: Series | None) -> Organiser:
    if isinstance(series, Match):
        return _CHALLENGES if series.challenge else _MATCHES
    if isinstance(series, Practice):
        return _PRACTICES
    return _DAYS if isinstance(series, Day) else _PLAIN
