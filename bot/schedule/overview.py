"""Tells admins how a server's schedule stands: what comes next, what rests or fails, why, and what to do."""

from datetime import datetime, timedelta
from typing import NamedTuple

import discord
from babel.dates import get_day_names

from bot import text
from bot.clicks import Click
from bot.db.transaction import Transaction
from bot.games import MATCH_GAMES, listed
from bot.games.view import Phase
from bot.i18n import Translator, later
from bot.periods import DAY, Period, end_of_week, monday, name_of, today
from bot.results import activity, leaderboards
from bot.results.leaderboards import LeaderboardKey
from bot.schedule import daily_post, jobs, night, permissions, zones
from bot.schedule.crown import NAME as CROWNS_NAME
from bot.schedule.jobs import Crown, Daily, Night, Trouble
from bot.schedule.permissions import Objection
from bot.screen import Block, Button, Row, Text, lines

SENTENCES = {
    Trouble.UNREACHABLE: later("Discord couldn't be reached. I keep trying."),
    Trouble.REFUSED: later(
        "Discord refused. Check that I'm not timed out, and that AutoMod lets me post. I try again by myself."
    ),
    Trouble.TOLD_TO_WAIT: later("Discord has asked me to wait. I try again when it allows."),
    Trouble.CROWN_IS_TOO_HIGH: later(
        "Discord refused. In Server Settings > Roles, drag my own role above the crown. I try again by myself."
    ),
    Trouble.NEEDS_TWO_FACTOR: later(
        "This server requires two-factor authentication to manage roles, and my owner's account has none. "
        "Ask whoever runs me to turn it on."
    ),
    Trouble.TOO_MANY_ROLES: later("This server has as many roles as Discord allows. Delete one to make room."),
    Trouble.CROWN_REFUSED: later(
        "Discord refused, with error {code}. Whoever runs me has its reason in the log. I try again by myself."
    ),
    Trouble.CHANNEL_IS_BUSY: later(
        "Another game held the channel at the last one's time. A channel of its own would keep it free."
    ),
    Trouble.CHANNEL_IS_GONE: Objection.CHANNEL_IS_GONE.value,
    Trouble.CANNOT_POST: Objection.CANNOT_POST.value,
    Trouble.CANNOT_CROWN: Objection.I_CANNOT_CROWN.value,
    Trouble.TIMED_OUT: Objection.I_AM_TIMED_OUT.value,
    Trouble.TOO_MANY_CROWNS: Objection.TOO_MANY_CROWNS.value,
}
MOST_NAMESAKES = 5  # How many other roles with the crown's name are listed.
DAWN = 5  # The hour before which a game night is said to be between two days.
CHECKED_AFRESH = (Trouble.CHANNEL_IS_GONE, Trouble.CANNOT_POST)  # Troubles that are over if the channel will do today.


class DailyStatus(NamedTuple):
    """Holds a daily post that is on, and what is to come of it."""

    schedule: Daily
    next_at: float
    trouble: Trouble | None
    is_resting: bool
    champion_at: float  # The time of next week's first post, which names this week's champion.


class NightStatus(NamedTuple):
    """Holds a game night that is on, and what is to come of it."""

    schedule: Night
    next_at: float  # When the next match starts.
    trouble: Trouble | None
    is_resting: bool = False
    is_lobby_open: bool = False


class Overview(NamedTuple):
    """Holds all that the database knows of a server's schedule."""

    daily: DailyStatus | None
    crown: Crown | None  # A crown that is off is here too, since it may have left a role behind.
    night: NightStatus | None
    week_ends_at: float


class Activity(NamedTuple):
    """Counts the people who played, the games played and the puzzles solved in a server in one week."""

    people: int
    games: int
    puzzles: int


def of_server(tx: Transaction, guild_id: int, now: float) -> Overview:
    """Returns how a server's daily post, crown and game night stand, for `blocks` to put into words."""
    daily, crown = _daily_status(tx, guild_id, now), jobs.load(tx, guild_id, Crown)
    return Overview(daily, crown, _night_status(tx, guild_id, now), end_of_week(now))


def _daily_status(tx: Transaction, guild_id: int, now: float) -> DailyStatus | None:
    """Returns when a server's next daily post is due and whether it will rest then, or None if it is off."""
    daily = jobs.load(tx, guild_id, Daily)
    if not daily or not daily.is_on:
        return None
    is_about_to_post = daily.run_time <= now and not daily.trouble
    next_at = daily.when.first_from(today(now + DAY)) if is_about_to_post else daily.next_run_time(now)
    champion_at = daily.when.first_from(today(end_of_week(now)))
    return DailyStatus(daily, next_at, daily.trouble, daily_post.is_resting(tx, daily, next_at), champion_at)


