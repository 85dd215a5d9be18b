"""Writes the lines that say how a match stands: everyone's points and places, and who comes or may go."""

from itertools import accumulate

from bot import text
from bot.games import GAMES, art
from bot.games.view import AnyView, Player
from bot.i18n import Translator
from bot.matches.rules import Scoreboard
from bot.screen import Block, Divider, Text, lines

MOST_LINES = 6  # The standings take at most this many lines of a phone.
MOST_LEADERS = 3  # A game's board gives the match points of at most this many.
ROOM_IN_DETAILS = 600  # Characters that the list of everyone's points may take, behind Standings.
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
ROOM_FOR_NAMES = 130  # Pixels for the names in a sentence.


def leaders(view: AnyView, match: Scoreboard, say: Translator) -> list[str]:
    """Returns a line with everyone's match points or, if those do not fit, only the leaders'. At first it is none."""
    if not any(match.points):
        return []
    scores = _names_and_points(view, match, say)[:MOST_LEADERS]
    while len(match.points) > 2 and len(scores) > 1 and text.width(", ".join(scores)) > text.LINE:
        scores.pop()
    if len(scores) == len(match.points):
        return [say("Match: {score}", score=", ".join(scores))]
    return [say("Leading: {score}", score=", ".join(scores))]


def comings_and_goings(view: AnyView, match: Scoreboard, say: Translator) -> list[str]:
    """Returns lines on those whom a missed move would put out, or just has, and on those who join the next game."""
    told = []
    absentees = [seat for seat in match.contenders if seat in match.absent]
    missed_again = {match.in_game[seat] for seat in view.missed}
    if warned := [view.roster[seat] for seat in absentees if seat not in missed_again]:
        told.append(say("⚠️ {names}: miss a move again, and you're out.", names=text.names(warned, say, ROOM_FOR_NAMES)))
    if going := [view.roster[seat] for seat in absentees if seat in missed_again]:
        names = text.names(going, say, ROOM_FOR_NAMES)
        told.append(say("⚠️ {names}: out after this game, for missed moves.", names=names))
    if latecomers := view.latecomers[::-1]:  # Whoever has just tapped Join must see their name.
        told.append(say("🙋 Joining next game: {names}", names=text.names(latecomers, say, ROOM_FOR_NAMES)))
    return told


def table(view: AnyView, match: Scoreboard, say: Translator) -> Text:
    """Returns the places and points after a game. If the game has a picture of each seat, they make a grid."""
    game = GAMES[view.kind]
    has_pictures = not was_cancelled(view, match) and bool(game.picture(view.state, 0))
    rows = _grid(view, match, say) if has_pictures else _first_rows(view, match, say)
    return lines(say("**Points from all games**"), *rows)


def was_cancelled(view: AnyView, match: Scoreboard) -> bool:
    """Says whether the game in hand, which is no longer in play, was cancelled by a removal before its end."""
    return len(match.played) < view.number


def _grid(view: AnyView, match: Scoreboard, say: Translator) -> list[str]:
    """Returns a row for every seat, best first: its picture from the last game, its place, its name and its points."""
    game, last, places = GAMES[view.kind], match.played[-1], match.places()
    pictures = {match_seat: game.picture(view.state, seat) for seat, match_seat in enumerate(last.match_seats)}
    is_roomy = len(match.points) <= art.ROOMY_GRID
    scores = _last_scores(match, say) if is_roomy and len(match.played) > 1 else {}
    room = art.ROOM_FOR_A_NAME if is_roomy and not scores else art.LESS_ROOM_FOR_A_NAME
    names = text.short_names(view.roster, say, room)
    rows = []
    for seat in match.ranked():
        row = f"{names[seat]} · {text.points(match.points[seat], say)}"
        if seat in places:
            has_a_medal = places[seat] in MEDALS and match.points[seat] > 0 and (view.open or match.champions)
            row = f"{MEDALS[places[seat]] if has_a_medal else text.place(places[seat])} {row}"
            row += f" ({scores[seat]})" if seat in scores else ""
        else:
            row += f" · {_why_out(view.roster[seat], say)}"
        rows.append(f"{pictures[seat]} {row}" if seat in pictures else row)
    return rows


