"""The largest screens there can be, in every language."""

from datetime import date

import pytest
from msgspec.structs import replace

from bot import i18n
from bot.boards import notices
from bot.boards import screens as boards_screens
from bot.games.daily import rules as daily
from bot.games.daily import shoes, solver
from bot.games.dice.rules import Seat
from bot.games.view import Finished, Phase, Player
from bot.matches.match import Match
from bot.matches.rules import Played, Scoreboard
from bot.messaging import layout
from bot.periods import Period
from bot.piles import day_scores
from bot.piles.day_scores import DayScore
from bot.puzzle import screens as puzzle_screens
from bot.puzzle.days import Day
from bot.puzzle.entries import Entry
from bot.results import leaderboard_screens
from bot.results.leaderboards import Leaderboard, Page, Ranked, Standing
from bot.schedule import posts
from bot.schedule.daily_figures import MOST_RUNS, DailyPost
from cogs import help as help_pages
from tests.boards.test_screens import fits, shown, table_of
from tests.standin.models import walk

# Those that take the most characters once escaped, the most bytes, and the most room for their width.
NAMES = ["*" * 32, "ب" + "*" * 31, "😀" * 32, "|" * 32, "ж" * 32, "\U000e0100" * 32, "{name} {0} %s" * 2]
LANGUAGES = [i18n.DEFAULT, *i18n.TRANSLATED]
EVERY_LANGUAGE = pytest.mark.parametrize("say", list(map(i18n.translator, LANGUAGES)), ids=LANGUAGES)


def check(screen):
    items = list(walk(layout.as_json(layout.edit(screen, layout.Markup()))["components"]))
    assert fits(screen) and len(items) <= 40
    assert all(len(item.get("label", "")) <= 80 and len(item.get("custom_id", "")) <= 100 for item in items)


def match_table(name, seats, spread):
    table = table_of([name] * seats, lambda n: Seat((1,) * (101 - n % spread)))
    for seat, player in enumerate(table.players):
        player.match_seat, player.auto = seat, seat % 2 == 1
    everyone = tuple(range(seats))
    played = Played(everyone, tuple(100 - n % spread for n in everyone), void=False, playoff=False)
    table.mode = Match(Scoreboard(15, frozenset(everyone), (1485.5,) * seats, (played,) * 14, everyone))
    table.just_finished = [Finished(14, table.state, "0" * 32)]
    return table


@EVERY_LANGUAGE
@pytest.mark.parametrize("name", NAMES, ids=range(len(NAMES)))
def test_a_full_table_of_long_names(say, name):
    for seats, spread in ((2, 2), (8, 8), (12, 6), (30, 30), (50, 7), (100, 7), (100, 100)):
        table = match_table(name, seats, spread)
        assert len(shown(notices.resumed(table.view(), say))) <= 2000
        for table.phase in (Phase.PLAYING, Phase.BETWEEN, Phase.OVER, Phase.CANCELLED):
            table.state = replace(table.state, over=table.phase is not Phase.PLAYING)
            check(boards_screens.board(table.view(), say, True))
            check(boards_screens.own_place(table.view(), 1, say))
            check(boards_screens.rules_panel(table.view(), say))
        table.phase, table.state, table.unseated = Phase.LOBBY, None, [Player(name, 1, invited=True)] * 99
        check(boards_screens.board(table.view(), say, True))


@EVERY_LANGUAGE
def test_the_pages_and_the_longest_puzzle(say):
    for topic in help_pages.Topic:
        check(help_pages.page(topic, {}, "https://" + "x" * 300, say))
    day = date(2027, 1, 2)
    attempt = daily.start(day, shoes.shoe(day))
    lost = replace(attempt, hand=None, finished=max(solver.lines(attempt.shoe, 5), key=lambda line: not line[-1].won))
    table = replace(
        table_of(NAMES[:1], lambda n: Seat()), kind="daily", mode=Day(day, short_by=(1, 1, 1), asked_in=2**62)
    )
    for table.phase, table.state in (
        (Phase.PLAYING, replace(attempt, shoe=(*attempt.shoe, *[11] * 45)[: shoes.MOST_CARDS])),
        (Phase.BETWEEN, lost),
        (Phase.OVER, lost),
    ):
        check(boards_screens.board(table.view(), say, True))
    for name in NAMES:
        check(
            puzzle_screens.in_server(
                day, entries := [Entry(1, 1, "daily", 1, name, 1, n % 4, 10**5, 1000) for n in range(500)], say
            )
        )
        rows = [Ranked(10**6, Standing(name, *[10**6] * 5))] * 10
        check(
            leaderboard_screens.leaderboard(
                Leaderboard(Page("dice", Period.ALL, 1), rows, True, rows[0], 2**32), name, say
            )
        )
        runs = day_scores.Day({n: DayScore(name, [20] * 7, True) for n in range(MOST_RUNS)}, more=10_000)
        winners, champions = [Player(name)] * 25, [name] * 10_000
        check(posts.daily(DailyPost(2**32, 2**32, runs, winners, rows[:3], entries, 1000, champions, rows[:3]), say))
