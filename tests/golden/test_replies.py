"""For each state of a table, each kind of person and each action: what they are told. replies.txt has it all."""

from collections import defaultdict

import pytest

from bot.boards import screens
from bot.clicks import TableAction
from bot.db.slow import NotReady
from bot.errors import Refused
from bot.games.dice import COMPETITION
from bot.games.view import InChannel
from bot.i18n import ENGLISH
from bot.matches.match import Match
from bot.tables import lobby, moderation, moves, opening
from bot.tables.opening import Setup
from tests.croupier import ANN, BOB, CY, DEE, EVE, ROOM
from tests.matches.test_matches import TO_18, TO_19, TO_20, all_stand

BYSTANDER, MODERATOR = 1, 2
PEOPLE = {"opener": ANN, "seated": BOB, "out": CY, "challenged": DEE, "bystander": BYSTANDER, "blocked": EVE}
ACTIONS = {
    **{action.value: (lobby.act, action) for action in lobby.ACTIONS if action is not TableAction.REMOVE_COMPUTER},
    "roll": (moves.play, "roll"),
    "hint": (moves.hint,),
    "quit": (moves.quit_game,),
    "kick Bob": (moderation.kick, BOB),
    "open another": (opening.open_table, {}, Setup(COMPETITION), InChannel(ROOM), ROOM),
}


def a_lobby(club):
    club.lobby(ANN, BOB, CY)
    club.kick(MODERATOR, CY, moderator=True)


def a_matchs_lobby(club):
    club.match_lobby(ANN, BOB, CY)
    club.kick(ANN, CY)


def a_timed_lobby(club):
    club.open(club.request(ANN), Setup(COMPETITION, {}, Match.of(3), starts_in=600), InChannel(ROOM))
    club.seat(BOB, "join")


def a_challenge(club):
    club.challenge(ANN, DEE)


def a_game(club):
    club.game(ANN, BOB, CY)
    club.move(CY, "quit")
    club.move(BOB, "roll")


def a_match(club):
    club.match(ANN, BOB, CY)
    return club.move(CY, "quit")


def between_games(club):
    all_stand(club, a_match(club))


def reply(club, request, use_case, *args):
    club.tx.begin(writing=True)
    try:
        result = use_case(club.tx, request, *args)
    except Refused as refused:
        return screens.refusal(refused, ENGLISH).blocks[0].text
    except NotReady as wanted:
        club.tx.roll_back()
        wanted.work()
        return reply(club, request, use_case, *args)
    finally:
        club.tx.roll_back()
    if not isinstance(result, opening.Opened):
        return "(done)"
    view = result.snapshot.view
    if result.new or any(player.user_id == request.user_id for player in view.roster):
        return "(a new lobby)" if result.new else "(the board again)"
    return screens.channel_held(view, request.moderator, ENGLISH).replace("\x02", "").replace("\x03", "")


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
@pytest.mark.parametrize("state", [a_lobby, a_matchs_lobby, a_timed_lobby, a_challenge, a_game, a_match, between_games])
def test_every_reply_reads_as_recorded(club, rig, compare, state, only_our_games):
    rig(TO_20, TO_19, TO_18)
    club.block(EVE)
    state(club)
    told = []
    for name, (use_case, *args) in ACTIONS.items():
        hearers = defaultdict(list)
        for who, user in {**PEOPLE, "moderator": MODERATOR}.items():
            hearers[reply(club, club.request(user, moderator=user == MODERATOR), use_case, *args)].append(who)
        told += [f"{name}:", *(f"    {', '.join(people)}: {answer}" for answer, people in hearers.items())]
    compare(f"replies/{state.__name__}", "\n".join(told) + "\n")
