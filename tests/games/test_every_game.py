"""What must hold for every listed game, and for one that is new."""

import copy
from datetime import date
from random import Random

import msgspec
import pytest

from bot import clicks
from bot.boards import notices, screens
from bot.boards.screens import board
from bot.boards.sender import table_id_of_board
from bot.errors import Refused
from bot.games import GAMES, chance
from bot.games.view import InChannel, InPrivate
from bot.i18n import ENGLISH
from bot.matches.match import Match
from bot.messaging import layout
from bot.piles.practice import PracticeRun
from bot.piles.runs import WeekRun
from bot.puzzle.days import Day, Practice
from bot.results import records, review_screens
from bot.screen import Row
from bot.sittings import Sitting
from bot.tables import moves, opening
from bot.tables.opening import Setup
from bot.tables.table import OneGame
from tests.croupier import PEOPLE, ROOM
from tests.highcard import HIGH_CARD, Cards
from tests.model.world import as_message
from tests.puzzle.test_days import solve

MODES = {
    "practice": [Practice(date(2026, 1, 5))],
    "blackjack": [Sitting(3)],
    "daily": [Day()],
    "piles": [WeekRun()],
    "piles_practice": [PracticeRun()],
    "dice": [OneGame(), Match.of(2)],
    "piles_together": [Match.of(1), Match.of(2)],
}


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
@pytest.mark.parametrize("game", [*GAMES.values(), HIGH_CARD], ids=lambda game: game.kind)
def test_random_play_ends_is_stored_shown_and_proved_anywhere(game, club, high_card, monkeypatch):
    random = Random(game.kind)
    monkeypatch.setattr(chance, "new_seed", lambda: random.randbytes(16).hex())
    for _ in range(30):
        people = PEOPLE[: random.choice(game.seats[:3])]
        setup = Setup(game, mode=copy.deepcopy(random.choice(MODES.get(game.kind, [OneGame()]))))
        in_private = len(people) == 1 and (setup.mode.slot or random.random() < 0.5)
        club.now += 7 * 86_400
        table = club.open(club.request(people[0]), setup, InPrivate(people[0]) if in_private else InChannel(ROOM))
        for person in people[1:]:
            club.seat(person, "join")
        if not in_private:
            table = club.seat(people[0], "start")
        for _ in range(1000):
            if table.phase == "between" and table.number > 2 and game.kind == "practice":  # It need never end.
                table = solve(club, club.shown(club.run(moves.try_again, club.request(people[0]))), people[0])
            screen = board(table.view(), ENGLISH, typing=True)
            offered = [clicks.parse(b.target) for row in screen.blocks if isinstance(row, Row) for b in row.buttons]
            assert (
                table_id_of_board(
                    as_message(
                        {"id": 1, "channel_id": 1, "components": layout.view(screen, layout.Markup()).to_components()}
                    )
                )
                == table.id
            )  # Or a lost post could not be found.
            assert msgspec.convert(msgspec.to_builtins(table.state), game.state_type) == table.state
            assert (table.phase == "playing") == bool(game.to_move(table.state)) == (game.outcome(table.state) is None)
            if not table.open:
                break
            if table.phase == "between":
                assert table.next_seed not in repr(screen)
                resumed = table.private and club.run(moves.try_again, club.request(people[0]))
                table = club.shown(resumed) if resumed else club.wait(table, table.deadline - club.now)
                continue
            assert table.seed not in repr(screen) and table.awaited and all(offered)
            seat = random.choice(table.awaited)
            person = table.players[seat].user_id
            assert game.coach.no_hints or game.coach.hint(table.view().state, seat, ENGLISH)
            if table.deadline and random.random() < 0.05:
                table = club.wait(table, table.deadline - club.now)
            elif person != people[0] and random.random() < 0.03:
                club.forget(person)
                table = club.draw(table.id)
            else:
                choices = [c for c in offered if c.action in game.words]
                if game.kind == "piles_together":  # Its buttons are everyone's, so some are for closed piles.
                    choices = [c for c in choices if not table.objection_to(seat, game.words[c.action])]
                table = club.move(person, (click := random.choice(choices)).action, via=click)
        assert table.phase == "over"
        is_void = table.mode.score.played[-1].void if isinstance(table.mode, Match) else game.outcome(table.state).void
        if not is_void and table.seat_of(people[0]) is not None:
            games = club.review(people[0], table.id)
            assert review_screens.summary(games, table.id, ENGLISH) and review_screens.details(
                games, ENGLISH, can_attach=True
            )
            assert review_screens.proof(games, ENGLISH, can_attach=True) and screens.rules_panel(table.view(), ENGLISH)
    played = club.export(PEOPLE[0])["games"]
    assert not played if not game.is_counted else len(played) > 10
    assert all(records.verify(record, GAMES).game is game for record in played)


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_a_game_that_time_outs_never_end_is_cancelled(club, high_card, monkeypatch):
    table = club.game(*PEOPLE[:2], kind="highcard")
    monkeypatch.setattr(HIGH_CARD, "play", lambda state, *_: state)
    assert club.wait(table, 45).phase == "cancelled"


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_games_keep_out_of_each_others_settings_and_lobbies(club, high_card):
    assert HIGH_CARD.rules_in({"highest": 3}).highest == 10
    old = club.lobby(PEOPLE[0], kind="highcard")
    club.seat(PEOPLE[0], "cancel")
    club.lobby(PEOPLE[1])
    click = club.request(PEOPLE[0], via=clicks.Click("again", old.id, 0))
    assert len(club.shown(club.run(opening.again, click, {}, ROOM)).players) == 1


@pytest.mark.parametrize("game", [*GAMES.values(), HIGH_CARD], ids=lambda game: game.kind)
def test_a_games_moves_are_not_taken_for_other_buttons(game):
    for word in game.words:
        click = clicks.Click(word, 1, 0)
        assert clicks.parse(click.id) == click and word not in tuple(clicks.TableAction)


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_a_match_has_no_more_seats_than_its_game(club, high_card):
    club.lobby(*PEOPLE[:4], kind="highcard", mode=Match.of(2))
    with pytest.raises(Refused, match="table full"):
        club.seat(PEOPLE[4], "join")


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_a_turn_of_several_moves_is_one_turn(club, high_card, monkeypatch):
    """Here a seat draws until it folds, and each draw is a step."""

    def play(state, seat, action, draw):
        cards = tuple(0 if n == seat and action == "fold" else card for n, card in enumerate(state.cards))
        return Cards(state.highest + 1, cards)

    monkeypatch.setattr(HIGH_CARD, "play", play)
    monkeypatch.setattr(HIGH_CARD, "step", lambda state: state.highest)
    monkeypatch.setattr(HIGH_CARD, "to_move", lambda state: [n for n, c in enumerate(state.cards) if c is None][:1])
    monkeypatch.setattr(HIGH_CARD, "turn_notice", lambda *_: "Your turn")
    views = [club.game(*PEOPLE[:2], kind="highcard").view()]
    views += [club.move(PEOPLE[0], word).view() for word in ("draw", "draw", "draw", "fold")]
    *first, second = map(notices.turn_to_ping, views)
    assert len({view.step for view in views}) == 5 and len(set(first)) == 1 and second not in (None, *first)
