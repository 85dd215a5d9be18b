"""The one interface between a game and the rest of the bot. docs/architecture.md has the recipe for a new one."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from typing import Any, Generic

import msgspec

from bot.games.chance import Draw
from bot.games.coach import Coach, Counts
from bot.games.moves import By, GameAction, Outcome
from bot.games.view import LastMove, Player, Rules, State, View
from bot.i18n import Translator
from bot.screen import Block, Screen

MOST_SEATS = 25  # At a table that plays one game.

Settings = Mapping[str, int | str | bool]
"""Choices by name, such as a server's. A game picks its rules out of them."""

Json = dict[str, Any]


class Game(ABC, Generic[State, Rules]):
    """A game holds no state and does no I/O. It must define all down to `guide`; the rest has defaults.

    `State` and `Rules` are frozen `msgspec.Struct`s. They are stored by their field names, so a released field is never
    renamed, and a new one has a default.
    """

    kind: str  # Its name in records, exports and the database.
    title: str  # Marked with `later`.
    emoji: str
    command: str  # The slash command that opens it.
    state_type: type[State]
    rules_type: type[Rules]
    seats: range
    actions: type[GameAction]
    words: Mapping[str, GameAction]  # What players may type or command, among them each button's action.
    on_timeout: GameAction  # The move made for someone who is away. Made over and over, it must end the game.
    on_quit: GameAction  # The move made for someone who leaves. Where it is illegal, they are told so.

    @abstractmethod
    def start(self, rules: Rules, seats: int, /) -> State: ...

    @abstractmethod
    def play(self, state: State, seat: int, action: GameAction, draw: Draw) -> State:
        """The state after a move, or `Refused`. All chance must come from `draw`, or the game cannot be proved."""

    @abstractmethod
    def to_move(self, state: State) -> Sequence[int]:
        """The seats that may move now. There are none once it is over, and always one before."""

    @abstractmethod
    def outcome(self, state: State) -> Outcome | None:
        """None until it is over."""

    @abstractmethod
    def board(self, view: View[State, Rules], say: Translator, typing: bool) -> Screen:
        """A game in play, or played to its end. `typing` says whether the bot can read typed words there."""

    @abstractmethod
    def guide(self, rules: Rules, say: Translator) -> str:
        """The game in three lines, for Rules. `/help` shows all but the last."""

    # Finer points

    coach: Coach[State, Rules] = Coach()
    follows: Sequence[str] = ()  # Those of its rules that a server's settings decide.
    has_winners = True  # If not, it has no wins, losses or leaderboard, only what it `count`s.
    is_counted = True  # If not, nothing of it is stored but its table.
    has_luck = True  # If not, it has no proof.
    is_listed = True  # In `/help`. One that is only a way to play another is not.

    def public(self, state: State) -> State:
        """The state without its secrets. No screen or export sees any other."""
        return state

    def round(self, state: State) -> int:
        """Returns the number of the round. A new one restarts the clock, and may bring a ping."""
        return 1

    def step(self, state: State) -> int:
        """Returns a number that changes before anyone can move a second time.

        A button works only at the step that it was drawn for, and a word or a command only once its step is on screen.
        """
        return self.round(state)

    def is_out(self, state: State, seat: int) -> bool:
        """Whether a seat has already lost or left."""
        return False

    def preparation(self, rules: Rules, seats: int, /) -> Callable[[], object] | None:
        """Slow work that is still to be done before such a game can be played, such as working out its odds."""
        return None

    def result(self, state: State, outcome: Outcome) -> Json:
        """The `result` in a finished game's record. With winners, it must hold their `statuses`."""
        return {"statuses": outcome.statuses}

    def holding(self, state: State, seat: int) -> Json:
        """What an export says that someone holds in an open game."""
        return {}

    def way_back(self, rules: Rules, /) -> str:
        """The command that returns to an open private game."""
        return self.command

    # The moves that nobody is asked for: a computer's, Auto's or a dealer's

    computers: Sequence[str] = ()  # In the order that Add computer seats them.

    def unasked_move(self, state: State, seat: int, player: Player) -> tuple[GameAction, By] | None:
        """None if the seat's player must choose."""
        return None

    def holds(self, state: State, seat: int) -> bool:
        """Whether a seat's last choice still stands. It is not waited for, and `on_timeout` is made for it last."""
        return False

    def is_dealing(self, state: State) -> bool:
        """Whether moves are being made for everyone alike. They are nobody's choice, so reviews leave them out."""
        return False

    # What it counts about a person, beside wins and losses

    def count(self, so_far: Counts, state: State, seat: int) -> Counts:
        """With one more finished game."""
        return so_far

    def export_counts(self, counts: Counts, today: date) -> Json:
        return {}

    def describe_counts(self, counts: Counts, today: date, say: Translator) -> str | None:
        """For `/stats`."""
        return None

    # What is said around a table that a channel shares

    def invitation(self, rules: Rules, say: Translator) -> tuple[str, str]:
        """A lobby's heading and first line."""
        return self.name(say), say("Who wants to play?")

    def details(self, view: View[State, Rules], seat: int | None, say: Translator) -> list[Block]:
        """What its board has no room for. It is for whoever taps `buttons.MY_PLACE`."""
        return []

    def notes(self, view: View[State, Rules], say: Translator) -> list[str]:
        """More lines for Rules."""
        return []

    def recap(self, state: State, players: Sequence[Player], say: Translator) -> list[str]:
        """What decided a finished game, for a match's board."""
        return []

    def receipt(self, view: View[State, Rules], move: LastMove, say: Translator) -> str:
        """The private answer to a move that was made by a slash command."""
        return say("Done.")

    def farewell(self, view: View[State, Rules], say: Translator) -> str:
        """The private answer to leaving a game that has started."""
        return say("You left.")

    def turn_notice(self, view: View[State, Rules], say: Translator) -> str | None:
        """A message to ping the one player who is awaited, since edits notify nobody."""
        return None

    # What follows from the above

    @property
    def multiplayer(self) -> bool:
        return self.seats[-1] > 1

    @property
    def is_ranked(self) -> bool:
        return self.has_winners

    def name(self, say: Translator) -> str:
        return f"{self.emoji} {say(self.title)}"

    def rules_in(self, server: Settings, chosen: Settings | None = None) -> Rules:
        followed = {name: server[name] for name in self.follows if name in server}
        return msgspec.convert(followed | dict(chosen or {}), self.rules_type)


AnyGame = Game[Any, Any]
"""For the layers that serve all games: they pass states and rules along without looking inside."""
