"""Draws a server's leaderboards, and the farewell to their leaders after a reset."""

from collections.abc import Mapping, Sequence

from bot import text
from bot.games import GAMES, listed
from bot.i18n import Translator, later
from bot.periods import Period
from bot.results.leaderboards import Leaderboard, Page, Ranked
from bot.screen import GOLD, MOST_IN_A_ROW, Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines

PERIODS = {
    Period.WEEK: later("this week"),
    Period.MONTH: later("this month"),
    Period.ALL: later("all time"),
    Period.LAST_WEEK: later("last week"),
}
PERIOD_BUTTONS = {Period.WEEK: later("Week"), Period.MONTH: later("Month"), Period.ALL: later("All time")}


def leaderboard(board: Leaderboard, caller: str, say: Translator) -> Screen:
    """Returns one page of a leaderboard, with a line on where the person named `caller` stands."""
    kind, name = board.asked.kind, text.someone(caller, say)
    ending = [SmallPrint(week_ends(board.ends_at, say))] if board.ends_at else []
    if not board.rows:
        last_week = [Button(say("Last week"), Page(kind, Period.LAST_WEEK).click.id)] if board.ends_at else []
        nobody = Text(say("Nobody is on it yet. Be the first!"))
        return framed(board.asked, [nobody, *ending, Row(last_week)], say, more=False)
    own = say("{name} is not on it yet.", name=name)
    if board.own:
        own = say("{name} is number **{place}**.", name=name, place=board.own.place)
    rows = lines(*(row(kind, each, say) for each in board.rows))
    order = SmallPrint(say(listed.rankings()[kind].order))
    return framed(board.asked, [rows, Divider(), Text(own), order, *ending], say, more=board.more)


def week_ends(moment: float, say: Translator) -> str:
    """Returns the words that say when the week ends. That is one instant for all, so its weekday varies."""
    # Translators: This stays on old messages, so it must also read well when {when} is "3 days ago".
    return say("End of the week: {when}, {time}.", when=text.moment(moment), time=text.day_and_time(moment))


def framed(asked: Page, blocks: Sequence[Block], say: Translator, *, more: bool) -> Screen:
    """Returns a page's blocks under its heading, and above the buttons to other pages, periods and games."""
    game, pages = GAMES[asked.kind], []
    if asked.number:
        pages.append(Button(say("Previous page"), asked._replace(number=asked.number - 1).click.id))
    if more:
        pages.append(Button(say("Next page"), asked._replace(number=asked.number + 1).click.id))
    other_periods = [
        Button(say(label), Page(asked.kind, period).click.id)
        for period, label in PERIOD_BUTTONS.items()
        if period is not asked.period
    ]
    other_games = [
        Button(say(GAMES[kind].title), Page(kind, ranking.period_to_open(asked.period)).click.id, GAMES[kind].emoji)
        for kind, ranking in listed.rankings().items()
        if kind != asked.kind
    ]
    heading = Heading(f"{game.name(say)} · {say(PERIODS[asked.period])}")
    rows = Row([*other_periods, *pages]), Row(other_games[:MOST_IN_A_ROW]), Row(listed.play_buttons(say, game))
    return Screen([heading, *blocks, *rows], GOLD)


def row(kind: str, ranked: Ranked, say: Translator) -> str:
    """Returns one line of a game's leaderboard: the place, the name, the game's own figures, and any matches won."""
    place, standing = ranked
    figures = listed.rankings()[kind].figures(standing, say)
    if standing.titles:
        figures += " · " + say.plural("{number} match won", "{number} matches won", standing.titles)
    return f"{text.place(place)} **{text.someone(standing.name, say)}** · {figures}"


def farewell(leaders: Mapping[str, Sequence[Ranked]], say: Translator) -> Screen:
    """Returns the post that tells a channel of a reset, and names the last leaders of each game."""
    blocks: list[Block] = [Heading(say("🏁 The leaderboards start afresh"))]
    for kind, rows in leaders.items():
        if rows:
            title = say("{game}, the last leaders:", game=GAMES[kind].name(say))
            blocks.append(lines(title, *(row(kind, each, say) for each in rows)))
    return Screen(blocks, GOLD)
