"""Every catalogue, held to the code and to Discord's limits."""

import io
import re
import shutil
import subprocess
import sys
from collections import defaultdict
from gettext import GNUTranslations

import pytest

from bot import i18n
from bot.i18n import FOLDER, translator
from bot.messaging import words
from scripts import translations
from scripts.translations import forms, gaps_in

LOCALES = sorted(file.stem for file in FOLDER.glob("*.po"))
MARKUP = r"\*\*|~~|(?m:^-# )|\n|\]\(<|`/[a-z ]+`|`dicejack verify`|`\{\w+\}`"


@pytest.fixture(scope="module", params=LOCALES)
def catalogue(request):
    return translations.read(FOLDER / f"{request.param}.po")


def sentences(catalogue):
    """Each English form with each translated one."""
    return [
        (forms(entry.id)[-1], text)
        for entry in catalogue
        if entry.id and not entry.context
        for text in forms(entry.string)
        if text
    ]


def test_the_check_names_a_missing_translation_which_is_said_in_english(tmp_path):
    shutil.copy(translations.TEMPLATE, tmp_path)
    german = translations.read(FOLDER / "de.po")
    german["Join"].string = ""
    (tmp_path / "de.po").write_bytes(translations.as_po(german))
    (tmp_path / "de.mo").write_bytes(compiled := translations.as_mo(german))
    gaps = list(translations.gaps_in_the_catalogues(tmp_path))
    assert "de.po lacks 'Join'" in gaps and "de.po lacks 'Leave'" not in gaps
    say = i18n.Translator("de", GNUTranslations(io.BytesIO(compiled)))
    assert (say("Join"), say("Leave")) == ("Join", translator("de")("Leave"))


def test_gaps_and_markup_are_kept(catalogue):
    for english, text in sentences(catalogue):
        assert gaps_in(text) == gaps_in(english), text
        assert sorted(re.findall(MARKUP, text)) == sorted(re.findall(MARKUP, english)), text


def test_a_word_that_a_text_tells_you_to_type_works(vocabulary, catalogue):
    def meanings(text):
        typed = re.findall(r"`([^`/{]+)`(?![\w/{])", text.replace("`dicejack verify`", ""))
        return [
            vocabulary.parse(each, in_dm=True) or vocabulary.parse(each, in_dm=False) for each in typed if each.strip()
        ]

    to_type = [(english, text) for english, text in sentences(catalogue) if any(meanings(english))]
    assert len(to_type) > 5
    for english, text in to_type:
        assert list(filter(None, meanings(text))) == list(filter(None, meanings(english))), text


def test_labels_and_descriptions_are_within_discords_limits(catalogue):
    for entry in catalogue:
        if any("100 characters" in note for note in entry.auto_comments):
            assert len(entry.string) <= 100
    assert max(len(text) for english, text in sentences(catalogue) if len(english) <= 20) <= 80
    assert max(len(text) for _, text in sentences(catalogue)) <= 400


def test_no_word_means_two_things(vocabulary):
    meanings = defaultdict(set, {word: {word} for word in vocabulary.to_translate()} | {"pass": {"stand"}})
    for locale in LOCALES:
        for entry in translations.read(FOLDER / f"{locale}.po"):
            for word in entry.string.split(",") if entry.context and entry.string else ():
                meanings[words.undressed(word)].add(entry.id)
    assert len(meanings) > 100 and not {word: each for word, each in meanings.items() if len(each) > 1}


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("pedir", "hit"),
        ("¡Plantarse!", "stay"),
        ("ME  PLANTO", "stay"),
        ("WÜRFELN", "roll"),
        ("wurfeln", "roll"),
        ("Еще", "hit"),
        ("ЕЩЁ", "hit"),
        ("analise", "review"),
        ("Quitter", "quit"),
        ("pedir por favor", None),
    ],
)
def test_typed_words(vocabulary, typed, word):
    assert vocabulary.parse(typed, in_dm=True) == word and not vocabulary.parse(typed, in_dm=True, only_english=True)


def test_a_game_can_be_asked_for(vocabulary):
    assert vocabulary.parse("Блэкджек 5 раздач", in_dm=True) == "blackjack 5"
    assert vocabulary.parse("énigme", in_dm=True) == "daily"


def test_numbers_lists_and_plurals_follow_the_language():
    de, fr, ru = map(translator, ("de", "fr", "ru"))
    assert (de.number(1234567), de.number(-2.5, 1, signed=True), fr.number(1234.5, 1)) == (
        "1.234.567",
        "-2,5",
        "1\u202f234,5",
    )
    assert (de.percent(0.48), fr.percent(0.48126, 2), ru.percent(0.48)) == ("48\xa0%", "48,13\xa0%", "48\xa0%")
    assert (de.all_of("ABC"), fr.any_of("AB")) == ("A, B und C", "A ou B")
    wins = [ru.plural("{number} win", "{number} wins", number) for number in (1, 2, 5, 11, 21)]
    assert wins == ["1 победа", "2 победы", "5 побед", "11 побед", "21 победа"]


def test_a_language_is_loaded_only_when_it_is_used():
    program = """
import sys
sys.addaudithook(lambda event, args: event == "open" and str(args[0]).endswith(".mo") and print(args[0]))
from bot import client, i18n
from bot.messaging.words import Vocabulary, Word
Vocabulary([Word("hit")]).parse("hit", in_dm=True)
i18n.translator("en-GB"), i18n.translator("de"), i18n.translator("de")
"""
    opened = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout
    assert opened.split() == [str(FOLDER / "de.mo")]
