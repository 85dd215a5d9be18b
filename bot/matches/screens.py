"""Draws a match: its lobby or challenge, its lines on a game's board, the pause between games, and the podium."""

from msgspec.structs import replace

from bot import text
from bot.games import GAMES, buttons
from bot.games.view import AnyView, Phase, Player, departure
from bot.i18n import Translator, later
from bot.matches import standings
from bot.matches.queries import Career
from bot.matches.rules import Scoreboard
from bot.screen import GOLD, GREEN, GREY, Banner, Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines
from bot.tables import screens as lobbies

BUTTONS_ACROSS_A_PHONE = 3
ROOM_FOR_WINNERS = 560  # Pixels for the names of those who share a game, which is enough for any three.
MOST_REMOVALS = 3  # A board names at most this many of those who were removed.


def board(view: AnyView, match: Scoreboard, say: Translator, typing: bool, *, is_challenge: bool) -> Screen:
    """Returns a match's board in any phase. During a game, that is the game's own board under the match's points."""
    if view.phase is Phase.LOBBY:
        return _challenge(view, match, say) if is_challenge else _lobby(view, match, say, typing)
    if view.phase in lobbies.CLOSED:
        return _closed(view, match, say, is_challenge)
    if view.phase is Phase.PLAYING:
        return _in_play(GAMES[view.kind].board(view, say, typing), view, match, say)
    return _between(view, match, say) if view.open else _podium(view, match, say, is_challenge)


def _lobby(view: AnyView, match: Scoreboard, say: Translator, typing: bool) -> Screen:
    """Returns the lobby of a match that anyone may join."""
    game = GAMES[view.kind]
    _, aim = game.invitation(view.rules, say)
    heading, length = game.name(say), say.plural("A match of {number} game.", "A match of {number} games.", match.games)
    if view.is_game_night:
        heading, length = say("🌙 Game night"), f"**{heading}**\n{length}"
    if game.best_score:
        points = say("The highest total score wins.")
    else:
        points = say("In each game you get a point for each rival you beat.")
    return lobbies.lobby(view, heading, "\n".join([length, aim, points]), say, typing)


def rules(view: AnyView, say: Translator) -> str:
    """Returns a match's own rules, for the Rules button."""
    if GAMES[view.kind].best_score:
        points = say("In a match, each game gives you your score.")
    else:
        points = say(
            "In a match, each game gives you a point for each rival you beat, and ½ for each you tie. A bust gets none."
        )
    winning = say("The most points win. With at least two people and three games, the win shows on the leaderboard.")
    return f"{points} {winning}"


def _challenge(view: AnyView, match: Scoreboard, say: Translator) -> Screen:
    """Returns the board of a challenge that is waiting for its answer, with Accept and Decline."""
    challenger, rival = view.players[0], view.unseated[0]
    _, aim = GAMES[view.kind].invitation(view.rules, say)
    who = say(
        "**{challenger}** challenges **{rival}**!", challenger=text.name(challenger, say), rival=text.name(rival, say)
    )
    terms = say.plural(
        "{number} game, with **{allowed}** for each move",
        "{number} games, with **{allowed}** for each move",
        match.games,
        allowed=text.duration(view.options.round_seconds, say),
    )
    return Screen(
        [
            Heading(say("⚔️ Challenge"), large=True),
            lines(who, terms, *head_to_head(challenger, rival, say)),
            Divider(),
            lines(f"**{GAMES[view.kind].name(say)}**", aim),
            SmallPrint(say("With no answer, it closes {when}.", when=text.moment(view.deadline))),
            Row(buttons.on(view, say, buttons.ACCEPT, buttons.DECLINE)),
            Row(buttons.on(view, say, buttons.RULES, buttons.CANCEL)),
        ]
    )


def _closed(view: AnyView, match: Scoreboard, say: Translator, is_challenge: bool) -> Screen:
    """Returns the board of a match that closed before its end, which says why."""
    why = why_closed(view, match, say, is_challenge=is_challenge)
    if not match.played:
        # Play again could only be refused after a challenge, since the same person cannot be asked again at once.
        is_unanswered = is_challenge and not view.state
        return lobbies.closed(view, why, say, offers_another=not is_unanswered)
    rows = Row(buttons.on(view, say, buttons.REVIEW, buttons.RULES)), Row(buttons.on(view, say, buttons.AGAIN))
    return Screen([Heading(say("🏁 No winner")), Text(why), *rows], GREY)


