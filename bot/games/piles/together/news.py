"""Writes the lines of a board of Piles together that say what the last die did, and to whom."""

from collections.abc import Iterator, Sequence

from bot import text
from bot.games import art
from bot.games.in_channel import ROOM_FOR_NAMES
from bot.games.piles.rules import BEST_SCORE, GOAL, Run, may_stand
from bot.games.piles.together.rules import Stage, Together
from bot.games.view import Player
from bot.i18n import Translator

MOST_DICE_SHOWN = 6


def last_die(game: Together, players: Sequence[Player], say: Translator) -> list[str]:
    """Returns lines on the last die that everyone has placed: the best total that it made, and whom it took over 21.

    Dice that came with no board between them are told together. Before the first has been placed there are no lines.
    """
    numbers = _last_dice(game, players)
    made = {seat: set(_totals_made(run, numbers)) for seat, run in enumerate(game.runs) if seat not in game.left}
    totals = set[int]().union(*made.values())
    if not totals:
        return []
    told, names = [], short_names(players, say)
    if best := max((total for total in totals if total <= GOAL), default=None):
        whose = list_of([names[seat] for seat in made if best in made[seat]], say)
        told.append(say("{pile} for {names}", pile=art.piles([best]), names=whose))
    if bust := [names[seat] for seat in made if max(made[seat], default=0) > GOAL]:
        told.append(say("💥 Over 21 for {names}", names=list_of(bust, say)))
    dice = art.dice(game.dice[number] for number in numbers)
    if len(numbers) == 1:
        return [say("Last die {die}: {news}", die=dice, news=told[0]), *told[1:]]
    return [say("Last dice {dice}: {news}", dice=dice, news=told[0]), *told[1:]]


def triumphs(game: Together, players: Sequence[Player], say: Translator) -> list[str]:
    """Returns a line that names those who ended a game with every pile on 21, or no lines if nobody did."""
    scores = game.outcome.scores if game.outcome else ()
    perfect = [players[seat] for seat, score in enumerate(scores) if score == BEST_SCORE]
    if not perfect:
        return []
    return [say("🌟 **Every pile on 21** for {names}!", names=text.names(perfect, say, ROOM_FOR_NAMES))]


def short_names(players: Sequence[Player], say: Translator) -> list[str]:
    """Returns each seat's name as its row of the grid has it."""
    room = art.ROOM_FOR_A_NAME if len(players) <= art.ROOMY_GRID else art.LESS_ROOM_FOR_A_NAME
    return text.short_names(players, say, room)


def list_of(names: Sequence[str], say: Translator) -> str:
    """Lists as many of these names as a line of news has room for."""
    return text.as_many_as_fit(names, say, ROOM_FOR_NAMES)


def _last_dice(game: Together, players: Sequence[Player]) -> range:
    """Returns the numbers, from 0, of the last die that everyone has placed and any that led up to it unasked."""
    end = len(game.dice) - (game.stage is Stage.WHICH_PILE)
    peoples_runs = [run for run, player in zip(game.runs, players, strict=True) if not player.computer]
    first = max(end - 1, 0)
    while first > max(end - MOST_DICE_SHOWN, 0) and not any(_had_a_choice(run, first) for run in peoples_runs):
        first -= 1
    return range(first, end)


def _had_a_choice(run: Run, dice_placed: int) -> bool:
    """Says whether a run's player had anything to choose once they had placed this many dice."""
    then = Run(run.dealt, run.placed[:dice_placed])
    was_still_in = len(run.placed) >= dice_placed and not then.over
    return was_still_in and (len(then.open) > 1 or may_stand(then.piles))


def _totals_made(run: Run, numbers: range) -> Iterator[int]:
    """Yields the total, after the dice with these numbers, of each of a run's piles that took one of them."""
    after = Run(run.dealt, run.placed[: numbers.stop]).piles
    for placed in run.placed[numbers.start : numbers.stop]:
        yield after[placed.pile]
