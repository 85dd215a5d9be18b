"""Writes the lines that say how a match stands: everyone's points and places, and who comes or may go."""

from itertools import accumulate

from bot import text
from bot.games import GAMES, art
from bot.games.view import AnyView, Player
from bot.i18n import Translator
from bot.matches.rules import Scoreboard
from bot.screen import Block, Divider, Text, lines

MOST_ROWS = 6  # Standings with no pictures list this many, and count the rest if those are two or more.
ROOM_IN_A_LIST = 160  # Pixels for a name in standings with no pictures.
MOST_IN_A_LINE = 4  # A board in play gives everyone's match points if there are no more players than this.
MOST_LEADERS = 2  # In a larger match it gives those of this many.
ROOM_IN_DETAILS = 600  # Characters that the list of everyone's points may take, behind Standings.
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}
ROOM_FOR_NAMES = 130  # Pixels for the names in a sentence.


def leaders(view: AnyView, match: Scoreboard, say: Translator) -> list[str]:
    """Returns a line with everyone's match points or, in a larger match, only the leaders'. At first it is none."""
    if not any(match.points):
        return []
    scores = _names_and_points(view, match, say)
    if len(scores) <= MOST_IN_A_LINE:
        return [say("Match points: {score}", score=" · ".join(scores))]
    return [say("Most match points: {score}", score=" · ".join(scores[:MOST_LEADERS]))]


def comings_and_goings(view: AnyView, match: Scoreboard, say: Translator) -> list[str]:
    """Returns lines on those whom a missed move would put out, or just has, and on those who join the next game."""
    told = []
    short = text.short_names(view.roster, say, ROOM_FOR_NAMES) if match.absent else []
    absentees = [seat for seat in match.contenders if seat in match.absent]
    missed_again = {match.in_game[seat] for seat in view.missed}
    if warned := [short[seat] for seat in absentees if seat not in missed_again]:
        names = text.as_many_as_fit(warned, say, ROOM_FOR_NAMES)
        told.append(say("⚠️ {names}: miss a move again, and you're out.", names=names))
    if going := [short[seat] for seat in absentees if seat in missed_again]:
        names = text.as_many_as_fit(going, say, ROOM_FOR_NAMES)
        told.append(say("⚠️ {names}: out after this game, for missed moves.", names=names))
    if latecomers := view.latecomers[::-1]:  # Whoever has just tapped Join must see their name.
        told.append(say("🙋 Joining next game: {names}", names=text.names(latecomers, say, ROOM_FOR_NAMES)))
    return told


def table(view: AnyView, match: Scoreboard, say: Translator) -> Text:
    """Returns the standings after a game, best first: points, place, name, and what the last game added.

    If the game has a picture of each seat, every row begins with that. Otherwise only the first few are listed.
    """
    seats, pictures = match.ranked(), _pictures(view, match)
    if not pictures and len(seats) > MOST_ROWS + 1:
        seats = seats[:MOST_ROWS]
    is_roomy = len(seats) <= art.ROOMY_GRID
    gains = _last_scores(match, say) if is_roomy and len(match.played) > 1 and not was_cancelled(view, match) else {}
    room = art.ROOM_FOR_A_NAME if is_roomy and not gains else art.LESS_ROOM_FOR_A_NAME
    names = text.short_names(view.roster, say, room if pictures else ROOM_IN_A_LIST)
    points, places = text.column([text.points(match.points[seat], say) for seat in seats]), match.places()
    rows = []
    for seat, own_points in zip(seats, points, strict=True):
        if seat in places:
            has_a_medal = places[seat] in MEDALS and match.points[seat] > 0 and (view.open or match.champions)
            row = f"{own_points} {MEDALS[places[seat]] if has_a_medal else text.place(places[seat])} {names[seat]}"
            row += f" ({gains[seat]})" if seat in gains else ""
        else:
            row = f"{own_points} {names[seat]} · {_why_out(view.roster[seat], say)}"
        rows.append(f"{pictures[seat]} {row}" if seat in pictures else row)
    if more := len(match.points) - len(seats):
        rows.append(say.plural("…and {number} more", "…and {number} more", more))
    return lines(say("**Match points**"), *rows)


def was_cancelled(view: AnyView, match: Scoreboard) -> bool:
    """Says whether the game in hand, which is no longer in play, was cancelled by a removal before its end."""
    return len(match.played) < view.number


def _pictures(view: AnyView, match: Scoreboard) -> dict[int, str]:
    """Maps each seat of the last game to its picture. It is empty if the game has none, or was cancelled."""
    game = GAMES[view.kind]
    if was_cancelled(view, match) or not game.picture(view.state, 0):
        return {}
    return {match_seat: game.picture(view.state, seat) for seat, match_seat in enumerate(match.played[-1].match_seats)}


def _last_scores(match: Scoreboard, say: Translator) -> dict[int, str]:
    """Maps each seat of the last game to the points that it gained there or, in a play-off, to its bare score."""
    last = match.played[-1]
    if last.playoff:
        scores = zip(last.match_seats, last.scores, strict=True)
        return {seat: say.number(score) for seat, score in scores if score is not None}
    return {seat: "+" + text.points(points, say) for seat, points in match.points_from(last).items()}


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