def _last_scores(match: Scoreboard, say: Translator) -> dict[int, str]:
    """Maps each seat of the last game to the points that it gained there or, in a play-off, to its bare score."""
    last = match.played[-1]
    if last.playoff:
        scores = zip(last.match_seats, last.scores, strict=True)
        return {seat: say.number(score) for seat, score in scores if score is not None}
    return {seat: "+" + text.points(points, say) for seat, points in match.points_from(last).items()}


def _first_rows(view: AnyView, match: Scoreboard, say: Translator) -> list[str]:
    """Returns the rows of places and points, cut to a few lines of a phone, with a count of those left out."""
    rows: list[str] = []
    room, places = MOST_LINES, match.places()
    for seat in match.ranked():
        row = f"{text.name(view.roster[seat], say)}: **{text.points(match.points[seat], say)}**"
        if seat in places:
            row = f"{text.place(places[seat])} {row}"
        if remark := _remark(view, match, seat, say):
            row += f" · {remark}"
        room -= text.height(row.replace("**", ""))
        if room < 0 and len(rows) > 1:
            break
        rows.append(row)
    if more := len(match.points) - len(rows):
        rows.append(say.plural("…and {number} more", "…and {number} more", more))
    return rows


def _remark(view: AnyView, match: Scoreboard, seat: int, say: Translator) -> str:
    """Returns why a seat is out of the match or, in a small match, how it did in the last game. It may be empty."""
    last = match.played[-1]
    if seat in match.out:
        return _why_out(view.roster[seat], say)
    if was_cancelled(view, match) or last.void or seat not in last.match_seats or len(match.points) > MOST_LINES:
        return ""
    total = last.scores[last.match_seats.index(seat)]
    return say("bust this game") if total is None else say("{total} this game", total=total)


def _why_out(player: Player, say: Translator) -> str:
    """Returns the few words that say why a player is out of the match."""
    if player.removed_by:
        return say("was removed")
    return say("left the match") if player.left_at else say("out, for missed moves")


def details(view: AnyView, match: Scoreboard, user_id: int, say: Translator) -> list[Block]:
    """Returns a person's place and last game's points, and everyone's total.

    A match of two has all that on its board.
    """
    if not match.played or len(match.points) == 2:
        return []
    own, gained, player = [], match.points_from(match.played[-1]), view.person(user_id)
    if player and (seat := player.match_seat) is not None:
        own.append(own_place(match, seat, say))
        if seat in gained:
            own.append(say("Points from the last game: **{points}**", points=text.points(gained[seat], say)))
    everyone = _names_and_points(view, match, say)
    fitting = sum(length <= ROOM_IN_DETAILS for length in accumulate(map(len, everyone)))
    return [lines(*own, " · ".join(everyone[:fitting] + ["…"] * (fitting < len(everyone)))), Divider()]


def own_place(match: Scoreboard, seat: int, say: Translator) -> str:
    """Returns the sentence that gives the person at a match seat their points, and their place if they have one."""
    places, points = match.places(), text.points(match.points[seat], say)
    if seat not in places:
        return say("You are out of the match. Your points: **{points}**", points=points)
    return say(
        "You are in place **{place}** of {all} in the match. Your points: **{points}**",
        place=places[seat],
        all=len(places),
        points=points,
    )


def _names_and_points(view: AnyView, match: Scoreboard, say: Translator) -> list[str]:
    """Returns each seat's short name with its points, in the order of the standings."""
    names = text.short_names(view.roster, say, art.ROOM_FOR_A_NAME)
    return [f"{names[seat]}\u00a0**{text.points(match.points[seat], say)}**" for seat in match.ranked()]
