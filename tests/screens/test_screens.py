import gzip
import io
import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from bot.chat import render
from bot.games.dice import Dice, Seat
from bot.play import reports
from bot.play.table import Board, House, Player, Table
from bot.play.view import view
from bot.screens import buttons, chart, dice, hints, pages, replies, review, text, words
from bot.screens.board import board
from tests.croupier import ANN, BOB


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("Hit", "hit"),
        (" hit ", "hit"),
        ("Roll.", "roll"),
        ("stay!", "stay"),
        ("ＨＩＴ", "hit"),
        ("roll call at 5", None),
        ("SHtay", None),
        ("", None),
    ],
)
def test_phone_typing(typed, action):
    assert words.parse(typed, in_dm=True) == (action and (action, 1))


@pytest.mark.parametrize(
    ("typed", "rounds"), [("", 1), ("10", 10), ("ten", 1), ("2.5", 1), ("0", 0), ("-3", -3), ("5 hands", 5)]
)
def test_rounds(typed, rounds):
    assert words.parse(f"Blackjack {typed}", in_dm=True) == ("blackjack", rounds)


@given(st.text() | st.from_regex(r"(?i)\s*(roll|hit|pass|blackjack)\W*\d*", fullmatch=True), st.booleans())
def test_any_text_is_a_known_word_or_nothing(typed, in_dm):
    known = {*words.IN_DMS, "blackjack"} if in_dm else set(words.IN_CHANNELS.values())
    assert (word := words.parse(typed, in_dm=in_dm)) is None or word.action in known


@given(st.text() | st.from_regex(r"dj:[a-z]+:\d+:\d+", fullmatch=True))
def test_any_button_id_is_refused_or_fits_the_database(custom_id):
    click = buttons.parse(custom_id)
    assert click is None or (buttons.parse(click.id) == click and 0 <= click.subject < 2**63)


@given(st.text() | st.text("*_@<>#:`\\[]()\n\u202e everyone"))
def test_any_text_is_made_inert(typed):
    unescaped = re.sub(r"\\.", "", text.inert(typed))
    assert not re.search(r"[*_~`|<>\[\]#:\n\u202e]|@(?!\u200b)", unescaped)


def test_a_typo_is_echoed_short_and_inert():
    assert [replies.invalid(typed) for typed in ("SHtay", "")] == ["SHtay is invalid.", "That is invalid."]
    assert len(replies.invalid("@everyone " * 200)) < 70 and "@everyone" not in replies.invalid("@everyone")


def table_of(names, seat, over=False):
    players = [Player(name, n + 1, wins=10**6, losses=10**6) for n, name in enumerate(names)]
    game = Dice(100, "free", tuple(seat(n) for n in range(len(names))), over=over)
    return Table(2**62, "dice", 1, 1, House(), players, Board(), "seed", "over" if over else "playing", game=game)


def test_each_name_is_on_its_own_row_above_its_own_score():
    names = ["@everyone", "_a_", "*" * 32, "مرحبا بكم"]
    lines = board(view(table_of(names, lambda n: Seat((n + 1,)))), True).body.splitlines()
    for n, shown in enumerate(["@\u200beveryone", r"\_a\_", r"\*" * 23 + "…", "\u200e\u2068مرحبا بكم\u2069"]):
        assert f"**{shown}**" in lines[2 * n] and lines[2 * n + 1].endswith(f"**{n + 1}**")


@pytest.mark.parametrize("name", ["*" * 32, "ب" + "*" * 31, "😀" * 32])
@pytest.mark.parametrize("over", [False, True])
def test_a_full_table_fits_discords_limits(name, over):
    table = table_of([name] * 25, lambda n: Seat((1,) * (99 + over)), over)
    embed = render.for_send(board(view(table), True))["embed"]
    assert len(embed.description.encode("utf-16-le")) // 2 <= 4096 and len(embed) <= 6000
    assert len(dice.resumed_notice(table).note) <= 2000


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_100_hands_decided_on_the_deal_all_fit(club, rig):
    rig([10, 11])
    embed = render.for_send(board(view(club.private(ANN, rounds=100)), True))["embed"]
    assert re.findall(r"(?i)hand (\d+)", embed.description) == [str(n) for n in range(1, 101)]
    assert len(embed.description) <= 4096 and len(embed.footer.text) <= 2048 and len(embed) <= 6000


def test_hints():
    assert hints.blackjack(12, 5, 15) == "Hit wins 48%, stay wins 15%"
    assert "short of goal 33%, at goal 17%, exceeded goal 50%" in hints.dice(Dice(21, "free", (Seat((18,)),)), 0)
    assert "busts 50% of the time. Advice: roll." in hints.dice(Dice(21, "free", (Seat((18,)), *[Seat((19,))] * 3)), 0)
    assert "Simple advice: roll, but here stand is better" in hints.dice(Dice(10, "free", (Seat((5,)), Seat((4,)))), 0)


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_a_long_review_fits_and_its_printed_parts_add_up(club):
    table = club.private(ANN, rounds=100)
    while table.open:
        table = club.move(ANN, "hit" if table.hand.total < 14 else "stay")
    screen = review.review(club.run(reports.last_game, ANN), can_attach=True)
    *parts, result = (round(float(figure) * 100) for figure in re.findall(r"` *([-+]?\d+\.\d\d)`", screen.body))
    assert len(parts) == 3 and sum(parts) == result == table.hands_won * 100
    assert len(screen.body) < 4096 and b"Hand 100" in screen.files[1].data


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_the_chart_has_what_there_is_to_show_and_alt_text(club, rig):
    assert chart.chart(club.run(reports.stats, BOB, 0)) is None
    rig([6])
    club.private(BOB, "solo", goal=6)
    club.move(BOB, "roll")
    picture = chart.chart(club.run(reports.stats, BOB, 0))
    assert Image.open(io.BytesIO(picture.data)).width == 720 and "0, 0, 0, 0, 0, 1 times" in picture.alt


@pytest.mark.parametrize("limit", [10**6, 9000, 400])
def test_an_export_arrives_whole_under_any_limit(limit):
    data = {"tallies": {}, "games": [{"n": n, "pad": "x" * 40} for n in range(400)]}
    files = [screen.files[0] for screen in pages.export(data, limit)]
    parts = [json.loads(gzip.decompress(file.data) if file.name.endswith("gz") else file.data) for file in files]
    assert [game for part in parts for game in part["games"]] == data["games"]
    assert max(len(file.data) for file in files) <= limit and (len(files) == 1) == (limit == 10**6)
