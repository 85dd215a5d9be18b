"""Blackjack, as the rest of the bot sees it."""

from collections.abc import Mapping, Sequence

from bot.core.chance import Draw
from bot.core.game import Game, Json, Setup
from bot.core.moves import By, GameAction, Outcome
from bot.core.view import Player
from bot.games.blackjack import odds, rules, words
from bot.games.blackjack.presenter import BlackjackPresenter
from bot.games.blackjack.rules import Action, Hand, Rules
from bot.games.blackjack.sitting import Sitting, rounds_in


class Blackjack(Game[Hand, Rules]):
    kind = "blackjack"
    cog = "cogs.blackjack"
    presenter = BlackjackPresenter()
    state_type = Hand
    rules_type = Rules
    series_type = Sitting
    seats = range(1, 2)
    actions = Action
    words = words.MOVES
    on_timeout = on_quit = Action.STAY
    asking_words = ("blackjack", "hands")
    follows = ("dealer_stands",)

    def start(self, chosen: Rules, seats: int) -> Hand:
        return Hand(chosen.dealer_stands)

    def play(self, state: Hand, seat: int, action: GameAction, draw: Draw) -> Hand:
        return rules.play(state, action, draw)

    def to_move(self, state: Hand) -> Sequence[int]:
        return [] if state.over else [0]

    def outcome(self, state: Hand) -> Outcome | None:
        return Outcome((state.total if state.won else None,)) if state.over else None

    def asked_for(self, typed: Sequence[str]) -> Setup | None:
        """`blackjack`, `blackjack 10`, `blackjack 10 hands`, or `blackjack rounds:10` as the command is written."""
        first, *rest = " ".join(typed).replace(":", " ").replace("=", " ").split() or [""]
        rest = [word for word in rest if word not in ("round", "rounds", "hand", "hands")]
        if first != "blackjack" or len(rest) > 1:
            return None
        if not rest or (rounds := rounds_in(rest[0])) is None:
            return Setup(self, series=Sitting(1), note=words.NO_NUMBER if rest else "")
        return Setup(self, {"rounds": rounds}, Sitting(rounds))

    def public(self, state: Hand) -> Hand:
        return state.public()

    def step(self, state: Hand) -> int:
        return len(state.cards)

    def unasked(self, state: Hand, seat: int, player: Player) -> tuple[GameAction, By] | None:
        return None if state.cards else (Action.DEAL, By.DEALER)

    def chances(self, state: Hand, seat: int) -> Mapping[GameAction, float]:
        return odds.chances(state.total, state.dealer[0], state.dealer_stands)

    def par(self, chosen: Rules, seats: int) -> Sequence[float]:
        return [odds.before_the_deal(chosen.dealer_stands)]

    def result(self, state: Hand, outcome: Outcome) -> Json:
        return {"totals": [state.total], "dealer": sum(state.dealer), "statuses": outcome.statuses}

    def export_seat(self, state: Hand, seat: int) -> Json:
        return {"your_cards": state.cards, "dealer_shows": state.dealer[0]}
