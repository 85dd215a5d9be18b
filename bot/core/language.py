"""The one translator. Every text that a player reads passes through it, as a whole sentence with named gaps."""

from collections.abc import Sequence
from gettext import NullTranslations


def later(sentence: str) -> str:
    """Marks a sentence that is kept in a constant, and translated when it is said."""
    return sentence


class Translator:
    """By custom it is named `say`, as in `say("{name} stood.", name=name)`."""

    def __init__(self, catalogue: NullTranslations) -> None:
        self.catalogue = catalogue

    def __call__(self, sentence: str, /, **gaps: object) -> str:
        return self.catalogue.gettext(sentence).format(**gaps)

    def plural(self, one: str, many: str, number: int, /, **gaps: object) -> str:
        """The sentence's gap `{number}` is filled too."""
        return self.catalogue.ngettext(one, many, number).format(number=self.number(number), **gaps)

    def number(self, value: float, form: str = ",") -> str:
        """`form` is a format specification, such as `+.1f`."""
        return format(value, form)

    def percent(self, chance: float) -> str:
        """Only the certain reads 100%, and only the impossible 0%."""
        if 1e-9 < chance < 0.005:
            return self("under 1%")
        if 0.995 <= chance < 1 - 1e-9:
            return self("over 99%")
        return self.number(chance, ".0%")

    def all_of(self, items: Sequence[str]) -> str:
        return self._listed(later("{others} and {last}"), items)

    def any_of(self, items: Sequence[str]) -> str:
        return self._listed(later("{others} or {last}"), items)

    def _listed(self, pattern: str, items: Sequence[str]) -> str:
        return self(pattern, others=", ".join(items[:-1]), last=items[-1]) if len(items) > 1 else "".join(items)


ENGLISH = Translator(NullTranslations())
