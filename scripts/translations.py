"""Brings bot/locales/ up to date: the template from the code, each .po from the template, and each .mo from its .po.

.venv/bin/python scripts/translations.py [NEW_LOCALE | --check]

With --check it changes nothing, and names whatever is untranslated or out of date.
"""

import ast
import asyncio
import io
import sys
from datetime import UTC, datetime
from pathlib import Path
from string import Formatter

import discord
from babel.messages import Catalog, mofile, pofile
from discord import app_commands

from bot.client import Dicejack
from bot.config import Config
from bot.i18n import FOLDER
from bot.messaging import application, words

ROOT = FOLDER.parents[1]
TEMPLATE = FOLDER / "dicejack.pot"
MARKERS = {"say": 1, "tell": 1, "later": 1, "self": 1, "plural": 2}  # And how many of their arguments are sentences.
HEADER = "# Dicejack. Read docs/translating.md first: it has the rules for gaps, markup and length.\n#"

# What each gap holds, where its name leaves any doubt.
GAPS = {
    "all": "how many players there are",
    "allowed": 'a length of time, such as "45 s"',
    "cards": "pictures of cards",
    "commands": "a list of slash commands",
    "dealer": "the dealer's total",
    "dice": "pictures of dice",
    "die": "a picture of a die",
    "face": "a number from 1 to 6",
    "gap": "how far short of the goal",
    "high": "a percentage",
    "low": "a percentage",
    "mention": "mentions that ping one person or more",
    "move": "a move, or a line about one",
    "name": "a player's name, of any gender",
    "names": "a list of names",
    "pile": "a pile's letter, or a picture of its total",
    "shown": "the dealer's face-up card",
    "tally": "wins and losses",
    "wins": "a number of wins; with a sign, how many more or fewer than expected",
    "when": 'Discord writes this, as in "in 40 seconds"',
}
TYPED = {
    "again": "another game, or another try at the puzzle",
    "blackjack": "open a game of blackjack; one word",
    "daily": "open the daily puzzle",
    "hands": 'the word after a number, as in "blackjack 5 hands"',
    "hint": "ask for a hint",
    "hit": "take another card",
    "join": "take a seat; typed in a channel, so it must be rare as a whole message in chat",
    "leave": "give up a seat; typed in a channel, and costs the game, so it must be rare in chat",
    "piles": "open the game Piles",
    "practice": "open a practice game",
    "rules": "show the rules",
    **{
        letter: f"put the die on pile {letter.upper()}: that letter, and any that looks or sounds like it"
        for letter in "abcd"
    },
    "quit": "stop a private game",
    "review": "go over the last game",
    "roll": "roll the die; typed in a channel too",
    "stand": 'in dice, "not this round": the player may roll again later; typed in a channel too',
    "start": "start the game; typed in a channel",
    "stay": "in blackjack, take no more cards; at dice in a channel, it counts as stand",
}


def gaps_in(sentence):
    return {name for _, name, _, _ in Formatter().parse(sentence) if name is not None}


def said_in(file):
    """Babel's own extractor loses a sentence's plural when `say` is also passed to a call inside it."""
    source = file.read_text("utf-8")
    calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        sentences = call.args[: MARKERS.get(ast.unparse(call.func).rpartition(".")[2], 0)]
        if sentences and all(isinstance(each, ast.Constant) for each in sentences):
            message = sentences[0].value if len(sentences) == 1 else tuple(each.value for each in sentences)
            _, _, note = source.splitlines()[call.lineno - 2].partition("# Translators: ")
            yield message, [note] if note else []


async def command_texts():
    """Each text that the bot's translator is asked for, with the name of its command."""
    texts = []

    class Listener(app_commands.Translator):
        async def translate(self, string, locale, context):
            if locale is discord.Locale.german and application.is_translated(context):
                texts.append((command.name, string.message))

    async with Dicejack(Config(), None, words=True) as bot:
        await bot.load_cogs()
        for command in bot.tree.get_commands():
            await command.get_translated_payload(bot.tree, Listener())
    return texts


