import gzip
import io
import json
import re

import discord
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from bot.chat import render, words
from bot.chat.parcels import Parcels
from bot.core import clicks, text
from bot.core.game import Setup
from bot.core.language import ENGLISH
from bot.core.refusals import Refusal
from bot.core.screen import File
from bot.core.view import House, InChannel, Phase, Player
from bot.games.blackjack import words as blackjack
from bot.games.dice import hints
from bot.games.dice.rules import Dice, NoRoll, Order, Rules, Seat
from bot.play import reports
from bot.play.export import Piece
from bot.play.request import Refused
from bot.play.table import Table
from bot.screens import boards, chart, refusals, replies, review
from tests.croupier import ANN, BOB


def board(table):
    return boards.board(table.view(), ENGLISH, True)


def card(screen):
    return discord.Embed.from_dict(render.payload(screen)["embeds"][0])


def test_every_refusal_has_a_sentence_of_its_own():
    reasons = [*Refusal, *NoRoll]
    assert len({repr(refusals.refusal(Refused(reason, kind="dice"), ENGLISH)) for reason in reasons}) == len(reasons)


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
    assert words.parse(typed, in_dm=True) == action


@pytest.mark.parametrize(
    ("typed", "rounds"), [("", 1), ("10", 10), ("ten", 1), ("2.5", 1), ("0", 0), ("-3", -3), ("5 hands", 5)]
)
def test_rounds(typed, rounds):
    assert words.parse(f"Blackjack {typed}", in_dm=True).series.rounds == rounds


@given(st.text() | st.from_regex(r"(?i)\s*(roll|hit|pass|blackjack)\W*\d*", fullmatch=True), st.booleans())
def test_any_text_is_a_known_word_or_nothing(typed, in_dm):
    known = words.in_dms() if in_dm else words.in_channels()
    assert (word := words.parse(typed, in_dm=in_dm)) is None or (in_dm and isinstance(word, Setup)) or word in known


@given(st.text() | st.from_regex(r"dj:[a-z]+:\d+:\d+", fullmatch=True))
def test_any_button_id_is_refused_or_fits_the_database(custom_id):
    click = clicks.parse(custom_id)
    assert click is None or (clicks.parse(click.id) == click and int(click.id.split(":")[2]) < 2**63)


@given(st.text() | st.text("*_@<>#:`\\[]()\n\u202e everyone"))
def test_any_text_is_made_inert(typed):
    unescaped = re.sub(r"\\.", "", text.inert(typed))
    assert not re.search(r"[*_~`|<>\[\]#:\n\u202e]|@(?!\u200b)", unescaped)


def test_a_typo_is_echoed_short_and_inert():
    assert [replies.invalid(typed, ENGLISH) for typed in ("SHtay", "")] == ["SHtay is invalid.", "That is invalid."]
    assert len(replies.invalid("@everyone " * 200, ENGLISH)) < 70 and "@everyone" not in replies.invalid(
        "@everyone", ENGLISH
    )


def table_of(names, seat, over=False):
    players = [Player(name, n + 1, wins=10**6, losses=10**6) for n, name in enumerate(names)]
    game = Dice(100, Order.FREE, tuple(seat(n) for n in range(len(names))), over=over)
    return Table(
        id=2**62,
        kind="dice",
        venue=InChannel(1),
        guild_id=1,
        chosen={},
        rules=Rules(100),
        house=House(),
        players=players,
        seed="seed",
        phase=Phase.OVER if over else Phase.PLAYING,
        state=game,
    )


def test_each_name_is_on_its_own_row_above_its_own_score():
    names = ["@everyone", "_a_", "*" * 32, "مرحبا بكم"]
    lines = render.description(board(table_of(names, lambda n: Seat((n + 1,))))).splitlines()
    for n, shown in enumerate(["@\u200beveryone", r"\_a\_", r"\*" * 23 + "…", "\u200e\u2068مرحبا بكم\u2069"]):
        assert f"**{shown}**" in lines[2 * n] and lines[2 * n + 1].endswith(f"**{n + 1}**")


