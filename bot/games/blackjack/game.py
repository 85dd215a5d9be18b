"""Presents blackjack to the rest of the bot."""

from collections.abc import Mapping, Sequence

from bot.games.blackjack import odds, rules, screens
from bot.games.blackjack.rules import Action, Hand, Rules
from bot.games.chance import Draw
from bot.games.coach import Coach, Decision
from bot.games.game import Game, Json
from bot.games.moves import By, GameAction, Outcome
from bot.games.view import Player
from bot.i18n import Translator, later


class BlackjackCoach(Coach[Hand, Rules]):
    """Gives hints and grades moves by the exact chance of winning the hand."""

    no_hints = None

    def chances(self, state: Hand, seat: int) -> Mapping[GameAction, float]:
        return odds.chances(state.total, state.dealer[0], state.dealer_stands)

    def par(self, chosen: Rules, seats: int) -> Sequence[float]:
        return [odds.before_the_deal(chosen.dealer_stands)]

    def hint(self, state: Hand, seat: int, say: Translator) -> str:
        return screens.hint(state.total, state.dealer[0], state.dealer_stands, say)

    def decision(self, decision: Decision[Hand], say: Translator) -> str:
        total, shown = decision.position.total, decision.position.dealer[0]
        if decision.move.action == Action.HIT:
            return say("You had {total}, the dealer showed {shown}, and you hit", total=total, shown=shown)
        return say("You had {total}, the dealer showed {shown}, and you stayed", total=total, shown=shown)

    def game_name(self, number: int, say: Translator) -> str:
        return say("Hand {number}", number=number)

    def score(self, won: int, played: int, say: Translator) -> str:
        return say.plural(
            "**You won {won} of {number} hand.**", "**You won {won} of {number} hands.**", played, won=won
        )


class Blackjack(Game[Hand, Rules]):
    """Plays one hand of blackjack. Its board is drawn by its mode, `Sitting`, which plays several hands in a row."""

    kind = "blackjack"
    title = later("Blackjack")
    emoji = "🃏"
    command = "/blackjack"
    state_type = Hand
    rules_type = Rules
    seats = range(1, 2)
    actions = Action
    words = screens.MOVES
    what_to_type = later("Type `hit` or `stay`.")
    on_timeout = on_quit = Action.STAY
    coach = BlackjackCoach()
    follows = ("dealer_stands",)
    play_button = screens.PLAY

    def start(self, chosen: Rules, seats: int) -> Hand:
        return Hand(chosen.dealer_stands)

    def play(self, state: Hand, seat: int, action: GameAction, draw: Draw) -> Hand:
        return rules.play(state, action, draw)

    def to_move(self, state: Hand) -> Sequence[int]:
        return [] if state.over else [0]

    def outcome(self, state: Hand) -> Outcome | None:
        """Returns the player's total as their score if they won the hand, and no score if they lost it."""
        return Outcome((state.total if state.won else None,)) if state.over else None

    def guide(self, rules: Rules, say: Translator) -> str:
        return say(
            "Beat the dealer, but stay within 21.\n"
            "**Hit** takes a card (1 to 11); **Stay** stops.\n"
            "The dealer then draws until it has {dealer_stands} or more, and wins a tie.",
            dealer_stands=rules.dealer_stands,
        )

    def unasked_move(self, state: Hand, seat: int, player: Player) -> tuple[GameAction, By] | None:
        """Returns the deal if the hand has no cards yet. Every other move is the player's."""
        return None if state.cards else (Action.DEAL, By.DEALER)

    def is_dealing(self, state: Hand, seat: int) -> bool:
        return not state.cards

    def public(self, state: Hand) -> Hand:
        """Returns the hand without the dealer's hidden card, unless the dealer has played."""
        return state.public()

    def step(self, state: Hand) -> int:
        """Returns how many cards the player holds, which changes with each move that leaves the hand open."""
        return len(state.cards)

    def result(self, state: Hand, outcome: Outcome) -> Json:
        return {"totals": [state.total], "dealer": sum(state.dealer), "statuses": outcome.statuses}

    def holding(self, state: Hand, seat: int) -> Json:
        return {"your_cards": state.cards, "dealer_shows": state.dealer[0]}
