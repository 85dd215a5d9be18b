"""A person's stats, and a server's leaderboard."""

from bot.games.review import WIN
from bot.play.reports import Leaderboard, Stats
from bot.screens import text
from bot.screens.buttons import Click
from bot.screens.screen import GOLD, Button, Screen
from bot.storage.results import Tally
from bot.storage.standings import QUALIFYING, Standing

GAMES = {"dice": "🎲 Dice", "blackjack": "🃏 Blackjack"}
PERIODS = {"week": "this week", "month": "this month", "all": "all time"}


def stats(name: str, found: Stats) -> Screen:
    parts = [_game(kind, found.overall[kind], found.here.get(kind)) for kind in GAMES if kind in found.overall]
    if solo := found.overall.get("solo"):
        parts.append(f"**🎯 Solo dice**\n{solo.exact} at goal, {solo.short} short, {solo.exceeded} exceeded")
    parts = parts or ["No games yet: 0 wins, 0 losses. Start with `/dice new` or `/blackjack`."]
    return Screen(title=f"📊 {text.inert(name)}", body="\n\n".join(parts))


def _game(kind: str, tally: Tally, here: Tally | None) -> str:
    games = tally.wins + tally.losses
    lines = [f"**{GAMES[kind]}: {text.tally(tally.wins, tally.losses)}**"]
    rate = f"Win rate {text.percent(tally.wins / games)}"
    if kind == "dice":
        lines += [f"{rate}: {tally.wins - tally.shared} sole, {tally.shared} shared"]
        rate = f"Share of wins {text.percent(tally.share / WIN / games)}"
    lines.append(f"{rate} · best play {text.percent(tally.expected / WIN / games)}")
    accuracy = f"Accuracy {text.percent(tally.sound / tally.graded)} · " if tally.graded else ""
    lines.append(f"{accuracy}Luck {tally.luck / WIN:+.1f} wins")
    lines.append(f"Streak {tally.streak} · longest {tally.best_streak}")
    if here:
        lines.append(f"This server: {text.tally(here.wins, here.losses)}")
    return "\n".join(lines)


def leaderboard(board: Leaderboard, caller: str) -> Screen:
    lines = [_standing(rank, standing) for rank, standing in board.rows] or ["Nobody has played yet. Be the first!"]
    own = f"{text.inert(caller)}: no games here yet."
    if board.own:
        rank, standing = board.own
        needed = text.count(QUALIFYING - standing.ranked, "more ranked game")
        own = f"{text.inert(caller)}: " + (f"rank **{rank}**." if rank else f"{needed} to get a rank.")
    par = "an even share. Computers and all-round ties don't count" if board.kind == "dice" else "best play"
    lines += [
        "",
        own,
        f"*The score is wins per 100 games above {par}. A rank takes {QUALIFYING} games, and short runs weigh less.*",
    ]
    action = f"rank-{board.kind}-{board.period}"
    pages = [Button("Previous", Click(action, step=board.page - 1).id)] if board.page else []
    pages += [Button("Next", Click(action, step=board.page + 1).id)] if board.more else []
    title = f"{GAMES[board.kind]} leaderboard · {PERIODS[board.period]}"
    return Screen(title=title, body="\n".join(lines), colour=GOLD, buttons=(tuple(pages),))


def _standing(rank: int, standing: Standing) -> str:
    who, record = text.inert(standing.name) or "Someone", f"{standing.wins}W {standing.losses}L"
    if standing.ranked < QUALIFYING:
        return f"▫️ {who} · {record} · unranked"
    place = {1: "🥇", 2: "🥈", 3: "🥉"}.get(rank, f"`{rank}`")
    return f"{place} **{who}** · **{standing.rating * 100 / WIN:+.1f}** · {record}"
