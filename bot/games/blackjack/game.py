"""Blackjack, as the rest of the bot sees it."""

from collections.abc import Sequence

from bot.core.capabilities import Autoplay
from bot.core.chance import Draw
from bot.core.game import AnyGame, Asking, Game, Json, Setup
from bot.core.moves import By, GameAction, Outcome
from bot.core.view import Player, View
from bot.games.blackjack import boards, rules, words
from bot.games.blackjack.coach import BlackjackCoach
from bot.games.blackjack.rules import Action, Hand, Rules
from bot.games.blackjack.sitting import Sitting, rounds_in
from bot.i18n import Translator, later
from bot.screen import Screen


class Dealer(Autoplay[Hand]):
    def move(self, state: Hand, seat: int, player: Player) -> tuple[GameAction, By] | None:
        return None if state.cards else (Action.DEAL, By.DEALER)

    def is_dealing(self, state: Hand) -> bool:
        return not state.cards


def _asked_for(game: AnyGame, typed: Sequence[str]) -> Setup | None:
    """`blackjack`, `blackjack 10`, `blackjack 10 hands`, or `blackjack rounds:10` as the command is written."""
    first, *rest = " ".join(typed).replace(":", " ").replace("=", " ").split() or [""]
    rest = [word for word in rest if word not in ("round", "rounds", "hand", "hands")]
    if first != "blackjack" or len(rest) > 1:
        return None
    if not rest or (rounds := rounds_in(rest[0])) is None:
        return Setup(game, series=Sitting(1), note=words.NO_NUMBER if rest else "")
    return Setup(game, {"rounds": rounds}, Sitting(rounds))


class Blackjack(Game[Hand, Rules]):
    kind = "blackjack"
    title = later("Blackjack")
    emoji = "🃏"
    command = "/blackjack"
    colour = "#5ad1b3"
    state_type = Hand
    rules_type = Rules
    series_type = Sitting
    seats = range(1, 2)
    actions = Action
    words = words.MOVES
    on_timeout = on_quit = Action.STAY
    coach = BlackjackCoach()
    autoplay = Dealer()
    asking = Asking(("blackjack", "hands"), _asked_for)
    follows = ("dealer_stands",)

    def start(self, chosen: Rules, seats: int) -> Hand:
        return Hand(chosen.dealer_stands)

    def play(self, state: Hand, seat: int, action: GameAction, draw: Draw) -> Hand:
        return rules.play(state, action, draw)

    def to_move(self, state: Hand) -> Sequence[int]:
        return [] if state.over else [0]

    def outcome(self, state: Hand) -> Outcome | None:
        return Outcome((state.total if state.won else None,)) if state.over else None

    def board(self, view: View[Hand, Rules], say: Translator, typing: bool) -> Screen:
        return boards.board(view, say)

    def guide(self, rules: Rules, say: Translator) -> str:
        return say(
            "Beat the dealer, but stay within 21.\n"
            "**Hit** takes a card (1 to 11); **Stay** stops.\n"
            "The dealer then draws until it has {dealer_stands} or more, and wins a tie.",
            dealer_stands=rules.dealer_stands,
        )

    def public(self, state: Hand) -> Hand:
        return state.public()

    def step(self, state: Hand) -> int:
        return len(state.cards)

    def result(self, state: Hand, outcome: Outcome) -> Json:
        return {"totals": [state.total], "dealer": sum(state.dealer), "statuses": outcome.statuses}

    def holding(self, state: Hand, seat: int) -> Json:
        return {"your_cards": state.cards, "dealer_shows": state.dealer[0]}
