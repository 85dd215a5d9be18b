"""Puts the choices of Piles into words: a hint, a move in a review, and which move was better and why."""

from typing import Any

from bot.games import art
from bot.games.coach import WIN, Decision
from bot.games.piles import odds
from bot.games.piles.odds import FACES, Mistake
from bot.games.piles.rules import GOAL, LETTERS, ONTO, POINTS, Action, Placed, Run
from bot.i18n import Translator

SLIGHT = 0.05  # The cost in points below which it would read as 0.0.


def hint(run: Run, say: Translator) -> str:
    """Returns advice on the best move and, unless that is to stand, the score that it leads to on average."""
    best = odds.best_move(run)
    if best is Action.STAND:
        return say("Stand. Rolling loses points on average.")
    average = say.number(odds.choices(run)[best], 1)
    advice = say("Roll.") if best is Action.ROLL else say("Put it on pile {pile}.", pile=best.upper())
    return advice + " " + say("That leads to {average} points on average.", average=average)


def decision(position: Run, action: str, say: Translator) -> str:
    """Returns the words that describe one move and the piles before it, with no full stop."""
    totals = ", ".join(f"{letter}\u00a0{total}" for letter, total in zip(LETTERS, position.piles, strict=True))
    if position.die:
        die, pile = art.dice([position.die]), action.upper()
        return say("With {piles}, you put {die} on {pile}", piles=totals, die=die, pile=pile)
    if action == Action.ROLL:
        return say("With {piles}, you rolled", piles=totals)
    return say("With {piles}, you stood", piles=totals)


def as_mistake(decision: Decision[Any], position: Run) -> Mistake:
    """Returns a review's decision, which cost something, as a mistake. `position` is the player's own run in it."""
    assert decision.best
    return Mistake(position, Action(decision.move.action), Action(decision.best.action), decision.cost / WIN)


def better(mistake: Mistake, say: Translator) -> str:
    """Returns sentences for a review: which move was better, by how many points on average, and any simple reason."""
    named = {Action.ROLL: say("Rolling"), Action.STAND: say("Standing")}
    move = named.get(Action(mistake.best)) or say("Pile {pile}", pile=mistake.best.upper())
    if mistake.cost < SLIGHT:
        told = say("{move} was a little better.", move=move)
    else:
        told = say("{move} was better, by {cost} points on average.", move=move, cost=say.number(mistake.cost, 1))
    return f"{told} {reason(mistake, say)}".strip()


def lesson(mistake: Mistake, say: Translator) -> str:
    """Returns sentences for a result: the move that beat a mistake, and why or, with no simple reason, by how much."""
    position = mistake.position
    if position.die:
        best, made = (_pile(position, action) for action in (mistake.best, mistake.made))
        advice = say("The {die} belonged on {best}, not {made}.", die=art.dice([position.die]), best=best, made=made)
    elif mistake.best is Action.ROLL:
        advice = say("At {piles}, rolling was better.", piles=art.piles(position.piles))
    else:
        advice = say("At {piles}, standing was better.", piles=art.piles(position.piles))
    if why := reason(mistake, say):
        return f"{advice} {why}"
    if mistake.cost < SLIGHT:
        return advice + " " + say("It was close.")
    return advice + " " + say("That is worth {cost} more points on average.", cost=say.number(mistake.cost, 1))


def reason(mistake: Mistake, say: Translator) -> str:
    """Returns a sentence on what the best move does and the one that was made does not, or "" if none is simple."""
    position = mistake.position
    if not position.die:  # Rolling is right exactly when a pile is on 18.
        if mistake.best is Action.ROLL:
            return say("A pile on 18 has more to gain than to lose.")
        return say("With no pile on 18, a die costs more than it gains.")

    best, made = ONTO.index(Action(mistake.best)), ONTO.index(Action(mistake.made))
    after_best, after_made = (Run(position.piles, (Placed(position.die, pile),)).piles for pile in (best, made))
    if after_best[best] == GOAL:
        return say("That makes 21.")
    if after_made[made] > GOAL >= after_best[best]:
        return say("That keeps {pile} from going over 21.", pile=LETTERS[made])
    if after_made[made] > GOAL and POINTS.get(position.piles[best], 0) < POINTS.get(position.piles[made], 0):
        return say("Either goes over 21, and {pile} has fewer points to lose.", pile=LETTERS[best])
    if after_best[best] > GOAL:
        return ""

    faces, fewer = _faces_that_make_21(after_best), _faces_that_make_21(after_made)
    if len(faces) > len(fewer) and after_made[made] != GOAL:
        pile = next(pile for pile in (made, best) if GOAL - after_best[pile] in faces - fewer)
        face = art.dice([GOAL - after_best[pile]])
        return say("Then a {die} makes 21 on {pile}.", die=face, pile=LETTERS[pile])
    if _takes_any_die(after_best) and not _takes_any_die(after_made):
        return say("That leaves room for any die.")
    return ""


def _pile(position: Run, action: str) -> str:
    """Returns the letter of the pile that a move puts the die on, with that pile's tile before the move."""
    pile = ONTO.index(Action(action))
    return f"{LETTERS[pile]}\u00a0{art.piles([position.piles[pile]])}"


def _faces_that_make_21(piles: tuple[int, ...]) -> set[int]:
    return {GOAL - total for total in piles} & set(FACES)


def _takes_any_die(piles: tuple[int, ...]) -> bool:
    """Says whether some pile is so low that no die can take it over 21."""
    return min(piles) + max(FACES) <= GOAL