def why_closed(view: AnyView, match: Scoreboard, say: Translator, *, is_challenge: bool) -> str:
    """Returns why a match or a challenge closed before its end, and that any finished games still count."""
    if match.played:
        stopped = say("The match was stopped.")
        if player := lobbies.canceller(view):
            stopped = say("{name} cancelled the match.", name=text.name(player, say))
        return stopped + " " + say("Its finished games still count.")
    of_a_challenge = {
        Phase.IDLE: say("The challenge got no answer in time."),
        Phase.DESERTED: say("The challenge was withdrawn."),
    }
    return lobbies.why_closed(view, say, of_a_challenge.get(view.phase) if is_challenge else None)


def game_name(match: Scoreboard, number: int, say: Translator) -> str:
    """Returns the name of one of a match's games, such as "Game 2 of 5" or "Tie-break game 1"."""
    if number > match.games:
        return say("Tie-break game {number}", number=number - match.games)
    return say("Game {number} of {games}", number=number, games=match.games)


def _in_play(board: Screen, view: AnyView, match: Scoreboard, say: Translator) -> Screen:
    """Returns a game's own board under the match's heading and points."""
    before: list[Block] = []
    for past in (each for each in view.just_finished if each.number == view.number - 1):
        recap = GAMES[view.kind].recap(past.state, view.roster, (), say)
        before = [lines(f"**{_winners(view, match, say)}**", *recap), Divider()]
    title = Heading(game_name(match, view.number, say))
    told = [*standings.leaders(view, match, say), *standings.comings_and_goings(view, match, say)]
    above: list[Block] = [*before, title, *([lines(*told)] if told else [])]
    return board._replace(blocks=[*above, *_with_join(list(board.blocks), view, say)])


def _with_join(blocks: list[Block], view: AnyView, say: Translator) -> list[Block]:
    """Returns a board's blocks with Join as their last button, while latecomers are taken."""
    if not view.takes_latecomers:
        return blocks
    join = buttons.on(view, say, replace(buttons.JOIN, style="secondary"))
    *above, last = blocks
    if isinstance(last, Row) and len(last.buttons) < BUTTONS_ACROSS_A_PHONE:
        return [*above, Row([*last.buttons, *join])]
    return [*blocks, Row(join)]


def _between(view: AnyView, match: Scoreboard, say: Translator) -> Screen:
    """Returns the board of the pause after a game: how that ended, the standings, and when the next begins."""
    number = len(match.played) + 1
    coming, allowed = game_name(match, number, say), text.duration(view.seconds, say)
    if match.in_playoffs:
        coming += f" ({text.names([view.roster[seat] for seat in match.contenders], say)})"
    if standings.was_cancelled(view, match):
        headline, told = say("Game {number} is cancelled", number=number), _departures(view, say)
        what_next = say("**{game}** is dealt again in {allowed}.", game=coming, allowed=allowed)
    else:
        headline, told = _winners(view, match, say), _departures(view, say) + _recap(view, match, say)
        what_next = say("**{game}** begins in {allowed}.", game=coming, allowed=allowed)
    auto = [buttons.auto(view, say)] if GAMES[view.kind].has_auto else []
    so_far: list[Block] = [standings.table(view, match, say), Divider()] if match.played else []
    return Screen(
        [
            Heading(headline, large=True),
            *([lines(*told)] if told else []),
            Divider(),
            *so_far,
            lines(*standings.comings_and_goings(view, match, say), what_next),
            *_scoring(view, match, say),
            # There is no Leave here, since a late tap on the last game's board could hit it.
            *_with_join([Row([*auto, *buttons.on(view, say, *_my_place(match), buttons.RULES)])], view, say),
        ],
        GREY if standings.was_cancelled(view, match) else GREEN,
    )


def _podium(view: AnyView, match: Scoreboard, say: Translator, is_challenge: bool) -> Screen:
    """Returns the board of a match that was played to its end: its champions, its last game, and the standings."""
    headline, how = _how_it_ended(view, match, say)
    told = [*_departures(view, say), *how]
    below = [
        *_last_game(view, match, say),
        *(head_to_head(view.roster[0], view.roster[1], say) if is_challenge else []),
    ]
    if view.latecomers:
        below.append(say("🙋 It ended before {names} could play.", names=text.names(view.latecomers, say)))
    after: list[Block] = [Divider(), lines(*below)] if below else []
    return Screen(
        [
            Banner(headline) if match.champions else Heading(headline, large=True),
            *([lines(*told)] if told else []),
            standings.table(view, match, say),
            *after,
            *_scoring(view, match, say),
            *buttons.after_a_game(view, say, *_my_place(match)),
        ],
        GOLD if match.champions else GREY,
    )


