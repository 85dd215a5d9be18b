"""A server's leaderboard, its past champions, and its fresh start."""

from collections.abc import Mapping, Sequence

from bot import text
from bot.games import GAMES, buttons
from bot.games.piles import PILES
from bot.games.view import Player
from bot.i18n import Translator, later
from bot.periods import Period
from bot.results.champions import PastWeeks
from bot.results.leaderboards import Leaderboard, Page, Ranked, Standing
from bot.screen import GOLD, Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines

PERIODS = {
    Period.WEEK: later("this week"),
    Period.MONTH: later("this month"),
    Period.ALL: later("all time"),
    Period.LAST_WEEK: later("last week"),
}
PERIOD_BUTTONS = {Period.WEEK: later("Week"), Period.MONTH: later("Month"), Period.ALL: later("All time")}
ORDERS = {
    "dice": later("Most wins first. A game counts if at least two people played."),
    "daily": later("Most puzzles solved first, then fewest tries."),
    "piles": later("Everyone has five runs a week. The highest total is champion."),
}


def leaderboard(board: Leaderboard, caller: str, say: Translator) -> Screen:
    kind, name = board.asked.kind, text.someone(caller, say)
    if not board.rows:
        return _page(board.asked, [Text(say("Nobody is on it yet. Be the first!"))], say, more=False)
    own = say("{name} is not on it yet.", name=name)
    if board.own:
        own = say("{name} is number **{place}**.", name=name, place=board.own.place)
    order = SmallPrint(say(ORDERS[kind]) if kind in ORDERS else say("Most wins first."))
    return _page(
        board.asked,
        [lines(*(row(kind, each, say) for each in board.rows)), Divider(), Text(own), order],
        say,
        more=board.more,
    )


def past_champions(past: PastWeeks, say: Translator) -> Screen:
    rows = [
        say(
            "Week of {date}: **{names}**, {points}",
            date=text.date(week.monday),
            names=text.names([Player(each.name) for each in week.champions], say),
            points=text.whole_points(week.champions[0].score, say),
        )
        for week in past.weeks
    ]
    told = lines(
        say("**👑 Champions**"), *rows or [say("None yet. Each Monday, the highest total of the last week wins.")]
    )
    return _page(past.asked, [told], say, more=past.more)


def _page(asked: Page, blocks: Sequence[Block], say: Translator, *, more: bool) -> Screen:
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
        Button(say(other.title), Page(kind, Period.WEEK if other is PILES else asked.period).click.id, other.emoji)
        for kind, other in GAMES.items()
        if other.is_ranked and other is not game
    ]
    heading = Heading(f"{game.name(say)} · {say(PERIODS[asked.period])}")
    rows = Row([*other_periods, *pages]), Row(other_games[:5]), Row(buttons.to_play(say, asked.kind))
    return Screen([heading, *blocks, *rows], GOLD)


def row(kind: str, ranked: Ranked, say: Translator) -> str:
    place, standing = ranked
    if kind == PILES.kind:
        points = text.whole_points(standing.score, say)
        figures = say.plural("{points} in {number} run", "{points} in {number} runs", standing.tries, points=points)
    elif GAMES[kind].has_winners:
        figures = text.tally(standing.wins, standing.losses, say)
    else:
        solved = say.plural("{number} puzzle", "{number} puzzles", standing.wins)
        figures = say.plural("{puzzles} in {number} try", "{puzzles} in {number} tries", standing.tries, puzzles=solved)
    if standing.titles:
        figures += " · " + say.plural("{number} match won", "{number} matches won", standing.titles)
    return f"{text.place(place)} **{text.someone(standing.name, say)}** · {figures}"


def farewell(leaders: Mapping[str, Sequence[Standing]], say: Translator) -> Screen:
    """For the whole channel, after a reset."""
    blocks: list[Block] = [Heading(say("🏁 The leaderboards start afresh"))]
    for kind, standings in leaders.items():
        if standings:
            title = say("{game}, the last leaders:", game=GAMES[kind].name(say))
            places = [1 + sum(other.score > each.score for other in standings) for each in standings]
            rows = (row(kind, Ranked(place, each), say) for place, each in zip(places, standings, strict=True))
            blocks.append(lines(title, *rows))
    return Screen(blocks, GOLD)
