"""Advice in a line or two. It is plain text, so that the terminal can print the same."""

from bot.core import text
from bot.core.language import Translator
from bot.games.dice import advice, odds
from bot.games.dice.rules import Action, Dice


def hint(game: Dice, seat: int, say: Translator) -> str:
    if len(game.seats) == 1:
        return _alone(game, say)
    if odds.stand_voids(game, seat):
        return say("Nobody has rolled yet, so if you stand the game is void and counts for no one. Advice: roll.")
    risk = say("A roll busts {chance} of the time.", chance=say.percent(odds.bust(game.gap(seat))))
    if game.for_points:
        return f"{risk} {_for_points(game, seat, say)}"
    simple = advice.move(advice.chaser, game, seat)
    if not (shares := odds.chances(game, seat)):
        rule = say(
            "Advice: {move}. That is a rule of thumb: exact odds start when three players are left.", move=say(simple)
        )
        return f"{risk} {rule}"
    best = max(shares, key=shares.__getitem__)
    high, low = text.odds(max(shares.values()), min(shares.values()), say)
    if best is Action.ROLL:
        exact = say(
            "Roll wins {high}, stand wins {low} (share of the win, assuming seat order and best play).",
            high=high,
            low=low,
        )
    else:
        exact = say(
            "Stand wins {high}, roll wins {low} (share of the win, assuming seat order and best play).",
            high=high,
            low=low,
        )
    if shares[best] - shares[simple] > 1e-9:
        rule = say("Simple advice: {move}, but here {best} is better.", move=say(simple), best=say(best))
    else:
        rule = say("Simple advice: {move}.", move=say(simple))
    return f"{exact} {risk} {rule}"


def _for_points(game: Dice, seat: int, say: Translator) -> str:
    points = odds.points(game, seat)
    return say(
        "Advice: {move}. Points to expect if the totals stay as they are: {roll} by rolling, {stand} by standing.",
        move=say(advice.move(advice.for_points, game, seat)),
        roll=say.number(points[Action.ROLL], ".1f"),
        stand=say.number(points[Action.STAND], ".1f"),
    )


def _alone(game: Dice, say: Translator) -> str:
    short, at_goal, exceeded = map(say.percent, odds.next_roll(game.gap(0)).values())
    chances = say(
        "Next roll: short of goal {short}, at goal {at_goal}, exceeded goal {exceeded}.",
        short=short,
        at_goal=at_goal,
        exceeded=exceeded,
    )
    return chances + " " + say("Simple advice: {move}.", move=say(advice.move(advice.cautious, game, 0)))
