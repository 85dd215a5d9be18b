"""The boards of the dice games."""

from bot.games.dice import MOST_SEATS, Dice
from bot.play.moves import Moved
from bot.play.table import Table
from bot.play.view import View
from bot.screens import buttons, text
from bot.screens.screen import BLUE, GOLD, GREEN, GREY, RED, Screen

BAR = 10
DICE_SHOWN = 8

CLOSED = {
    "cancelled": "This game was cancelled, and counts for no one.",
    "idle": "Nobody started this game in 10 minutes, so the lobby closed.",
    "deserted": "Everyone left, so the lobby closed.",
    "released": "This game counts for no one: I could no longer post here. "
    "I need View Channel, Send Messages and Embed Links.",
}


def competition(view: View, words: bool) -> Screen:
    """`words` says whether the bot can read what is typed in servers."""
    table = view.table
    if table.phase == "lobby":
        return _lobby(view, words)
    if table.phase == "playing":
        return _round(view, words)
    if table.phase == "over" and not table.dice.void:
        return _result(view)
    return Screen(
        title="🎲 No game",
        body=CLOSED.get(table.phase, "Nobody rolled, so this game is void and counts for no one."),
        footer=_proof(view) if table.game else "",
        colour=GREY,
        buttons=(buttons.row(table, "again"),),
    )


def _lobby(view: View, words: bool) -> Screen:
    table = view.table
    order = "Take turns in this order." if table.house.order == "seats" else "Everyone rolls at once."
    lines = [
        f"Get closest to **{table.house.goal}** without passing it. {order}",
        "",
        *(f"{'🤖' if player.computer else '🙂'} **{text.name(player)}**" for player in table.players),
        "",
        ("Type `join` or tap Join. " if words else "Tap Join to play. ")
        + ("Anyone seated can start." if len(table.players) > 1 else "Alone? Add a computer."),
        f"{len(table.players)} of {MOST_SEATS} seats · closes {_countdown(table)}",
    ]
    return Screen(
        title=f"🎲 Dice · goal {table.house.goal}",
        body="\n".join(lines),
        footer=_proof(view),
        buttons=(buttons.row(table, "join", "leave"), buttons.row(table, "computer", "start")),
    )


def _round(view: View, words: bool) -> Screen:
    table, game = view.table, view.table.dice
    awaited = table.awaited
    lines = [*_rows(table), ""]
    for move in table.moves:
        deed = f"rolled a {move.draws[0]}" if move.draws else "stood" if move.action == "stand" else "left"
        lines.append(f"{text.name(table.players[move.seat])} {deed}.")
    lines.append(f"Waiting for **{text.names([table.players[seat] for seat in awaited])}**")
    lines.append(f"{'Turn' if game.order == 'seats' else 'Round'} ends {_countdown(table)}")
    if words:
        lines.append("Type `roll` or `stand`.")
    deciding = sum(not (p.computer or p.auto or p.away) for p in (table.players[n] for n in game.yet_to_move))
    if view.stand_ends_game and deciding == 1:
        lines.append("⚠️ **A stand now ends the game.**")
    else:
        lines.append(f"*Standing is for this round only.{' If all stand, the game ends.' * view.stand_ends_game}*")
    return Screen(
        title=f"🎲 Round {game.round} · goal {game.goal}",
        body="\n".join(lines),
        footer=_proof(view),
        buttons=(buttons.row(table, "roll", "stand"), buttons.row(table, "auto", *["hint"] * table.house.hints)),
    )


def _result(view: View) -> Screen:
    table, game = view.table, view.table.dice
    winners = game.winners
    headline = "Everyone bust, so nobody wins."
    if winners:
        who = text.names([table.players[seat] for seat in winners])
        headline = f"**{who}** {'wins' if len(winners) == 1 else 'share the win'} with {game.totals[winners[0]]}!"
    return Screen(
        title=f"🏁 Game over · goal {game.goal}",
        body="\n".join([headline, "", *_rows(table)]),
        footer=_proof(view),
        colour=GOLD if winners else RED,
        buttons=(buttons.row(table, "again", "review"),),
    )


