"""A server's leaderboard."""

from bot.core import text
from bot.core.clicks import Period
from bot.core.language import Translator, later
from bot.core.screen import GOLD, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines
from bot.core.tally import WIN
from bot.games import GAMES
from bot.play.reports import Leaderboard, Ranked
from bot.storage.standings import QUALIFYING

PERIODS = {Period.WEEK: later("this week"), Period.MONTH: later("this month"), Period.ALL: later("all time")}
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def leaderboard(board: Leaderboard, caller: str, say: Translator) -> Screen:
    asked, game = board.asked, GAMES[board.asked.kind]
    nobody = say("No results here yet. Be the first with `{command}`!", command=game.presenter.command)
    rows = [_row(ranked, say) for ranked in board.rows] or [nobody]
    if game.multiplayer:
        score = say("The score is wins per 100 games above an even share. Computers and all-round ties don't count.")
    else:
        score = say("The score is wins per 100 games above best play.")
    rank = say.plural(
        "A rank takes {number} game, and short runs weigh less.",
        "A rank takes {number} games, and short runs weigh less.",
        QUALIFYING,
    )
    pages = []
    if asked.page:
        pages.append(Button(say("Previous"), asked._replace(page=asked.page - 1).id))
    if board.more:
        pages.append(Button(say("Next"), asked._replace(page=asked.page + 1).id))
    other_games = [
        Button(say(other.presenter.title), asked._replace(kind=kind, page=0).id, other.presenter.emoji)
        for kind, other in GAMES.items()
        if other.has_winners and other is not game
    ]
    heading = Heading(f"{game.presenter.name(say)} · {say(PERIODS[asked.period])}")
    own = Text(_own(board.own, text.shortened(caller, text.NAME), say))
    return Screen(
        [heading, lines(*rows), Divider(), own, SmallPrint(f"{score} {rank}"), Row(pages), Row(other_games)], GOLD
    )


def _row(ranked: Ranked, say: Translator) -> str:
    rank, standing = ranked
    who = text.shortened(standing.name, text.NAME) or say("Someone")
    record = text.short_tally(standing.wins, standing.losses, say)
    if rank is None:
        return say("▫️ {name} · {record} · unranked", name=who, record=record)
    place, score = MEDALS.get(rank, f"`{rank}`"), say.number(standing.rating * 100 / WIN, "+.1f")
    return f"{place} **{who}** {score} · {record}"


def _own(own: Ranked | None, name: str, say: Translator) -> str:
    if not own:
        return say("{name}: no games here yet.", name=name)
    if own.rank:
        return say("{name}: rank **{rank}**.", name=name, rank=own.rank)
    return say.plural(
        "{name}: {number} more ranked game to get a rank.",
        "{name}: {number} more ranked games to get a rank.",
        QUALIFYING - own.standing.ranked,
        name=name,
    )
