"""Play these dice: a friend plays a shared run's dice, and sees where they parted."""

import random

import pytest

from bot.boards import pruning
from bot.boards.screens import board
from bot.errors import Refused
from bot.games import chance
from bot.games.piles import odds, rules
from bot.games.piles.rules import Action, Run
from bot.games.view import InPrivate
from bot.i18n import ENGLISH
from bot.periods import DAY
from bot.piles.practice import PracticeRun
from bot.tables import moves, sharing
from tests.croupier import ANN, BOB, CY, GUILD
from tests.golden.piles import SIXTEEN, TWENTY, play_a_run
from tests.golden.theatre import Theatre
from tests.piles.test_week import finish
from tests.schedule.test_posts import told

IN_A_GROUP_DM = {"context": 2, "authorizing_integration_owners": {"1": "1"}}


def played(dice, words):
    run, draw, words = Run(), chance.listed(dice), iter(words.split())
    while not run.over:
        run = rules.play(run, rules.unasked_move(run) or Action(next(words)), draw)
    return run


def typing(words):
    words = iter(words.split())
    return lambda run: Action(next(words))


def take_up(club, person, shared):
    return club.open(club.request(person), club.run(sharing.setup_on_the_same_draws, shared.id), InPrivate(person))


@pytest.fixture
def url():
    """Shared dice have no SQL of their own."""
    return "sqlite:///test.db"


@pytest.fixture
def shared(club, rig):
    rig(SIXTEEN)
    table = finish(club, club.private(ANN, "piles", guild=GUILD), typing("c d b a roll a stand"))
    rig(TWENTY)  # Any new seed would give other dice.
    return table


def test_it_has_the_same_dice_and_says_where_they_parted_and_who_was_right(club, shared):
    table = take_up(club, BOB, shared)
    assert table.seed not in repr(table.view()) + repr(board(table.view(), ENGLISH, True)) + repr(club.export(BOB))
    with pytest.raises(Refused, match="no hints"):
        club.run(moves.hint, club.request(BOB))
    result = repr(board(finish(club, table, typing("c d b a stand")).view(), ENGLISH, True))
    for line in ("Their run wins", "`12` Yours", "`16` Theirs", "came at <piles:18 18 21 21>"):
        assert line in result
    assert "You stood, and they rolled." in result and "Their choice was better" in result


def test_it_counts_for_nothing_and_holds_nothing_of_the_sharer(club, shared):
    before = {name: club.dump()[name] for name in ("standings", "weeks", "day_scores", "results", "tallies")}
    table = finish(club, take_up(club, BOB, shared))
    assert {name: club.dump()[name] for name in before} == before
    club.forget(ANN)
    assert not [each for each in ("Annabel", str(ANN), str(shared.id)) if each in repr(club.dump())]
    assert club.review(BOB, table.id) and club.again(BOB, table).mode == PracticeRun()


def test_it_takes_the_place_of_an_open_practice_but_a_second_tap_is_no_second_go(club, shared):
    practice = club.private(BOB, "piles_practice")
    table = take_up(club, BOB, shared)
    assert "has ended" in repr(board(club.draw(practice.id).view(), ENGLISH, True))
    club.move(BOB, "c", guild=None)
    again = take_up(club, BOB, shared)
    assert again.id == table.id and len(again.state.placed) == 1


@pytest.mark.parametrize("how", ["deleted", "pruned"])
def test_a_run_that_is_gone_is_said_to_be(club, shared, how):
    bobs = finish(club, take_up(club, BOB, shared))
    assert take_up(club, CY, bobs).state.dealt == shared.state.dealt
    if how == "deleted":
        club.forget(BOB)
    while how == "pruned" and club.run(pruning.prune_a_piece, club.now + 15 * DAY):
        pass
    with pytest.raises(Refused, match="shared run is gone"):
        take_up(club, CY, bobs)


@pytest.mark.parametrize("kind", ["piles", "piles_practice", "daily", "blackjack"])
def test_an_open_games_seed_is_never_given_out(club, rig, kind):
    rig([2, 2, 2, 2])
    with pytest.raises(Refused):
        take_up(club, BOB, club.private(ANN, kind))


def test_another_pile_with_the_same_total_is_no_parting():
    assert odds.parting(played(TWENTY, "a b c roll"), played(TWENTY, "d c a roll")) is None


def test_a_parting_reads_the_same_from_either_side():
    chooser = random.Random(1)
    for seed in map(str, range(200)):
        runs = []
        for _ in range(2):
            run = Run()
            while not run.over:
                move = rules.unasked_move(run) or chooser.choice(list(odds.choices(run)))
                run = rules.play(run, move, chance.seeded(seed))
            runs.append(run)
        one, other = odds.parting(*runs), odds.parting(*reversed(runs))
        if one:
            assert sorted(one.position.piles) == sorted(other.position.piles) and one.gain == pytest.approx(-other.gain)
        else:
            assert not other and sorted(runs[0].piles) == sorted(runs[1].piles)


@pytest.mark.parametrize("discord_says", [None, IN_A_GROUP_DM])
async def test_a_friend_plays_in_private_wherever_share_is_public(simulated, rig, discord_says):
    play = Theatre(simulated)
    rig(TWENTY)
    await play_a_run(play, play.ann)
    await play.tap(play.ann, "share", discord_says=discord_says)
    post = play.board(having="piles-same-dice")
    await play.tap(play.bob, "piles-same-dice", discord_says=discord_says)
    assert not post.is_ephemeral and "seen by one person" in told(play) and "they scored 20 points" in told(play)
    for move in ("a", "b", "c", "roll"):
        await play.tap(play.bob, move, discord_says=discord_says)
    assert "You made the same choices" in told(play)
    await play.tap(play.bob, "share", discord_says=discord_says)
    assert "Played on shared dice" in told(play) and "Play these dice" in told(play)
