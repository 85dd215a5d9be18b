"""A server's whole schedule as it now stands: what comes next, what rests or fails, why, and what to do."""

from datetime import timedelta
from typing import NamedTuple

import discord
from babel.dates import get_day_names

from bot import text
from bot.clicks import Click
from bot.db.transaction import Transaction
from bot.games import GAMES
from bot.games.view import Phase
from bot.i18n import Translator
from bot.periods import Period, monday, name_of, today
from bot.results import activity, leaderboards
from bot.results.leaderboards import LeaderboardKey
from bot.schedule import daily_post, jobs, night, permissions, scheduler
from bot.schedule.jobs import Job, Schedule
from bot.schedule.permissions import Objection
from bot.screen import Block, Button, Row, Text, lines
from bot.tables import store


class Status(NamedTuple):
    schedule: Schedule
    next_at: float
    is_resting: bool = False
    is_lobby_open: bool = False


class Activity(NamedTuple):
    people: int
    games: int
    puzzles: int


def of_server(tx: Transaction, guild_id: int, now: float) -> list[Status]:
    return [_status(tx, schedule, now) for schedule in jobs.of_server(tx, guild_id)]


def _status(tx: Transaction, schedule: Schedule, now: float) -> Status:
    if schedule.job is not Job.NIGHT:
        next_at = schedule.when.after(now)
        return Status(schedule, next_at, schedule.job is Job.DAILY and daily_post.is_resting(tx, schedule, next_at))
    last = store.by_id(tx, schedule.table_id) if schedule.table_id else None
    if last and last.phase is Phase.LOBBY and last.starts_at:
        return Status(schedule, last.starts_at, is_lobby_open=True)
    if last and last.phase is Phase.RELEASED:
        schedule.trouble = schedule.trouble or scheduler.REFUSED
    run_time = schedule.run_time if night.may_open(schedule.run_time, now) else schedule.when.after(now)
    return Status(schedule, night.start_of(run_time, now), night.is_resting(tx, schedule))


def last_two_weeks(tx: Transaction, guild_id: int, now: float) -> tuple[Activity, Activity]:
    """This one so far, and the last."""
    first_day = monday(today(now))
    games, puzzles = activity.since(tx, guild_id, first_day.toordinal())
    both_games, both_puzzles = activity.since(tx, guild_id, (first_day - timedelta(weeks=1)).toordinal())

    def people(period: Period) -> int:
        keys = [LeaderboardKey(guild_id, kind, name_of(period, now)) for kind, game in GAMES.items() if game.is_ranked]
        return len({user_id for key in keys for user_id in leaderboards.everyone(tx, key)})

    return Activity(people(Period.WEEK), games, puzzles), Activity(
        people(Period.LAST_WEEK), both_games - games, both_puzzles - puzzles
    )


def blocks(statuses: list[Status], guild: discord.Guild, say: Translator) -> list[Block]:
    describe = {Job.DAILY: _daily, Job.CROWN: _crown, Job.NIGHT: _night}
    paragraphs = [told for each in statuses if (told := describe[each.schedule.job](each, guild, say))]
    if not paragraphs:
        return [Text(say("Nothing is scheduled. Try `/schedule daily` or `/schedule night`."))]
    has_a_ping = any(each.job is Job.NIGHT and each.is_on and each.role_id for each, *_ in statuses)
    no_ping = [Row([Button(say("Ping nobody"), Click("night-unping").id)])] if has_a_ping else []
    return [*(lines(*told) for told in paragraphs), *no_ping]


def activity_text(this_week: Activity, last_week: Activity, say: Translator) -> Text:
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


def _daily(status: Status, guild: discord.Guild, say: Translator) -> list[str]:
    if not (daily := status.schedule).is_on:
        return []
    told = say(
        "**Daily post** in {channel}, at {time} in time zone {zone}. It comes without a notification.", **_gaps(daily)
    )
    return [told, *_next(status, permissions.to_post_in(guild, daily.channel_id), say)]


def _night(status: Status, guild: discord.Guild, say: Translator) -> list[str]:
    if not (schedule := status.schedule).is_on:
        return []
    day = get_day_names("wide", "stand-alone", say.locale)[schedule.when.weekday or 0]
    told = [
        say(
            "**Game night** in {channel}, every week: {day}, at {time} in time zone {zone}.", day=day, **_gaps(schedule)
        )
    ]
    told.append(say.plural("A match of {number} game.", "A match of {number} games.", schedule.games))
    if status.is_lobby_open:
        told[-1] += " " + say("Its lobby is open now.")
    elif schedule.role_id:
        told[-1] += " " + say("Ten minutes before, I open its lobby and ping {role}.", role=f"<@&{schedule.role_id}>")
    else:
        told[-1] += " " + say("Ten minutes before, I open its lobby.")
    told += _next(status, permissions.to_post_in(guild, schedule.channel_id), say)
    return told + _warning(permissions.to_ping(guild, schedule), "", say)


def _crown(status: Status, guild: discord.Guild, say: Translator) -> list[str]:
    crown, told = status.schedule, []
    if crown.is_on:
        told.append(say("**Crown:** each Monday, last week's champion at Piles gets a role that I make."))
    elif crown.trouble:
        told.append(say("**Crown:** it is off, but I couldn't delete its role yet."))
    lacks_rights = told and not guild.me.guild_permissions.manage_roles
    told += _warning(Objection.I_CANNOT_CROWN if lacks_rights else None, crown.trouble, say)
    if crown.old_role_id and guild.get_role(crown.old_role_id):
        old_role = say(
            "I couldn't take the old champion's role {role} back. Delete it, or take it from whoever has it.",
            role=f"<@&{crown.old_role_id}>",
        )
        told.append(f"⚠️ {old_role}")
    return told


def _next(status: Status, objection: Objection | None, say: Translator) -> list[str]:
    if objection:
        return _warning(objection, "", say)
    if status.is_resting:
        return [say("It is paused, since nobody has played lately. It starts again as soon as someone does.")]
    coming = say("Next: {time}, {when}.", time=f"<t:{int(status.next_at)}:F>", when=text.moment(status.next_at))
    was_put_right = status.schedule.trouble in (each.value for each in Objection)
    return [coming, *_warning(None, "" if was_put_right else status.schedule.trouble, say)]


def _warning(objection: Objection | None, trouble: str, say: Translator) -> list[str]:
    return [f"⚠️ {say(objection.value if objection else trouble)}"] if objection or trouble else []


def _gaps(schedule: Schedule) -> dict[str, str]:
    zone = schedule.when.zone.replace("_", " ")
    return {"channel": f"<#{schedule.channel_id}>", "time": f"{schedule.when.time:%H:%M}", "zone": zone}
