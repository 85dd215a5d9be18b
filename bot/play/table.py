"""A table: where it is, who sits at it, and the game in hand. It holds secrets, so it never leaves a transaction."""

from datetime import date
from typing import NamedTuple

from msgspec import Struct

from bot.core import chance, match
from bot.core.game import AnyGame, Settings
from bot.core.language import DEFAULT
from bot.core.match import Match
from bot.core.moves import By, Move
from bot.core.series import Series
from bot.core.view import QUIET_HOST, AnyView, Deed, Finished, House, InPrivate, Phase, Player, Venue, View, roster
from bot.games import GAMES

STEPS_A_GAME = 100  # In a series. Buttons that release 1.0.0 posted count on it.


class Question(NamedTuple):
    """What the players are being asked about."""

    number: int
    round: int


class Clock(Struct, frozen=True):
    set_at: int  # The first version of the table to have it.
    seconds: int


class Table(Struct, kw_only=True, omit_defaults=True, tag_field="format", tag=2):
    id: int
    kind: str
    venue: Venue
    guild_id: int | None  # The server where its results count.
    chosen: Settings  # What its opener chose, for Play again.
    rules: object
    house: House
    language: str = DEFAULT  # A private table follows its reader's. A shared one keeps the one it began with.
    players: list[Player]  # Those in the lobby, or in the game in hand, by seat.
    aside: list[Player] = []  # The invited, the removed, those who sit out a match's game, and whoever cancelled.
    host_until: float = 0  # When the host counts as quiet.
    held_until: float = 0  # Until when the seats of the invited are kept for them.
    phase: Phase = Phase.LOBBY
    series: Series | None = None
    number: int = 1  # Which game of the series is in hand.
    seed: str
    next_seed: str | None = None  # Only during a pause.
    state: object = None  # Only its game looks inside.
    moves: list[Move] = []
    just_finished: list[Finished[object]] = []
    version: int = 0  # Goes up with every change that a board must show.
    clock: Clock | None = None
    deadline: float | None = None  # As the board shows it. The clock really starts once that board is up.
    day: date | None = None  # Only for a game that is played once a day.
    asked_in: int | None = None  # For the same: the server where its player last asked for it.
    ended_late: bool = False  # For the same: the next day's had come by the time it ended.
    touched: int = 0  # An id from when a private table was last opened or played.
    put_aside: bool = False  # Words do not go to it until it is asked for again.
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
        return sum(player.computer is not None for player in (*self.players, *self.aside))

    @property
    def roster(self) -> list[Player]:
        return roster(self.players, self.aside)

    @property
    def match(self) -> Match | None:
        return self.series if isinstance(self.series, Match) else None

    @property
    def is_challenge(self) -> bool:
        return self.match is not None and self.match.challenge

    @property
    def most_seats(self) -> int:
        return 2 if self.is_challenge else match.SEATS[-1] if self.match else self.game.seats[-1]

    @property
    def host(self) -> Player | None:
        return next((player for player in self.players if player.host), None)

    @property
    def awaited(self) -> list[int]:
        to_move = self.game.to_move(self.state) if self.phase is Phase.PLAYING else []
        return [seat for seat in to_move if not self.players[seat].away]

    @property
    def step(self) -> int:
        """What a button is drawn for. A player's second click finds it changed; other players' clicks do not."""
        if self.state is None:
            return self.computers  # In a lobby, only the buttons for computers could be clicked twice to any effect.
        return self.game.step(self.state) + (STEPS_A_GAME * self.number if self.series else 0)

    @property
    def question(self) -> Question | None:
        return None if self.state is None else Question(self.number, self.game.round(self.state))

    def seat_of(self, user_id: int) -> int | None:
        return next((seat for seat, player in enumerate(self.players) if player.user_id == user_id), None)

    def person(self, user_id: int) -> Player | None:
        """Whether they are seated or aside."""
        return next((player for player in (*self.players, *self.aside) if player.user_id == user_id), None)

    def has_seated(self, player: Player | None) -> bool:
        return any(each is player for each in self.roster)

    def host_is_quiet(self, now: float) -> bool:
        return now >= self.host_until

    def make_host(self, player: Player, now: float) -> None:
        for each in self.players:
            each.host = each is player
        self.host_until = now + QUIET_HOST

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
            language=self.language,
            players=self.players,
            aside=self.aside,
            most_seats=self.most_seats,
            day=self.day,
            asked_in=self.asked_in,
            ended_late=self.ended_late,
            host_until=self.host_until,
            state=None if self.state is None else public(self.state),
            series=self.series,
            number=self.number,
            just_finished=[Finished(past.number, public(past.state), past.seed) for past in self.just_finished],
            awaited=self.awaited,
            latest=self._latest_deed(),
            step=self.step,
            deadline=self.deadline,
            seconds=self.clock.seconds if self.clock else None,
            seed_hash=chance.seed_hash(self.next_seed if self.next_seed and self.open else self.seed),
            seed=None if self.open else self.seed,
        )

    def _latest_deed(self) -> Deed | None:
        moved_since = set()
        for move in reversed(self.moves[-30:]):
            if move.by in (By.PLAYER, By.HINT):
                return None if move.seat in moved_since else Deed(move.seat, move.action)
            moved_since.add(move.seat)
        return None
