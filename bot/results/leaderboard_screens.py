"""A server's leaderboard, and its fresh start."""

from collections.abc import Mapping, Sequence

from bot import text
from bot.clicks import Click
from bot.games import GAMES
from bot.games.coach import WIN
from bot.i18n import Translator, later
from bot.periods import Period
from bot.results.leaderboards import Leaderboard, Ranked, Standing
from bot.screen import GOLD, Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines
from bot.text import MEDALS

PERIODS = {
    Period.WEEK: later("this week"),
    Period.MONTH: later("this month"),
    Period.ALL: later("all time"),
    Period.LAST_WEEK: later("last week"),
}
PERIOD_BUTTONS = {Period.WEEK: later("Week"), Period.MONTH: later("Month"), Period.ALL: later("All time")}


def leaderboard(board: Leaderboard, caller: str, say: Translator) -> Screen:
    asked, game = board.asked, GAMES[board.asked.kind]
    pages = []
    if asked.number:
        pages.append(Button(say("Previous"), asked._replace(number=asked.number - 1).click.id))
    if board.more:
        pages.append(Button(say("Next"), asked._replace(number=asked.number + 1).click.id))
    other_periods = [
        Button(say(label), asked._replace(period=period, number=0).click.id)
        for period, label in PERIOD_BUTTONS.items()
        if period is not asked.period
    ]
    other_games = [
        Button(say(other.title), asked._replace(kind=kind, number=0).click.id, other.emoji)
        for kind, other in GAMES.items()
        if other.is_ranked and other is not game
    ]
    return Screen(
        [
            Heading(f"{game.name(say)} · {say(PERIODS[asked.period])}"),
            *_rows(board, say),
            Divider(),
            Text(_own(board.own, text.someone(caller, say, text.NAME), say)),
            Row([*other_periods, Button(say("Rules"), Click("help-ratings").id)]),
            Row([*other_games[:3], *pages]),
        ],
        GOLD,
    )


def _rows(board: Leaderboard, say: Translator) -> list[Block]:
    if not board.rows:
        command = GAMES[board.asked.kind].command
        return [Text(say("No results here yet. Be the first with `{command}`!", command=command))]
    if not GAMES[kind := board.asked.kind].has_winners:
        return [
            SmallPrint(say("By days solved, then by fewest tries.")),
            lines(*(row(kind, each, say) for each in board.rows)),
        ]
    blocks: list[Block] = [SmallPrint(say("Everyone's rating starts at 1000."))]
    if established := [row(kind, ranked, say) for ranked in board.rows if not ranked.standing.provisional]:
        blocks.append(lines(*established))
    if provisional := [row(kind, ranked, say) for ranked in board.rows if ranked.standing.provisional]:
        blocks.append(lines(say("*New here, so listed last:*") if established else say("*New here:*"), *provisional))
    return blocks


def row(kind: str, ranked: Ranked, say: Translator) -> str:
    place, standing = ranked
    if not GAMES[kind].has_winners:
        days = say.plural("{number} day", "{number} days", standing.wins)
        solves = f"**{days}** {text.someone(standing.name, say)} · {text.tries(standing.ranked, say)}"
        return f"{MEDALS.get(place, f'`{place}`')} {solves}"
    medal = None if standing.provisional else MEDALS.get(place)
    played = standing.wins + standing.losses
    won = say("won {won} of {played}", won=say.number(standing.wins), played=say.number(played))
    titles = f" 🏆{say.number(standing.titles)}" if standing.titles else ""
    return f"{medal or f'`{place}`'} **{rating(standing)}** {text.someone(standing.name, say)} · {won}{titles}"


def rating(standing: Standing) -> int:
    """Ten points for each win in 100 games above par."""
    return 1000 + round(10 * round(standing.score * 100 / WIN, 1))


def _own(own: Ranked | None, name: str, say: Translator) -> str:
    if not own:
        return say("{name}: no games here yet.", name=name)
    return say("{name}, you are number **{place}**.", name=name, place=own.place)


def farewell(leaders: Mapping[str, Sequence[Standing]], say: Translator) -> Screen:
    """For the whole channel, after a reset."""
    blocks: list[Block] = [Heading(say("🏁 The leaderboards start afresh"))]
    for kind, standings in leaders.items():
        if standings:
            title = say("{game}, the last leaders:", game=GAMES[kind].name(say))
            places = [1 + sum(other.rating > each.rating for other in standings) for each in standings]
            rows = (row(kind, Ranked(place, each), say) for place, each in zip(places, standings, strict=True))
            blocks.append(lines(title, *rows))
    return Screen(blocks, GOLD)
