"""A server's leaderboard, and its fresh start."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from bot.core import text
from bot.core.clicks import Period
from bot.core.language import Translator, later
from bot.core.screen import GOLD, Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines
from bot.core.tally import WIN
from bot.games import GAMES
from bot.play.reports import Leaderboard, Ranked
from bot.screens.matches import MEDALS
from bot.storage.standings import QUALIFYING, Standing

PERIODS = {Period.WEEK: later("this week"), Period.MONTH: later("this month"), Period.ALL: later("all time")}
PERIOD_BUTTONS = {Period.WEEK: later("Week"), Period.MONTH: later("Month"), Period.ALL: later("All time")}


def leaderboard(board: Leaderboard, caller: str, say: Translator) -> Screen:
    asked, game = board.asked, GAMES[board.asked.kind]
    if game.multiplayer:
        score = say("The score is wins per 100 games above an even share. Computers and all-round ties don't count.")
    else:
        score = say("The score is wins per 100 games above best play.")
    if any(ranked.standing.titles for ranked in board.rows):
        score += " " + say("🏆 counts matches won.")

    pages = []
    if asked.page:
        pages.append(Button(say("Previous"), replace(asked, page=asked.page - 1).id))
    if board.more:
        pages.append(Button(say("Next"), replace(asked, page=asked.page + 1).id))
    other_periods = [
        Button(say(label), replace(asked, period=period, page=0).id)
        for period, label in PERIOD_BUTTONS.items()
        if period is not asked.period
    ]
    other_games = [
        Button(say(other.title), replace(asked, kind=kind, page=0).id, other.emoji)
        for kind, other in GAMES.items()
        if other.has_winners and other is not game
    ]
    return Screen(
        [
            Heading(f"{game.name(say)} · {say(PERIODS[asked.period])}"),
            *_rows(board, say),
            Divider(),
            Text(_own(board.own, text.someone(caller, say, text.NAME), say)),
            SmallPrint(score),
            Row([*other_periods, *other_games]),
            Row(pages),
        ],
        GOLD,
    )


def _rows(board: Leaderboard, say: Translator) -> list[Block]:
    if not board.rows:
        command = GAMES[board.asked.kind].command
        return [Text(say("No results here yet. Be the first with `{command}`!", command=command))]
    blocks: list[Block] = []
    if established := [_row(ranked, say) for ranked in board.rows if not ranked.standing.provisional]:
        blocks.append(lines(*established))
    if provisional := [_row(ranked, say) for ranked in board.rows if ranked.standing.provisional]:
        why = say.plural(
            "Provisional: under {number} ranked game", "Provisional: under {number} ranked games", QUALIFYING
        )
        blocks += [SmallPrint(why), lines(*provisional)]
    return blocks


def _row(ranked: Ranked, say: Translator) -> str:
    place, standing = ranked
    mark = f"`{place}?`" if standing.provisional else MEDALS.get(place, f"`{place}`")
    return f"{mark} {_standing(standing, say)}"


def _standing(standing: Standing, say: Translator) -> str:
    parts = [f"**{text.someone(standing.name, say, 80)}**"]
    if standing.ranked:
        parts.append(say.number(standing.score * 100 / WIN, "+.1f"))
    parts.append("· " + text.short_tally(standing.wins, standing.losses, say))
    if standing.titles:
        parts.append("🏆" + (say.number(standing.titles) if standing.titles > 1 else ""))
    return " ".join(parts)


def _own(own: Ranked | None, name: str, say: Translator) -> str:
    if not own:
        return say("{name}: no games here yet.", name=name)
    if not own.standing.provisional:
        return say("{name}: place **{place}**.", name=name, place=own.place)
    return say.plural(
        "{name}: place **{place}**, provisional for {number} more ranked game.",
        "{name}: place **{place}**, provisional for {number} more ranked games.",
        QUALIFYING - own.standing.ranked,
        name=name,
        place=own.place,
    )


def farewell(leaders: Mapping[str, Sequence[Standing]], say: Translator) -> Screen:
    """For the whole channel, after a reset."""
    blocks: list[Block] = [Heading(say("🏁 The leaderboards start afresh"))]
    for kind, standings in leaders.items():
        if standings:
            title = say("{game}, outgoing leaders:", game=GAMES[kind].name(say))
            places = [1 + sum(other.rating > each.rating for other in standings) for each in standings]
            rows = (f"{MEDALS[place]} {_standing(each, say)}" for place, each in zip(places, standings, strict=True))
            blocks.append(lines(title, *rows))
    return Screen(blocks, GOLD)
