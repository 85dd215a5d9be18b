"""The one translator. Every text that a player reads passes through it, as a whole sentence with named gaps.

A language is named by its Discord locale, and is a catalogue in bot/locales/. docs/translating.md has the rest.
"""

from collections.abc import Sequence
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

from babel import Locale
from babel.lists import format_list
from babel.numbers import format_decimal, format_percent

FOLDER = Path(__file__).with_name("locales")
DEFAULT = "en-US"
AUTO = "auto"  # As a server's setting: each table has the language of whoever opens it.
TRANSLATED = tuple(sorted(file.stem for file in FOLDER.glob("*.mo")))
ALL = (DEFAULT, *TRANSLATED)


def later(sentence: str) -> str:
    """Marks a sentence that is kept in a constant, and translated when it is said."""
    return sentence


# Translators: The name of your language in that language, such as "Deutsch". It is not the word for English.
OWN_NAME = later("English")


class Translator:
    """By custom it is named `say`, as in `say("{name} stood.", name=name)`."""

    def __init__(self, language: str, catalogue: NullTranslations) -> None:
        self.locale, self.catalogue = Locale.parse(language, sep="-"), catalogue

    def __call__(self, sentence: str, /, **gaps: object) -> str:
        return self.catalogue.gettext(sentence).format_map(gaps)

    def plural(self, one: str, many: str, number: int, /, **gaps: object) -> str:
        """The sentence's gap `{number}` is filled too."""
        return self.catalogue.ngettext(one, many, number).format(number=self.number(number), **gaps)

    def number(self, value: float, decimals: int = 0, *, signed: bool = False) -> str:
        if not decimals and not signed and 0 <= value < 1000:  # Nearly all of them, and Babel takes its time.
            return str(round(value))
        digits = "#,##0." + "0" * decimals if decimals else "#,##0"
        return format_decimal(value, f"+{digits};-{digits}" if signed else digits, self.locale)

    def percent(self, chance: float, decimals: int = 0) -> str:
        """Only the certain reads 100%, and only the impossible 0%."""
        if not decimals and 1e-9 < chance < 0.005:
            return self("under 1%")
        if not decimals and 0.995 <= chance < 1 - 1e-9:
            return self("over 99%")
        return format_percent(round(chance, 2 + decimals), locale=self.locale, decimal_quantization=not decimals)

    def all_of(self, items: Sequence[str]) -> str:
        return format_list(items, "standard", self.locale)

    def any_of(self, items: Sequence[str]) -> str:
        return format_list(items, "or", self.locale)


ENGLISH = Translator("en-GB", NullTranslations())  # Its lists have no comma before "and".


def of_locale(locale: str) -> str:
    """The language to use for a Discord locale."""
    return locale if locale in TRANSLATED else DEFAULT


@cache
def translator(language: str) -> Translator:
    """Whatever a catalogue lacks is said in English."""
    if language not in TRANSLATED:
        return ENGLISH
    with (FOLDER / f"{language}.mo").open("rb") as file:
        return Translator(language, GNUTranslations(file))
