"""The one translator. Every text that a player reads passes through it, as a whole sentence with named gaps.

A language is named by its Discord locale, and is a catalogue in bot/locales/. docs/translating.md has the rest.
"""

from collections.abc import Sequence
from functools import cache
from gettext import GNUTranslations, NullTranslations
from pathlib import Path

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
# Translators: Write this number as your language does. Its two separators are used in all numbers.
_SAMPLE = later("12,345.6")


class Translator:
    """By custom it is named `say`, as in `say("{name} stood.", name=name)`."""

    def __init__(self, catalogue: NullTranslations) -> None:
        self.catalogue = catalogue
        sample = catalogue.gettext(_SAMPLE)
        self._separators = str.maketrans({",": sample[2:-5], ".": sample[-2]})

    def __call__(self, sentence: str, /, **gaps: object) -> str:
        return self.catalogue.gettext(sentence).format_map(gaps)

    def plural(self, one: str, many: str, number: int, /, **gaps: object) -> str:
        """The sentence's gap `{number}` is filled too."""
        return self.catalogue.ngettext(one, many, number).format(number=self.number(number), **gaps)

    def number(self, value: float, form: str = ",") -> str:
        """`form` is a format specification, such as `+.1f`."""
        return format(value, form).translate(self._separators)

    def percent(self, chance: float, decimals: int = 0) -> str:
        """Only the certain reads 100%, and only the impossible 0%."""
        if not decimals and 1e-9 < chance < 0.005:
            return self("under 1%")
        if not decimals and 0.995 <= chance < 1 - 1e-9:
            return self("over 99%")
        return self("{number}%", number=self.number(chance * 100, f".{decimals}f"))

    def all_of(self, items: Sequence[str]) -> str:
        return self._listed(later("{others} and {last}"), items)

    def any_of(self, items: Sequence[str]) -> str:
        return self._listed(later("{others} or {last}"), items)

    def _listed(self, pattern: str, items: Sequence[str]) -> str:
        return self(pattern, others=", ".join(items[:-1]), last=items[-1]) if len(items) > 1 else "".join(items)


ENGLISH = Translator(NullTranslations())


def of_locale(locale: str) -> str:
    """The language to use for a Discord locale."""
    return locale if locale in TRANSLATED else DEFAULT


@cache
def translator(language: str) -> Translator:
    """Whatever a catalogue lacks is said in English."""
    if language not in TRANSLATED:
        return ENGLISH
    with (FOLDER / f"{language}.mo").open("rb") as file:
        return Translator(GNUTranslations(file))
