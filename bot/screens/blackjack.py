"""The board of a sitting of blackjack."""

from bot.games.blackjack import Hand
from bot.games.chance import seed_hash
from bot.play.table import PastHand
from bot.play.view import View
from bot.screens import buttons, text
from bot.screens.screen import BLUE, GREEN, RED, Screen

IN_FULL = 4  # Of a longer run of hands decided on the deal, the first get a line each. /review has their proofs.


def sitting(view: View) -> Screen:
    table = view.table
    played, player = table.hand_number - table.open, table.players[0]
    earlier, latest = table.past[:-IN_FULL], table.past[-IN_FULL:]
    parts = ["\n".join(map(_brief, earlier))] if earlier else []
    parts += [_past(past, numbered=table.rounds > 1) for past in latest]
    proofs = [_proof(past, last=not table.open and past is latest[-1]) for past in latest]
    if table.open:
        hand = table.hand
        heading = f"**Hand {table.hand_number}**\n" if table.past else ""
        question = f"{heading}Dealer shows {_cards(hand.dealer)} `?`\nYou have {_cards(hand.cards)} = **{hand.total}**"
        parts.append(f"{question}\n**Hit or stay?**")
        proofs.append(f"Hand {table.hand_number} hash {view.seed_hash}")
        colour, rows = BLUE, [buttons.row(table, "hit", "stay"), buttons.row(table, "hint", "quit")]
    else:
        colour, rows = GREEN if table.hands_won * 2 >= played else RED, [buttons.row(table, "again", "review")]
    if played:
        parts.append(
            f"This sitting: {text.tally(table.hands_won, played - table.hands_won)}\n"
            f"All time: {text.tally(player.wins, player.losses)}"
        )
    where = f"hand {table.hand_number} of {table.rounds}" if table.open else f"{text.count(played, 'hand')} played"
    return Screen(
        title=f"🃏 Blackjack · {where}",
        body="\n\n".join(parts),
        footer="\n".join(proofs),
        colour=colour,
        buttons=tuple(rows),
    )


def reason(hand: Hand) -> str:
    dealer = sum(hand.dealer)
    return {
        "bust": f"{hand.total} is over 21.",
        "dealer bust": f"The dealer bust with {dealer}.",
        "higher": f"{hand.total} beats {dealer}.",
        "tie": f"Both have {dealer}, and the dealer wins ties.",
        "lower": f"The dealer's {dealer} beats {hand.total}.",
    }[hand.ending]


def _past(past: PastHand, numbered: bool) -> str:
    hand = past.hand
    verdict = ("✅ **You won" if hand.won else "❌ **You lost") + (f" hand {past.number}.**" if numbered else ".**")
    lines = [f"{verdict} {reason(hand)}", f"You had {_cards(hand.cards)} = **{hand.total}**"]
    if not hand.dealer_played:
        return "\n".join([*lines, f"Dealer showed {_cards(hand.dealer)}"])
    lines.append(f"Dealer had {_cards(hand.dealer[:2])} = **{sum(hand.dealer[:2])}**")
    for n in range(2, len(hand.dealer)):
        lines.append(f"↳ drew {_cards(hand.dealer[n : n + 1])} = **{sum(hand.dealer[: n + 1])}**")
    return "\n".join(lines)


def _brief(past: PastHand) -> str:
    hand = past.hand
    return f"{'✅' if hand.won else '❌'} Hand {past.number}: {hand.total} to {sum(hand.dealer)}"


def _proof(past: PastHand, last: bool) -> str:
    # A hand decided on the deal had no earlier board to show its hash on.
    on_the_deal = len(past.hand.cards) == 2 and past.hand.total >= 21
    hashed = f"Hand {past.number} hash {seed_hash(past.seed)}\n" if on_the_deal or last else ""
    return f"{hashed}Hand {past.number} seed {past.seed}"


def _cards(cards: tuple[int, ...]) -> str:
    return " ".join(f"`{card}`" for card in cards)
