"""The board of a sitting of blackjack."""

from bot.core import buttons, text
from bot.core.chance import seed_hash
from bot.core.language import Translator, later
from bot.core.screen import BLUE, GREEN, RED, Block, Heading, Row, Screen, SmallPrint, Text, lines
from bot.core.view import Finished, View
from bot.games.blackjack import words
from bot.games.blackjack.rules import GOAL, Hand, Rules
from bot.games.blackjack.sitting import Sitting

IN_FULL = 4  # Of a longer run of hands decided on the deal, the first get a line each. /review has their proofs.


def sitting(view: View[Hand, Rules], say: Translator) -> Screen:
    series, player = view.series, view.players[0]
    assert isinstance(series, Sitting)
    played = view.number - 1 if view.open else view.number
    rounds = view.number if series.quitting else series.rounds
    earlier, latest = view.just_finished[:-IN_FULL], view.just_finished[-IN_FULL:]
    blocks: list[Block] = [lines(*(_brief(past, say) for past in earlier))] if earlier else []
    blocks += [_past(past, say, numbered=rounds > 1) for past in latest]
    proofs = [_proof(past, say, last=not view.open and past is latest[-1]) for past in latest]
    if view.open:
        heading = say("🃏 Blackjack · hand {number} of {rounds}", number=view.number, rounds=rounds)
        blocks.append(_question(view, say))
        proofs.append(say("Hand {number} hash {hash}", number=view.number, hash=view.seed_hash))
        colour, rows = BLUE, [(words.HIT, words.STAY), (buttons.HINT, buttons.QUIT)]
    else:
        heading = say.plural("🃏 Blackjack · {number} hand played", "🃏 Blackjack · {number} hands played", played)
        colour, rows = GREEN if series.won * 2 >= played else RED, [(buttons.AGAIN, buttons.REVIEW)]
    if played:
        now = say("This sitting: {tally}", tally=text.tally(series.won, played - series.won, say))
        blocks.append(lines(now, say("All time: {tally}", tally=text.tally(player.wins, player.losses, say))))
    choices = [Row(buttons.on(view, say, *row)) for row in rows]
    return Screen([Heading(heading), *blocks, SmallPrint("\n".join(proofs)), *choices], colour)


def _question(view: View[Hand, Rules], say: Translator) -> Text:
    hand = view.state
    return lines(
        *([say("**Hand {number}**", number=view.number)] if view.just_finished else []),
        say("Dealer shows {cards} `?`", cards=_cards(hand.dealer)),
        say("You have {cards} = **{total}**", cards=_cards(hand.cards), total=hand.total),
        say("**Hit or stay?**"),
    )


def _past(past: Finished[Hand], say: Translator, numbered: bool) -> Text:
    hand = past.state
    if numbered:
        verdict = later("✅ **You won hand {number}.**") if hand.won else later("❌ **You lost hand {number}.**")
    else:
        verdict = later("✅ **You won.**") if hand.won else later("❌ **You lost.**")
    told = [
        f"{say(verdict, number=past.number)} {words.ending(hand, say)}",
        say("You had {cards} = **{total}**", cards=_cards(hand.cards), total=hand.total),
    ]
    if not hand.dealer_played:
        return lines(*told, say("Dealer showed {cards}", cards=_cards(hand.dealer)))
    told.append(say("Dealer had {cards} = **{total}**", cards=_cards(hand.dealer[:2]), total=sum(hand.dealer[:2])))
    for n in range(2, len(hand.dealer)):
        card, total = _cards(hand.dealer[n : n + 1]), sum(hand.dealer[: n + 1])
        told.append(say("↳ drew {card} = **{total}**", card=card, total=total))
    return lines(*told)


def _brief(past: Finished[Hand], say: Translator) -> str:
    hand = past.state
    score = say("Hand {number}: {total} to {dealer}", number=past.number, total=hand.total, dealer=sum(hand.dealer))
    return f"{'✅' if hand.won else '❌'} {score}"


def _proof(past: Finished[Hand], say: Translator, last: bool) -> str:
    seed = say("Hand {number} seed {seed}", number=past.number, seed=past.seed)
    # A hand decided on the deal had no earlier board to show its hash on.
    on_the_deal = len(past.state.cards) == 2 and past.state.total >= GOAL
    if on_the_deal or last:
        return say("Hand {number} hash {hash}", number=past.number, hash=seed_hash(past.seed)) + "\n" + seed
    return seed


def _cards(cards: tuple[int, ...]) -> str:
    return " ".join(f"`{card}`" for card in cards)
