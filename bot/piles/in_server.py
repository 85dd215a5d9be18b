"""Reads and words where a player stands in a server: their place in the week, and today's runs there."""

from collections.abc import Mapping

from bot import text
from bot.db.transaction import Transaction
from bot.i18n import Translator
from bot.periods import monday, today
from bot.piles import day_scores, week
from bot.piles.day_scores import DayScore
from bot.results import leaderboards
from bot.results.members import Members

MOST_LISTED = 8  # How many of today's players are named, beside the reader.


def lines(tx: Transaction, members: Members, guild_id: int, user_id: int, now: float, say: Translator) -> list[str]:
    """Returns a line with a person's place this week, and one with today's runs. With no place, it returns none."""
    day = today(now)
    if not (own := leaderboards.own(tx, members, week.leaderboard_key(guild_id, monday(day)), user_id)):
        return []
    told = [say("You are number **{place}** here this week.", place=own.place)]
    best, more = day_scores.in_server(tx, members, guild_id, day, MOST_LISTED)
    if listed := best | day_scores.own(tx, guild_id, day, user_id):
        told.append(_todays_runs(listed, len(best) + more - len(listed), user_id, say))
    return told


def _todays_runs(best: Mapping[int, DayScore], more: int, reader_id: int, say: Translator) -> str:
    """Returns the line that lists a server's runs of today by player, with the reader's own in bold."""
    listed = []
    for user_id, row in best.items():
        scores = ", ".join(map(str, row.scores))
        # Translators: The reader's own scores in a list, as in "Cy 19 · you 16 · Bob 12".
        own = "**" + say("you {scores}", scores=scores) + "**"
        listed.append(own if user_id == reader_id else f"{text.someone(row.name, say)}\u00a0{scores}")
    if more:
        listed.append(say.plural("…and {number} more", "…and {number} more", more))
    return say("Today here: {runs}", runs=" · ".join(listed))