def _rows(table: Table) -> list[str]:
    game = table.dice
    leaders, awaited, still_in = [] if game.untouched else game.leaders, table.awaited, game.still_in
    seats = list(range(len(table.players)))
    if game.over:
        seats.sort(key=lambda n: (n not in still_in, abs(game.gap(n))))
    rows = []
    for n in seats:
        player, seat = table.players[n], game.seats[n]
        icon = "🤖" if player.computer else "💤" if player.away else "🙂"
        if n not in still_in:
            icon, status = ("🚪", "left") if seat.left else ("💥", "bust")
        elif game.over:
            status = text.tally(player.wins, player.losses) if n in leaders and player.user_id else ""
        elif game.gap(n) == 0:
            status = "at goal"
        elif n in awaited:
            status = "⏳"
        elif player.away:
            status = "away"
        else:
            deed = f"rolled {seat.dice[-1]}" if seat.move == "roll" else "stood" if seat.move else ""
            status = " · ".join(filter(None, [deed, "auto" * player.auto]))
        if n in leaders:
            icon = "🏆" if game.over else "👑"
        rows += [f"{icon} **{text.name(player)}**{status and ' · ' + status}", _progress(game, n)]
    return rows


def _progress(game: Dice, seat: int) -> str:
    dice, total = game.seats[seat].dice, game.seats[seat].total
    filled = min(BAR, total * BAR // game.goal)
    faces = ("…" if len(dice) > DICE_SHOWN else "") + "+".join(map(str, dice[-DICE_SHOWN:]))
    return f"{'▰' * filled}{'▱' * (BAR - filled)} **{total}**" + (f" `{faces}`" if len(dice) > 1 else "")


def solo(view: View) -> Screen:
    table, game = view.table, view.table.dice
    gap, dice = game.gap(0), game.seats[0].dice
    lines = [f"You rolled a **{dice[-1]}**."] if dice and game.seats[0].move != "stand" else []
    lines += [_progress(game, 0), ""]
    if not game.over:
        lines.append(f"{gap} to go. **Roll or stand?**")
        colour, actions = BLUE, ["roll", "stand", "hint"]
    else:
        icon, colour = ("✋", GREY) if gap > 0 else ("🎯", GREEN) if gap == 0 else ("💥", RED)
        lines.append(f"{icon} **{game.standing(0).capitalize()}**" + (f" by {abs(gap)}." if gap else "!"))
        actions = ["again", "review"]
    return Screen(
        title=f"🎲 Solo · goal {game.goal}",
        body="\n".join(lines),
        footer=_proof(view),
        colour=colour,
        buttons=(buttons.row(table, *actions),),
    )


def your_move(moved: Moved) -> Screen:
    """The private answer to a command whose result is on a shared board."""
    table, seat = moved.view.table, moved.seat
    if moved.action == "quit":
        return left(table)
    if moved.action == "auto":
        if table.players[seat].auto:
            return Screen("Auto is on: I roll for you while you can't bust or are behind, and otherwise stand.")
        return Screen("Auto is off.")
    total = table.dice.totals[seat]
    if not moved.drawn:
        return Screen(f"✋ You stand on {total} for this round.")
    return Screen(
        f"🎲 You rolled a {moved.drawn[0]}: " + (f"{total}, bust." if table.dice.gap(seat) < 0 else f"{total}.")
    )


def left(table: Table) -> Screen:
    return Screen("You left. That counts as a bust." if table.game and not table.dice.void else "You left.")


def turn_notice(table: Table) -> tuple[int, Screen] | None:
    """Edits notify nobody, so in seat order each turn gets a message. The number tells turns apart."""
    if table.private or table.house.order != "seats" or len(table.people) < 2 or not table.awaited:
        return None
    seat = table.awaited[0]
    user_id, game = table.players[seat].user_id, table.dice
    notice = Screen(
        f"<@{user_id}> your turn: roll or stand? You have {game.totals[seat]} of {game.goal}.", ping=user_id
    )
    return game.round * 100 + seat, notice


def resumed_notice(table: Table) -> Screen:
    awaited = text.names([table.players[seat] for seat in table.awaited], MOST_SEATS)
    state = f"Round {table.dice.round} is waiting for {awaited}" if table.game else "The lobby is waiting for a start"
    return Screen(
        f"I was away, and the game has resumed with a fresh clock. {state}. If I missed your move, repeat it."
    )


def _countdown(table: Table) -> str:
    return f"<t:{int(table.deadline or 0)}:R>"


def _proof(view: View) -> str:
    return f"Fair-play hash {view.seed_hash}" + (view.table.seed and f"\nSeed {view.table.seed}")
