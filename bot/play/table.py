"""A table: where it is, who sits at it, and the game in hand. It holds secrets, so it never leaves a transaction."""

from typing import NamedTuple

from msgspec import Struct

from bot.core import chance
from bot.core.game import AnyGame, Settings
from bot.core.moves import By, Move
from bot.core.series import Series
from bot.core.view import AnyView, Deed, Finished, House, InPrivate, Phase, Player, Venue, View
from bot.games import GAMES


class Question(NamedTuple):
    """What the players are being asked about."""

    number: int
    round: int


class Clock(Struct, frozen=True):
    set_at: int  # The first version of the table to have it.
    seconds: int


class Table(Struct, kw_only=True, tag_field="format", tag=2):
    id: int
    kind: str
    venue: Venue
    guild_id: int | None  # The server where its results count.
    chosen: Settings  # What its opener chose, for Play again.
    rules: object
    house: House
    players: list[Player]
    phase: Phase = Phase.LOBBY
    series: Series | None = None
    number: int = 1  # Which game of the series is in hand.
    seed: str
    state: object = None  # Only its game looks inside.
    moves: list[Move] = []
    just_finished: list[Finished[object]] = []
    version: int = 0  # Goes up with every change that a board must show.
    clock: Clock | None = None
    deadline: float | None = None  # As the board shows it. The clock really starts once that board is up.
    resumed: int = 0  # The version at which the bot last came back.

    @property
    def game(self) -> AnyGame:
        return GAMES[self.kind]

    @property
    def open(self) -> bool:
        return self.phase.open

    @property
    def private(self) -> bool:
        return isinstance(self.venue, InPrivate)

    @property
    def people(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if not player.computer]

    @property
    def computers(self) -> int:
        return len(self.players) - len(self.people)

    @property
    def awaited(self) -> list[int]:
        to_move = self.game.to_move(self.state) if self.phase is Phase.PLAYING else []
        return [seat for seat in to_move if not self.players[seat].away]

    @property
    def step(self) -> int:
        """What a button is drawn for. A player's second click finds it changed; other players' clicks do not."""
        if self.state is None:
            return self.computers  # In a lobby, only Add computer could be clicked twice to any effect.
        return self.game.step(self.state) + (100 * self.number if self.series else 0)

    @property
    def question(self) -> Question | None:
        return None if self.state is None else Question(self.number, self.game.round(self.state))

    def seat_of(self, user_id: int) -> int | None:
        return next((seat for seat, player in enumerate(self.players) if player.user_id == user_id), None)

    def view(self) -> AnyView:
        """The one filter between a table and everything that can be read: screens, exports and logs."""
        public = self.game.public
        return View(
            table_id=self.id,
            kind=self.kind,
            venue=self.venue,
            phase=self.phase,
            rules=self.rules,
            house=self.house,
            players=self.players,
            state=None if self.state is None else public(self.state),
            series=self.series,
            number=self.number,
            just_finished=[Finished(past.number, public(past.state), past.seed) for past in self.just_finished],
            awaited=self.awaited,
            latest=self._latest_deed(),
            step=self.step,
            deadline=self.deadline,
            seconds=self.clock.seconds if self.clock else None,
            seed_hash=chance.seed_hash(self.seed),
            seed=None if self.open else self.seed,
        )

    def _latest_deed(self) -> Deed | None:
        moved_since = set()
        for move in reversed(self.moves[-30:]):
            if move.by in (By.PLAYER, By.HINT):
                return None if move.seat in moved_since else Deed(move.seat, move.action)
            moved_since.add(move.seat)
        return None