async def vocabulary():
    """The typed words that the cogs register."""
    async with Dicejack(Config(), None, words=True) as bot:
        await bot.load_cogs()
        return bot.handlers.vocabulary


def empty_catalogue(locale=None):
    day = datetime(2026, 12, 25, tzinfo=UTC)  # Fixed, so that the same code gives the same files.
    nobody = dict.fromkeys(("msgid_bugs_address", "last_translator", "language_team"), "none")
    return Catalog(locale, None, HEADER, "Dicejack", "1", creation_date=day, revision_date=day, fuzzy=False, **nobody)


def template():
    catalogue = empty_catalogue()
    for source in sorted([*ROOT.glob("bot/**/*.py"), *ROOT.glob("cogs/*.py")]):
        for message, comments in said_in(source):
            gaps = gaps_in(forms(message)[-1])
            notes = [*comments, *(f"{{{gap}}}: {GAPS[gap]}" for gap in sorted(gaps) if gap in GAPS)]
            entry = catalogue.add(message, locations=[(source.relative_to(ROOT).as_posix(), None)], auto_comments=notes)
            entry.flags = {"python-brace-format"} if gaps else set()
    for command, text in asyncio.run(command_texts()):
        catalogue.add(text, auto_comments=[f"In the menu of /{command}; 100 characters at most."])
    for word in asyncio.run(vocabulary()).to_translate():
        notes = [f"What players type for: {TYPED.get(word, word)}.", "List all the usual ways, with commas between."]
        catalogue.add(word, context=words.TYPED, auto_comments=notes)
    return catalogue


def read(file):
    with Path(file).open("rb") as stream:
        return pofile.read_po(stream, abort_invalid=True)


def forms(text):
    """An entry's id or translation as a list, whether or not it has plurals."""
    return [text] if isinstance(text, str) else list(text)


def undone(catalogue):
    return [entry.id for entry in catalogue if entry.id and (entry.fuzzy or not all(forms(entry.string or "")))]


def as_po(catalogue):
    pofile.write_po(out := io.BytesIO(), catalogue, width=120, ignore_obsolete=True, include_lineno=False)
    return out.getvalue().rstrip() + b"\n"


def as_mo(catalogue):
    mofile.write_mo(out := io.BytesIO(), catalogue)
    return out.getvalue()


def gaps_in_the_catalogues(folder=FOLDER):
    """A line for each text that a language lacks, and for each file that this script would change."""
    fresh = template()
    if as_po(fresh) != (folder / TEMPLATE.name).read_bytes():
        yield f"{TEMPLATE.name} is out of date"
    for file in sorted(folder.glob("*.po")):
        if as_mo(catalogue := read(file)) != file.with_suffix(".mo").read_bytes():
            yield f"{file.stem}.mo is out of date"
        catalogue.update(fresh, no_fuzzy_matching=True)
        if as_po(catalogue) != file.read_bytes():
            yield f"{file.name} is out of date"
        yield from (f"{file.name} lacks {text!r}" for text in undone(catalogue))


def check():
    if gaps := list(gaps_in_the_catalogues()):
        sys.exit("\n".join([*gaps, "Run scripts/translations.py, and see docs/translating.md."]))
    print("Every text is in every language.")


def main(new=None):
    fresh = template()
    TEMPLATE.write_bytes(as_po(fresh))
    if new:
        if new not in {locale.value for locale in discord.Locale} or (FOLDER / f"{new}.po").exists():
            sys.exit(f"{new} is not a Discord locale, such as it or zh-TW, or it has a catalogue already.")
        (FOLDER / f"{new}.po").write_bytes(as_po(empty_catalogue(new.replace("-", "_"))))
    for file in sorted(FOLDER.glob("*.po")):
        (catalogue := read(file)).update(fresh, no_fuzzy_matching=True)
        file.write_bytes(as_po(catalogue))
        file.with_suffix(".mo").write_bytes(as_mo(read(file)))
        print(f"{file.name}: {len(undone(catalogue))} to translate")


if __name__ == "__main__":
    check() if sys.argv[1:] == ["--check"] else main(*sys.argv[1:2])