def _night_status(tx: Transaction, guild_id: int, now: float) -> NightStatus | None:
    """Returns when a server's next game night starts and what may be in its way, or None if it is off."""
    schedule = jobs.load(tx, guild_id, Night)
    if not schedule or not schedule.is_on:
        return None
    lobby = night.waiting_lobby(tx, schedule)
    if lobby and lobby.starts_at:
        return NightStatus(schedule, lobby.starts_at, schedule.trouble, is_lobby_open=True)
    run_time = schedule.run_time
    if night.is_too_late(run_time, now):
        run_time = schedule.when.after(now)
    next_at = night.start_of(run_time, now)
    return NightStatus(schedule, next_at, _night_trouble(tx, schedule), night.is_resting(tx, schedule))


def _night_trouble(tx: Transaction, schedule: Night) -> Trouble | None:
    """Returns why game night last failed. A table whose board could not be shown counts as Discord's refusal."""
    if schedule.trouble:
        return schedule.trouble
    table = night.last_table(tx, schedule)
    return Trouble.REFUSED if table and table.phase is Phase.RELEASED else None


def last_two_weeks(tx: Transaction, guild_id: int, now: float) -> tuple[Activity, Activity]:
    """Returns a server's activity in this week so far, and in last week."""
    first_day = monday(today(now))
    games, puzzles = activity.since(tx, guild_id, first_day.toordinal())
    both_games, both_puzzles = activity.since(tx, guild_id, (first_day - timedelta(weeks=1)).toordinal())

    def people(period: Period) -> int:
        keys = [LeaderboardKey(guild_id, kind, name_of(period, now)) for kind in listed.rankings()]
        return len({user_id for key in keys for user_id in leaderboards.everyone(tx, key)})

    this_week = Activity(people(Period.WEEK), games, puzzles)
    last_week = Activity(people(Period.LAST_WEEK), both_games - games, both_puzzles - puzzles)
    return this_week, last_week


def blocks(overview: Overview, guild: discord.Guild, say: Translator) -> list[Block]:
    """Returns a paragraph for each job that has something to tell, and a button to end game night's ping if any."""
    paragraphs = []
    if overview.daily:
        paragraphs.append(_describe_daily(overview.daily, guild, say))
    if overview.crown:
        paragraphs.append(_describe_crown(overview.crown, overview.week_ends_at, guild, say))
    if overview.night:
        paragraphs.append(_describe_night(overview.night, guild, say))
    shown: list[Block] = [lines(*paragraph) for paragraph in paragraphs if paragraph]
    if not shown:
        return [Text(say("Nothing is scheduled. Try `/schedule daily` or `/schedule night`."))]
    if overview.night and overview.night.schedule.role_id:
        shown.append(Row([Button(say("Ping nobody"), Click("night-unping").id)]))
    return shown


def activity_text(this_week: Activity, last_week: Activity, say: Translator) -> Text:
    """Returns the lines that give the players, games and solved puzzles of this week and of last."""

    def counts(week: Activity) -> str:
        return say(
            "{players}, {games} and {puzzles} solved",
            players=say.plural("{number} player", "{number} players", week.people),
            games=say.plural("{number} game", "{number} games", week.games),
            puzzles=say.plural("{number} puzzle", "{number} puzzles", week.puzzles),
        )

    return lines(
        say("This week so far: {counts}", counts=counts(this_week)),
        say("Last week: {counts}", counts=counts(last_week)),
        "-# " + say("Each game of a match counts as one, and so does each hand or run."),
    )


def _describe_daily(status: DailyStatus, guild: discord.Guild, say: Translator) -> list[str]:
    """Returns the lines that say where and when the daily post comes, and what is next for it."""
    where_and_when = say(
        "**Daily post** in {channel}, at {time} in time zone {zone}. It comes without a notification.",
        **_place_and_time(status.schedule),
    )
    weekday = datetime.fromtimestamp(status.champion_at, zones.rules(status.schedule.when.zone)).weekday()
    champion = say("{day}'s post names the week's champion.", day=_day_name(weekday, say))
    return [where_and_when, *_describe_next(status, guild, say), champion]


