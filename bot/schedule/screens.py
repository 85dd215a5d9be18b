"""What the bot says unasked, and what it tells the admins who choose that."""

from bot import text
from bot.clicks import Click
from bot.days import screens
from bot.games import GAMES, buttons
from bot.games.view import Player
from bot.i18n import Translator, later
from bot.periods import midnight
from bot.results import leaderboard_screens
from bot.schedule.daily_post import DailyPost, WeekSoFar
from bot.schedule.jobs import Job, Schedule
from bot.schedule.night import MOST_EMPTY, start_of
from bot.screen import GOLD, Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines, plain

MOST_SOLVERS = 5
JOBS = {Job.DAILY: later("Daily post"), Job.NIGHT: later("Game night"), Job.ROLE: later("Champion's role")}


def welcome(mark: int, say: Translator) -> Screen:
    what = say(
        "🎲 **Dice** for the whole channel.\n🃏 **Blackjack** in private: `/blackjack`\n🧩 A new **puzzle** every day."
    )
    match = Button(say("Start a match"), Click("open-match", mark).id, "🎲")
    post = Button(say("Post here daily"), Click("open-post").id)
    for_admins = SmallPrint(say("Admins: I only post the puzzle each day if you ask me to."))
    rows = Row([buttons.todays_puzzle(say), match]), Row([post])
    return Screen([Heading(say("Hello, I'm Dicejack")), Text(what), for_admins, *rows])


def daily(post: DailyPost, say: Translator) -> Screen:
    blocks: list[Block] = [Heading(say("🧩 A new puzzle is here"))]
    if solvers := screens.solvers(post.solvers, MOST_SOLVERS, say):
        blocks.append(lines(say("Yesterday's was solved by:"), *solvers))
    else:
        blocks.append(Text(say("Blackjack with every card face up. Can you win every hand?")))
    if post.streak > 1:
        run = say.plural(
            "🔥 This server solved {number} puzzle in a row",
            "🔥 This server solved {number} puzzles in a row",
            post.streak,
        )
        blocks.append(Text(run))
    row = Row([buttons.todays_puzzle(say, int(midnight(post.day)))])
    return Screen([*blocks, *_last_week(post, say), row], GOLD)


def _last_week(post: DailyPost, say: Translator) -> list[Block]:
    podiums = [
        lines(f"**{GAMES[kind].name(say)}**", *(leaderboard_screens.row(kind, ranked, say) for ranked in podium))
        for kind, podium in post.podiums.items()
        if podium
    ]
    if not podiums:
        return []
    names = text.names([Player(name) for name in post.champions], say)
    heading = say("👑 Last week's dice champion: {names}", names=names) if post.champions else say("Last week's best")
    return [Divider(), Heading(heading), *podiums, SmallPrint(say("For the rest, pick last week in `/leaderboard`."))]


def mark_of_night(run_time: float) -> str:
    """It stands in the announcement, so that the bot can find that again."""
    return f"<t:{int(run_time)}:t>"


def night(run_time: float, starts_at: float, role_id: int | None, say: Translator) -> Screen:
    call = say(
        "🎲 It's the {time} game night! Tap Join below; the match starts {when}.",
        time=mark_of_night(run_time),
        when=text.moment(starts_at),
    )
    return plain(f"<@&{role_id}> {call}" if role_id else call)._replace(pinged_role=role_id)


def chosen(schedule: Schedule, role_id: int | None, now: float, say: Translator) -> Screen:
    channel = f"<#{schedule.channel_id}>"
    if schedule.night:
        start = int(start_of(schedule.run_time, now))
        told = say(
            "Game night is on, every week in {channel}. The next starts {time} by your clock, {when}. "
            "Its lobby opens ten minutes before.",
            channel=channel,
            time=f"<t:{start}:F>",
            when=text.moment(start),
        )
    else:
        time = f"<t:{int(schedule.run_time)}:t>"
        told = say("I'll post the puzzle in {channel} each day at {time}, silently.", channel=channel, time=time)
        told += " " + say("Each week's champion gets {role}.", role=f"<@&{role_id}>") if role_id else ""
    return plain(told + " " + say("`/schedule stop` ends that."))


def overview(schedules: list[Schedule], week: WeekSoFar, say: Translator) -> list[Block]:
    """For `/settings`."""
    told = [line for schedule in schedules for line in _state(schedule, say)]
    so_far = say("This week so far: players {people} · games {games} · puzzles solved {puzzles}", **week._asdict())
    return [lines(*told or [say("Nothing is scheduled. Try `/schedule daily` or `/schedule night`.")], so_far)]


def _state(schedule: Schedule, say: Translator) -> list[str]:
    where = f"<@&{schedule.role_id}>" if schedule.job is Job.ROLE else f"<#{schedule.channel_id}>"
    name = say(JOBS[schedule.job])
    trouble = say("⚠️ It last failed: {why}", why=say.catalogue.gettext(schedule.trouble)) if schedule.trouble else ""
    if schedule.job is Job.ROLE and not schedule.role_id:
        return []
    if schedule.due_at is None:
        return [say("{what}: **stopped**, since it kept failing.", what=name), trouble] if trouble else []
    if schedule.night and schedule.night.empty >= MOST_EMPTY:
        return [say("{what}: {where}, resting until someone plays", what=name, where=where)]
    on = say("{what}: {where}, next on {when}", what=name, where=where, when=f"<t:{int(schedule.run_time)}:f>")
    return [on, trouble] if trouble else [on]
