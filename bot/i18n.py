"""Translates every text that a player reads. Each passes through here as a whole sentence with named gaps.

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
AUTO = "auto"  # The server setting under which each table has the language of whoever opens it.
TRANSLATED = tuple(sorted(file.stem for file in FOLDER.glob("*.mo")))
ALL = (DEFAULT, *TRANSLATED)


def later(sentence: str) -> str:
    """Returns a sentence unchanged, and marks it for the catalogues. It is for constants, which `say` translates."""
    return sentence


# Translators: The name of your language in that language, such as "Deutsch". It is not the word for English.
OWN_NAME = later("English")


class Translator:
    """Puts sentences, numbers and lists into one language.

    By custom an instance is named `say`, as in `say("{name} stood.", name=name)`.
    """

    def __init__(self, language: str, catalogue: NullTranslations) -> None:
        self.locale, self.catalogue = Locale.parse(language, sep="-"), catalogue

    def __call__(self, sentence: str, /, **gaps: object) -> str:
        """Returns the sentence in this language, with its named gaps filled in."""
        return self.catalogue.gettext(sentence).format_map(gaps)

    def plural(self, one: str, many: str, number: int, /, **gaps: object) -> str:
        """Returns the translated form of a sentence that suits `number`, with `{number}` and its other gaps filled."""
        return self.catalogue.ngettext(one, many, number).format(number=self.number(number), **gaps)

    def number(self, value: float, decimals: int = 0, *, signed: bool = False) -> str:
        """Writes a number in this language's way, rounded to `decimals`. With `signed`, a positive one has a plus."""
        if not decimals and not signed and 0 <= value < 1000:  # Most numbers are this plain, and Babel is slow.
            return str(round(value))
        digits = "#,##0." + "0" * decimals if decimals else "#,##0"
        return format_decimal(value, f"+{digits};-{digits}" if signed else digits, self.locale)

    def percent(self, chance: float, decimals: int = 0) -> str:
        """Writes a chance from 0 to 1 as a percentage.

        With no `decimals`, only the certain reads 100% and only the impossible 0%: others are "over 99%" or "under 1%".
        """
        if not decimals and 1e-9 < chance < 0.005:
            return self("under 1%")
        if not decimals and 0.995 <= chance < 1 - 1e-9:
            return self("over 99%")
        return format_percent(round(chance, 2 + decimals), locale=self.locale, decimal_quantization=not decimals)

    def all_of(self, items: Sequence[str]) -> str:
        """Joins the items as in "A, B and C", in this language."""
        return format_list(items, "standard", self.locale)

    def any_of(self, items: Sequence[str]) -> str:
        """Joins the items as in "A, B or C", in this language."""
        return format_list(items, "or", self.locale)


ENGLISH = Translator("en-GB", NullTranslations())  # British English puts no comma before a list's "and".


def of_locale(locale: str) -> str:
    """Returns the language to use for a Discord locale: that locale if it is translated, or else English."""
    return locale if locale in TRANSLATED else DEFAULT


@cache
def translator(language: str) -> Translator:
    """Returns a language's translator. An unknown language, or a sentence that its catalogue lacks, gets English."""
    if language not in TRANSLATED:
        return ENGLISH
    with (FOLDER / f"{language}.mo").open("rb") as file:
        return Translator(language, GNUTranslations(file))
