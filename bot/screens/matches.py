"""A match's screens: its line on a game's board, the standings between games, and the podium."""

from bot.core import buttons, text
from bot.core.language import Translator
from bot.core.match import Match, Played
from bot.core.screen import GOLD, GREEN, GREY, Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines
from bot.core.view import AnyView, Player
from bot.games import GAMES

MOST_ROWS = 12
MOST_IN_DETAILS = 25
MEDALS = {1: "🥇", 2: "🥈", 3: "🥉"}


def game_name(match: Match, number: int, say: Translator) -> str:
    if number > match.games:
        return say("Play-off {number}", number=number - match.games)
    return say("Game {number} of {games}", number=number, games=match.games)


def in_play(board: Screen, view: AnyView, match: Match, say: Translator) -> Screen:
    """A game's own board, with the state of the match under its heading."""
    heading, *rest = board.blocks
    where = [game_name(match, view.number, say)]
    if len(match.points) == 2 and match.played:
        where.append(_score(view, match, say))
    elif any(match.points) and not match.in_playoffs:
        best = max(match.points[seat] for seat in match.remaining)
        roster = view.roster
        leaders = [roster[seat] for seat in match.remaining if match.points[seat] == best]
        if len(leaders) == 1:
            where.append(say("{name} leads", name=text.name(leaders[0], say, room=80)))
        else:
            where.append(say.plural("{number} shares the lead", "{number} share the lead", len(leaders)))
    return board._replace(blocks=[heading, SmallPrint(" · ".join(where)), *rest])


def between(view: AnyView, match: Match, say: Translator) -> Screen:
    coming = game_name(match, view.number + 1, say)
    if match.in_playoffs:
        coming += ": " + text.names([view.roster[seat] for seat in match.contenders], say, room=130)
    auto = [buttons.auto(view, say)] if GAMES[view.kind].autoplay else []
    clock = say("Begins by itself in {allowed}", allowed=text.duration(view.seconds, say))
    return Screen(
        [
            Heading(_winners(view, match.played[-1], say), large=True),
            *_standings(view, match, say),
            Divider(),
            Text(say("⏳ Next: **{game}**", game=coming)),
            SmallPrint("\n".join([clock, text.proof(view)])),
            # No Leave, which a late tap could hit.
            Row([*auto, *buttons.on(view, say, _details(match))]),
        ],
        GREEN,
    )


def podium(view: AnyView, match: Match, say: Translator) -> Screen:
    champions = [view.roster[seat] for seat in match.champions]
    if len(champions) == 1:
        headline = say("🏆 {name} is champion!", name=text.name(champions[0], say))
    elif champions:
        headline = say("🏆 The title is shared")
    else:
        headline = say("🏁 No champion")
    record = head_to_head(view.roster[0], view.roster[1], say) if match.challenge else []
    return Screen(
        [
            Heading(headline, large=True),
            Text(_how_it_ended(match, say)),
            Divider(),
            *_standings(view, match, say),
            Divider(),
            SmallPrint("\n".join([*record, text.proof(view)])),
            Row(buttons.on(view, say, buttons.AGAIN, buttons.REVIEW)),
            Row(buttons.on(view, say, _details(match))),
        ],
        GOLD if champions else GREY,
    )


def head_to_head(first: Player, second: Player, say: Translator) -> list[str]:
    if not (first.challenges_won or second.challenges_won):
        return []
    score = _versus(first, say.number(first.challenges_won), say.number(second.challenges_won), second, say)
    return [say("Head to head: {score}", score=score)]


def details(view: AnyView, match: Match, user_id: int, say: Translator) -> list[Block]:
    """For the one person who asked."""
    if not match.played or len(match.points) == 2:
        return []
    roster = view.roster
    own = [own_place(match, seat, say) for seat, player in enumerate(roster) if player.user_id == user_id]
    table = [f"{text.name(roster[seat], say)} {text.points(match.points[seat], say)}" for seat in match.places()]
    more = ["…"] * (len(table) > MOST_IN_DETAILS)
    return [lines(*own, " · ".join(table[:MOST_IN_DETAILS] + more)), Divider()]


def own_place(match: Match, seat: int, say: Translator) -> str:
    place, points = match.places()[seat], text.points(match.points[seat], say)
    return say(
        "Match: place **{place}** of {all}. Points: **{points}**", place=place, all=len(match.points), points=points
    )


def _details(match: Match) -> Button:
    return buttons.MY_PLACE if len(match.points) > 2 else buttons.PROOF


def _winners(view: AnyView, game: Played, say: Translator) -> str:
    if game.void:
        return say("Void: nobody played")
    if all(score is None for score in game.scores):
        return say("Nobody wins")
    winners = [view.roster[seat] for seat in game.best_of(game.match_seats)]
    if len(winners) == 1:
        # Translators: A heading, as are "All level" and "3 share it", about one game of a match.
        return say("{name} takes it", name=text.name(winners[0], say, room=130))
    if len(winners) == len(game.match_seats):
        return say("All level")
    return say.plural("{number} shares it", "{number} share it", len(winners))


def _how_it_ended(match: Match, say: Translator) -> str:
    if not match.champions:
        return say("Nobody is left to play.")
    if len(match.champions) > 1:
        return say("Still level after ten play-offs.")
    if len(match.remaining) == 1 and len(match.played) <= match.games:
        return say("The last one at the table.")
    if len(match.played) > match.games:
        return say("Won in a play-off.")
    if len(match.played) < match.games:
        return say.plural("Out of reach after {number} game.", "Out of reach after {number} games.", len(match.played))
    return say.plural("Most points in {number} game.", "Most points in {number} games.", match.games)


def _standings(view: AnyView, match: Match, say: Translator) -> list[Block]:
    if len(match.points) == 2:  # There is room for the last game's dice, and the points make a score.
        recap = GAMES[view.kind].announcer.recap(view, say)
        return [lines(*recap, f"**{_score(view, match, say)}**")]
    places, last, roster = match.places(), match.played[-1], view.roster
    shown = list(places)[: MOST_ROWS if len(places) <= MOST_ROWS else MOST_ROWS - 1]
    scores, gained = dict(zip(last.match_seats, last.scores, strict=True)), last.points
    rows = []
    for seat in shown:
        parts = [_mark(view, match, seat, places[seat]), text.name(roster[seat], say, room=80)]
        parts.append(f"**{text.points(match.points[seat], say)}**")
        if gained.get(seat):
            parts.append(f"(+{text.points(gained[seat], say)})")
        if seat in scores and not last.void:
            parts.append("💥" if scores[seat] is None else f"{GAMES[view.kind].emoji}{scores[seat]}")
        rows.append(" ".join(parts))
    if more := len(places) - len(shown):
        rows.append(say.plural("…and {number} more", "…and {number} more", more))
    return [SmallPrint(say("Points in all, then the last game")), lines(*rows)]


def _mark(view: AnyView, match: Match, seat: int, place: int) -> str:
    if seat in match.out:
        return "🚪"
    if not view.open and match.champions:
        return MEDALS.get(place, "▫️")
    return "💤" if view.roster[seat].away else "👑" if place == 1 and match.points[seat] else "▫️"


def _score(view: AnyView, match: Match, say: Translator) -> str:
    first, second = view.roster
    return _versus(first, text.points(match.points[0], say), text.points(match.points[1], say), second, say)


def _versus(first: Player, theirs: str, others: str, second: Player, say: Translator) -> str:
    return f"{text.name(first, say, room=60)} {theirs}–{others} {text.name(second, say, room=60)}"