def _last_game(view: AnyView, match: Scoreboard, say: Translator) -> list[str]:
    """Returns a podium's lines on the match's last game: who won it and how, or that it was cancelled."""
    if standings.was_cancelled(view, match):
        return [say("Game {number} is cancelled", number=view.number) + "."]
    if not match.champions:  # The winner of a game would read as the match's.
        return []
    winners = _winners(view, match, say) + "."
    if len(match.remaining) < 2 and not match.played[-1].void:  # The end of that game was played out unasked.
        return [winners]
    is_the_whole_match = len(match.played) == 1 and len(match.champions) == 1
    recap = _recap(view, match, say)
    return recap if is_the_whole_match and recap else [winners, *recap]


def _recap(view: AnyView, match: Scoreboard, say: Translator) -> list[str]:
    """Returns the lines that say what decided the game that has just ended, or that it is void."""
    if match.played[-1].void:
        return [say("Nobody played it, so it counts for no one.")]
    return GAMES[view.kind].recap(view.state, view.players, view.latest, say)


def _scoring(view: AnyView, match: Scoreboard, say: Translator) -> list[Block]:
    """Returns small print on how a game gives points, after a match's first. Where points are scores, there is none."""
    if GAMES[view.kind].best_score or len(match.played) != 1:
        return []
    return [SmallPrint(say("A game gives 1 point for each rival you beat, ½ for a tie, and 0 if you bust."))]


def _departures(view: AnyView, say: Translator) -> list[str]:
    """Returns a line on each of the first few players who have been removed from the game in hand."""
    return [departure(view, player, say) for player in lobbies.removed_from_the_game(view)[:MOST_REMOVALS]]


def head_to_head(first: Player, second: Player, say: Translator) -> list[str]:
    """Returns a line with how many challenges each of two rivals has won against the other, unless neither has."""
    if not (first.challenges_won or second.challenges_won):
        return []
    score = _versus(first, say.number(first.challenges_won), say.number(second.challenges_won), second, say)
    return [say("Challenges won so far: {score}", score=score)]


def _my_place(match: Scoreboard) -> list[Button]:
    """Returns a list with the Standings button, which a match of two does without."""
    return [buttons.MY_PLACE] if len(match.points) > 2 else []


def _winners(view: AnyView, match: Scoreboard, say: Translator) -> str:
    """Returns the sentence that says who won the match's last finished game, or that nobody did."""
    game, number = match.played[-1], len(match.played)
    if game.void or all(score is None for score in game.scores):
        return say("Nobody wins the tie-break") if game.playoff else say("Nobody wins game {number}", number=number)
    winners = game.best_of(game.match_seats)
    if len(winners) == 1:
        sentence = later("{name} wins the tie-break") if game.playoff else later("{name} wins game {number}")
        return say(sentence, name=text.name(view.roster[winners[0]], say), number=number)
    short = text.short_names(view.roster, say, standings.ROOM_IN_A_LIST)
    names = text.as_many_as_fit([short[seat] for seat in winners], say, ROOM_FOR_WINNERS)
    sentence = later("{names} are still tied") if game.playoff else later("{names} share game {number}")
    return say(sentence, names=names, number=number)


def _how_it_ended(view: AnyView, match: Scoreboard, say: Translator) -> tuple[str, list[str]]:
    """Returns a finished match's headline, and a line on how it was decided unless that was simply on points."""
    if match.ended_by_removal:
        return say("🏁 No winner"), [say("A match that a removal ends has no winner.")]
    if not match.champions:
        return say("🏁 No winner"), [say("Nobody is left to play.")]
    if len(match.champions) > 1:
        return "🏆 " + say("The match is shared"), [say("Still tied after ten tie-break games.")]

    name, games = text.name(view.roster[match.champions[0]], say), len(match.played)
    wins = "🏆 " + say("{name} wins the match!", name=name)
    if games > match.games:
        return wins, [say("Tied on points, and won in a tie-break game.")]
    if len(match.remaining) == 1:
        return wins, [say("Everyone else has dropped out.")]
    early = say.plural("Nobody can catch up after {number} game.", "Nobody can catch up after {number} games.", games)
    return wins, [early] if games < match.games else []


def _versus(first: Player, theirs: str, others: str, second: Player, say: Translator) -> str:
    """Returns two players' names, each followed by their figure, as in "Ann 2, Bob 1"."""
    return f"{text.name(first, say)} {theirs}, {text.name(second, say)} {others}"


def in_stats(career: Career, say: Translator) -> list[Block]:
    """Returns the lines for `/stats` on a person's matches and challenges, if they have played any."""
    if not career.played:
        return []
    told = [say("**Matches: won {won} of {played}**", won=career.won, played=career.played)]
    for rival in career.rivals:
        name, tally = text.someone(rival.name, say), text.tally(rival.wins, rival.losses, say)
        told.append(say("Challenges with {name}: {tally}", name=name, tally=tally))
    return [lines(*told)]
