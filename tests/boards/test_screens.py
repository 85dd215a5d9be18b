import gzip
import io
import json
import re
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace
from PIL import Image

from bot import clicks, text
from bot.boards import notices
from bot.boards import screens as boards_screens
from bot.boards.screens import invalid
from bot.errors import Reason
from bot.games import art
from bot.games.blackjack import screens
from bot.games.blackjack.rules import rounds_in
from bot.games.dice import coach
from bot.games.dice.rules import Dice, NoRoll, Order, Rules, Seat
from bot.games.view import InChannel, Phase, Player, TableOptions
from bot.i18n import ENGLISH
from bot.messaging import emoji, layout
from bot.privacy.export_files import Document
from bot.results import review_screens
from bot.screen import File
from bot.tables.refusals import RefusedAtTable
from bot.tables.table import OneGame, Table
from tests.croupier import ANN
from tests.process.stage import ROOT
from tests.standin.models import walk

COMMANDS = re.findall(r"`/([a-z]+(?: [a-z]+)?)`", (ROOT / "bot/locales/dicejack.pot").read_text("utf-8"))


def board(table):
    return boards_screens.board(table.view(), ENGLISH, True)


def shown(screen, markup=None):
    components = layout.as_json(layout.edit(screen, markup or layout.Markup()))["components"]
    return "\n".join(item["content"] for item in walk(components) if "content" in item)


def fits(screen):
    """With emoji and clickable commands, whose ids count towards Discord's limits."""
    markup = layout.Markup()
    markup.emoji_ids = dict.fromkeys(emoji.pictures(), 2**63)
    markup.command_ids = dict.fromkeys(COMMANDS, 2**63)
    whole = shown(screen, markup)
    return len(whole.encode("utf-16-le")) // 2 <= 4000 and len(whole.encode()) <= 10_000


def test_every_refusal_has_a_sentence_of_its_own():
    reasons, snapshot = [*Reason, *NoRoll], SimpleNamespace(view=table_of(["Ann"], lambda n: Seat()).view())
    assert len({shown(boards_screens.refusal(RefusedAtTable(each, snapshot), ENGLISH)) for each in reasons}) == len(
        reasons
    )


@pytest.mark.parametrize(
    ("typed", "action"),
    [
        ("Hit", "hit"),
        (" hit ", "hit"),
        ("Roll.", "roll"),
        ("stay!", "stay"),
        ("ＨＩＴ", "hit"),
        ("HİT", "hit"),
        ("hıt", "hit"),
        ("*hit*", "hit"),
        ("__**Stay**__", "stay"),
        ("roll 🎲", "roll"),
        ("👍🏽 roll <:die:123>", "roll"),
        ("hit?", "hit"),
        ("roll call at 5", None),
        ("SHtay", None),
        ("", None),
    ],
)
def test_phone_typing(vocabulary, typed, action):
    assert vocabulary.parse(typed, in_dm=True) == action


@pytest.mark.parametrize(
    ("typed", "rounds"),
    [
        ("", None),
        ("10", 10),
        ("ten", None),
        ("2.5", None),
        ("0", 0),
        ("-3", -3),
        ("5 hands", 5),
        ("rounds:10", 10),
        ("rounds: 7", 7),
    ],
)
def test_rounds(vocabulary, typed, rounds):
    assert rounds_in(vocabulary.parse(f"Blackjack {typed}", in_dm=True).partition(" ")[2]) == rounds


@pytest.mark.parametrize(("typed", "word"), [("JOİN", "join"), ("Start?", None), ("roll？!", None), ("leave", "leave")])
def test_words_in_a_channel(vocabulary, typed, word):
    assert vocabulary.parse(typed, in_dm=False) == word


@given(st.text() | st.from_regex(r"(?i)\s*(roll|hit|pass|blackjack)\W*\d*", fullmatch=True), st.booleans())
def test_any_text_is_a_known_word_or_nothing(vocabulary, typed, in_dm):
    known = vocabulary.in_dms if in_dm else vocabulary.in_channels
    assert (word := vocabulary.parse(typed, in_dm=in_dm)) is None or word.split()[0] in known


@given(st.text() | st.from_regex(r"dj:[a-z]+:\d+:\d+", fullmatch=True))
def test_any_button_id_is_refused_or_fits_the_database(custom_id):
    click = clicks.parse(custom_id)
    assert click is None or (clicks.parse(click.id) == click and int(click.id.split(":")[2]) < 2**63)


@given(st.text() | st.text("*_@<>#:`\\[]()\n\u202e everyone"))
def test_any_text_is_made_inert(typed):
    unescaped = re.sub(r"\\.", "", text.inert(typed))
    assert not re.search(r"[*_~`|<>\[\]#:\n\u202e]|@(?!\u200b)", unescaped)