@pytest.mark.parametrize("name", ["*" * 32, "ب" + "*" * 31, "😀" * 32])
@pytest.mark.parametrize("over", [False, True])
def test_a_full_table_fits_discords_limits(name, over):
    table = table_of([name] * 25, lambda n: Seat((1,) * (99 + over)), over)
    embed = card(board(table))
    assert len(embed.description.encode("utf-16-le")) // 2 <= 4096 and len(embed) <= 6000
    assert len(render.payload(boards.resumed_notice(table.view(), ENGLISH))["content"]) <= 2000


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_100_hands_decided_on_the_deal_all_fit(club, rig):
    rig([10, 11])
    embed = card(board(club.private(ANN, rounds=100)))
    assert re.findall(r"(?i)hand (\d+)", embed.description) == [str(n) for n in range(1, 101)]
    assert len(embed.description) <= 4096 and len(embed.footer.text) <= 2048 and len(embed) <= 6000


def test_hints():
    def hint(game, seat):
        return hints.hint(game, seat, ENGLISH)

    assert blackjack.hint(12, 5, 15, ENGLISH) == "Hit wins 48%, stay wins 15%"
    assert "short of goal 33%, at goal 17%, exceeded goal 50%" in hint(Dice(21, Order.FREE, (Seat((18,)),)), 0)
    assert "busts 50% of the time. Advice: roll." in hint(Dice(21, Order.FREE, (Seat((18,)), *[Seat((19,))] * 3)), 0)
    assert "Simple advice: roll, but here stand is better" in hint(Dice(10, Order.FREE, (Seat((5,)), Seat((4,)))), 0)


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_a_long_review_fits_and_its_printed_parts_add_up(club):
    table = club.private(ANN, rounds=100)
    while table.open:
        table = club.move(ANN, "hit" if table.state.total < 14 else "stay")
    screen = review.review(club.run(reports.last_game, ANN), ENGLISH, can_attach=True)
    body, files = render.description(screen), [block for block in screen.blocks if isinstance(block, File)]
    *parts, result = (round(float(figure) * 100) for figure in re.findall(r"` *([-+]?\d+\.\d\d)`", body))
    assert len(parts) == 3 and sum(parts) == result == table.series.won * 100
    assert len(body) < 4096 and b"Hand 100" in files[1].data


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_the_chart_has_what_there_is_to_show_and_alt_text(club, rig):
    assert chart.chart(club.run(reports.stats, BOB, None), ENGLISH) is None
    rig([6])
    club.private(BOB, "solo", goal=6)
    club.move(BOB, "roll")
    picture = chart.chart(club.run(reports.stats, BOB, None), ENGLISH)
    assert Image.open(io.BytesIO(picture.data)).width == 720 and "0, 0, 0, 0, 0, 1 times" in picture.alt


EXPECTED = {10**6: (False, False), 30_000: (False, True), 9000: (True, False), 400: (True, True)}


@pytest.mark.parametrize("limit", EXPECTED)
def test_an_export_arrives_whole_under_any_limit(limit):
    games = [{"n": n, "pad": "é" * 40} for n in range(400)]
    parcels = Parcels(io.StringIO(), limit)
    for piece in Piece({"tallies": {}}), Piece({}, "tables"), Piece({}, "games", list(map(json.dumps, games))):
        parcels.add(piece)
    files = list(parcels.files(packing := parcels.packing()))
    parts = [json.loads(gzip.decompress(file) if packing.compressed else file) for file in files]
    assert [game for part in parts for game in part["games"]] == games and len(files) == packing.files
    assert all(part["tables"] == [] and part.get("partial", False) == (len(parts) > 1) for part in parts)
    assert max(map(len, files)) <= limit and (packing.compressed, len(files) > 1) == EXPECTED[limit]