def _describe_night(status: NightStatus, guild: discord.Guild, say: Translator) -> list[str]:
    """Returns the lines that say where and when game night is, what is next for it, and why a ping would fail."""
    schedule = status.schedule
    weekday = (schedule.when.weekday or 0) + schedule.when.ends_the_day
    day = _day_name(weekday, say)
    if schedule.when.time.hour < DAWN:  # People count these hours to either day.
        day = say("in the night between {eve} and {day}", eve=_day_name(weekday - 1, say), day=day)
    where_and_when = say(
        "**Game night** in {channel}, every week: {day}, at {time} in time zone {zone}.",
        day=day,
        **_place_and_time(schedule),
    )
    game = MATCH_GAMES[schedule.game].name(say)
    length = say.plural("A match of {number} game.", "A match of {number} games.", schedule.length)
    if status.is_lobby_open:
        opening = say("Its lobby is open now.")
    elif schedule.role_id:
        opening = say("Ten minutes before, I open its lobby and ping {role}.", role=f"<@&{schedule.role_id}>")
    else:
        opening = say("Ten minutes before, I open its lobby.")
    told = [
        where_and_when,
        f"{game}. {length} {opening}",
        *_describe_next(status, guild, say),
    ]
    if objection := permissions.objection_to_pinging(guild, schedule):
        told.append(_warning(say(objection.value)))
    return told


def _describe_crown(crown: Crown, week_ends_at: float, guild: discord.Guild, say: Translator) -> list[str]:
    """Returns the lines about the crown and what is wrong with it. There are none if it is off and left no role."""
    told = []
    if crown.is_on:
        when = text.day_and_time(week_ends_at)
        told.append(say("**Crown:** each week's champion at Piles gets a role that I make. Next: {when}.", when=when))
    elif crown.trouble:
        told.append(say("**Crown:** it is off, but I couldn't delete its role yet."))

    has_work_to_do = crown.is_on or crown.trouble is not None
    if has_work_to_do and (objection := permissions.objection_to_crowning(guild)):
        told.append(_warning(say(objection.value)))
    elif crown.trouble:
        told.append(_warning(say(SENTENCES[crown.trouble], code=crown.error_code)))

    ours = guild.get_role(crown.role_id or 0)
    if crown.is_on and ours and any(role > ours and role.colour.value and not role.managed for role in guild.roles):
        hidden = say(
            "A higher role's colour hides the crown's. To show it, drag {role} up, and keep my own role above it.",
            role=ours.mention,
        )
        told.append(hidden)
    if namesakes := [role.mention for role in guild.roles if role.name == CROWNS_NAME and role != ours]:
        left_alone = say(
            "I can't show that I made {roles}, so I leave it alone. Delete it if it is an old crown.",
            roles=" ".join(namesakes[:MOST_NAMESAKES]),
        )
        told.append(_warning(left_alone))
    if crown.old_role_id and guild.get_role(crown.old_role_id):
        old_role = say(
            "I couldn't take the old champion's role {role} back. Delete it, or take it from whoever has it.",
            role=f"<@&{crown.old_role_id}>",
        )
        told.append(_warning(old_role))
    return told


def _describe_next(status: DailyStatus | NightStatus, guild: discord.Guild, say: Translator) -> list[str]:
    """Returns the lines that say why a job cannot post, or that it rests, or else when it is next and any trouble."""
    if objection := permissions.objection_to_posting(guild, status.schedule.channel_id):
        return [_warning(say(objection.value))]
    if status.is_resting:
        return [say("It is paused, since nobody has played lately. It starts again as soon as someone does.")]
    coming = say("Next: {time}, {when}.", time=text.day_and_time(status.next_at), when=text.moment(status.next_at))
    if status.trouble is None or status.trouble in CHECKED_AFRESH:
        return [coming]
    return [coming, _warning(say(SENTENCES[status.trouble]))]


def _day_name(weekday: int, say: Translator) -> str:
    """Returns the name of a day of the week. Monday is 0, and the count goes round."""
    return str(get_day_names("wide", "stand-alone", say.locale)[weekday % 7])


def _warning(sentence: str) -> str:
    return f"⚠️ {sentence}"


def _place_and_time(schedule: Daily | Night) -> dict[str, str]:
    """Returns what fills the gaps {channel}, {time} and {zone} in a sentence about a job."""
    zone = schedule.when.zone.replace("_", " ")
    return {"channel": f"<#{schedule.channel_id}>", "time": f"{schedule.when.time:%H:%M}", "zone": zone}