def test_a_typo_is_echoed_short_and_inert():
    view = replace(table_of(["Ann"], lambda n: Seat()).view(), kind="blackjack")
    assert invalid("SHtay", view, ENGLISH) == "SHtay is invalid. Type `hit` or `stay`."
    assert invalid("", view, ENGLISH).startswith("That is invalid.")
    assert len(invalid("@everyone " * 200, view, ENGLISH)) < 70 + len(" Type `hit` or `stay`.")
    assert "@everyone" not in invalid("@everyone", view, ENGLISH)


def table_of(names, seat, over=False):
    players = [Player(name, n + 1, wins=10**6, losses=10**6, chose=True) for n, name in enumerate(names)]
    game = Dice(100, Order.FREE, tuple(seat(n) for n in range(len(names))), over=over)
    return Table(
        id=2**62,
        kind="dice",
        location=InChannel(1),
        guild_id=1,
        chosen={},
        rules=Rules(100),
        options=TableOptions(),
        players=players,
        mode=OneGame(),
        seed="seed",
        phase=Phase.OVER if over else Phase.PLAYING,
        state=game,
    )


def test_each_name_is_on_its_own_row_beside_its_own_score():
    names = ["@all", "_a_", "*" * 32, "مرحبا"]
    lines = shown(board(table_of(names, lambda n: Seat((5 - n,))))).splitlines()[1:]
    for n, name in enumerate(["@\u200ball", r"\_a\_", r"\*" * 9, "\u200e\u2068مرحبا\u2069"]):
        assert name in lines[n] and lines[n].startswith(f"`\u00a0{5 - n}` ⏳ ")
        assert lines[n].endswith(f"`{5 - n}`") or n == 2  # That name leaves no room for a die.


@pytest.mark.parametrize("name", ["*" * 32, "ب" + "*" * 31, "😀" * 32, "i" * 32, "A"])
@pytest.mark.parametrize("over", [False, True])
@pytest.mark.parametrize(("seats", "most_lines"), [(2, 12), (4, 12), (8, 20), (9, 20), (25, 20), (100, 20)])
def test_any_table_fits_a_phone_and_discords_limits(name, over, seats, most_lines):
    table = table_of([name] * seats, lambda n: Seat((1,) * (99 + 3 * (n % 5 == 1) - n % 30)), over)
    assert fits(board(table)) and len(shown(board(table)).splitlines()) <= most_lines
    assert fits(boards_screens.own_place(table.view(), 1, ENGLISH))
    assert len(shown(notices.resumed(table.view(), ENGLISH))) <= 2000


def test_a_crowded_board_is_grouped_best_first_with_the_busts_on_one_line():
    table = table_of([f"P{n}" for n in range(12)], lambda n: Seat(([99, 101, 97, 100][n % 4],)))
    assert shown(board(table)).splitlines()[1:5] == [
        "`100` P3, P7 and P11",
        "`\u00a099` P0, P4 and P8",
        "`\u00a097` P2, P6 and P10",
        "💥 Bust or gone: P1, P5 and P9",
    ]
    assert "You have **97**: place 7 of 12." in shown(boards_screens.own_place(table.view(), 7, ENGLISH))


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_100_hands_decided_on_the_deal_are_all_shown(club, rig):
    rig([10, 11])
    screen = board(club.private(ANN, rounds=100))
    assert "Hand 1 won** · you were dealt 21" in shown(screen) and shown(screen).count("✅21") == 99 and fits(screen)


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_a_sitting_takes_at_most_ten_lines(club):
    table = club.private(ANN, rounds=100)
    while table.open:
        table = club.move(ANN, "hit" if table.state.total < 17 else "stay")
        assert len(shown(board(table)).splitlines()) <= 10 and fits(board(table))


def test_every_die_card_and_pile_has_a_picture_that_discord_takes():
    marks = art.dice(range(1, 7)) + art.cards(range(1, 12)) + art.HIDDEN_CARD
    marks += "".join(art.used([card]) + art.up_next(card) for card in range(1, 12))
    marks += art.piles([*range(11, 27), *"abcd"])
    assert art.draw(marks, dict.fromkeys(emoji.pictures(), 1)).count("<:") == len(emoji.pictures())
    assert all(
        Image.open(file).size == (128, 128) and file.stat().st_size < 256 << 10 for file in emoji.pictures().values()
    )


def test_nothing_that_a_player_writes_becomes_a_picture_or_a_command():
    markup = layout.Markup()
    markup.emoji_ids, markup.command_ids = {"die_6": 1}, {"quit": 2}
    assert markup.apply("<dice:6> `/quit`") == "<:die_6:1> </quit:2>"
    assert markup.apply(inert := text.inert("<dice:6> `/quit`")) == inert


def test_hints():
    def hint(game, seat):
        return coach.hint(game, seat, ENGLISH)

    assert screens.hint(12, 5, 15, ENGLISH) == "Hit. That wins 48% of hands like this, and staying 15%."
    assert hint(Dice(21, Order.FREE, (Seat((18,)),)), 0).startswith("Stand is my advice. A roll lands on 21")
    behind = hint(Dice(21, Order.FREE, (Seat((18,)), *[Seat((19,))] * 3)), 0)
    assert behind.startswith("Roll is my advice. You can't win from behind.") and "passing 21 is 50%" in behind
    assert hint(Dice(10, Order.FREE, (Seat((5,)), Seat((4,)))), 0).startswith("Stand")
    assert hint(Dice(21, Order.FREE, (Seat((1,)), Seat((1,)))), 0).startswith("Either is fine.")


@pytest.mark.parametrize("name", ["\u200c", "\u3164", "\u2800 \u2800"])
def test_a_name_that_shows_as_nothing_is_someone(name):
    assert text.someone(name, ENGLISH) == "Someone"


def test_enough_is_chat_in_a_channel(vocabulary):
    assert [vocabulary.parse("хватит", in_dm=in_dm) for in_dm in (True, False)] == ["stay", None]


@pytest.mark.parametrize("url", ["sqlite:///test.db"])
def test_a_long_review_fits_and_has_no_fractions_of_a_win(club):
    table = club.private(ANN, rounds=100)
    while table.open:
        table = club.move(ANN, "hit" if table.state.total < 14 else "stay")
    screen = review_screens.details(club.review(ANN), ENGLISH, can_attach=True)
    files = [block for block in screen.blocks if isinstance(block, File)]
    summary = shown(review_screens.summary(club.review(ANN), table.id, ENGLISH))
    assert f"won {table.mode.won} of 100" in summary and not re.search(r"\d\.\d+(?![\d%])", summary + shown(screen))
    assert fits(screen) and b"Hand 100" in files[0].data


EXPECTED = {10**6: (False, False), 30_000: (False, True), 9000: (True, False), 400: (True, True)}


@pytest.mark.parametrize("limit", EXPECTED)
def test_an_export_arrives_whole_under_any_limit(limit):
    games = [{"n": n, "pad": "é" * 40} for n in range(400)]
    document = Document({"tallies": {}}, io.StringIO())
    document.add("tables", [])
    document.add("games", games)
    files = list(document.files(packing := document.packing(limit)))
    parts = [json.loads(gzip.decompress(file) if packing.compressed else file) for file in files]
    assert [game for part in parts for game in part["games"]] == games and len(files) == packing.files
    assert all(part["tables"] == [] and part.get("partial", False) == (len(parts) > 1) for part in parts)
    assert max(map(len, files)) <= limit and (packing.compressed, len(files) > 1) == EXPECTED[limit]


@pytest.mark.parametrize("seats", [2, 12, 100])
def test_the_roll_that_decided_a_game_is_shown_with_whose_it_was(seats):
    names = ["Alexander", "Alexandra", *(f"Player{n}" for n in range(seats - 2))]
    table = table_of(names, lambda n: Seat([(97, 2), (98, 5)][n] if n < 2 else (90,)), over=True)
    table.state = replace(table.state, last_to_roll=1)
    assert shown(board(table)).splitlines()[:3] == [
        "## 🏆 Alexander wins!",
        "Alexander reached 99 with `2`.",
        "Alexandra rolled `5` and bust with 103.",
    ]


def test_an_emoji_is_named_for_what_it_shows():
    assert all(
        re.fullmatch(r"die_[1-6]|card_(\d+(_used|_next)?|hidden)|pile_(\d\d|[a-d])", name) for name in emoji.pictures()
    )


def test_a_name_is_cut_in_the_middle_unless_it_would_read_like_another():
    names = ["Ann", "Maximiliana von Hohenzollern", "Dicelord the first 99", "Dicelord the third 99"]
    players = [*map(Player, names), *(Player(f"Computer {n}", computer="any") for n in (1, 12))]
    short = [name.strip(text.NAME_BEGINS + text.NAME_ENDS) for name in text.short_names(players, ENGLISH, 90)]
    assert short == ["Ann", "Maxim…rn", *names[2:], "🤖1", "🤖12"]
    assert text.short_names(players[-2:-1], ENGLISH, 90) == ["🤖Computer"]
