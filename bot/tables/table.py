"""A table: where it is, who sits at it, and the game in hand. It holds secrets, so it never leaves a transaction."""

from enum import Enum
from typing import Any

from msgspec import Struct

from bot.errors import Refused
from bot.games import GAMES, chance
from bot.games.game import AnyGame, Settings
from bot.games.moves import By, GameAction, Move
from bot.games.view import QUIET_HOST, AnyView, Finished, Phase, Player, Public, Round, View
from bot.tables.mode import Mode, OneGame

STEPS_A_GAME = 100  # At a table that plays several. Buttons already posted count on it.
SOMEONE = -1  # In place of the id of someone whom the table no longer knows.


class Uncounted(Struct):
    """The last game at a table whose games are stored nowhere else, so that it can be reviewed."""

    game_id: int
    record: str


class Table(Public[Any, Any], kw_only=True):
    mode: Mode
    guild_id: int | None  # The server where its results count.
    chosen: Settings  # What its opener chose, for Play again.
    in_thread: bool = False
    held_until: float = 0  # Until when the seats of the invited are kept for them.
    seed: str
    next_seed: str | None = None  # Only during a pause.
    state: object = None  # Only its game looks inside.
    moves: list[Move] = []
    just_finished: list[Finished[object]] = []
    uncounted: Uncounted | None = None

    @property
    def game(self) -> AnyGame:
        return GAMES[self.kind]

    @property
    def is_one_game(self) -> bool:
        return isinstance(self.mode, OneGame)

    @property
    def leaves_no_result(self) -> bool:
        """Says whether this is a practice, or a lobby that closed without starting."""
        never_started = self.state is None and not self.open
        return never_started or not self.game.is_counted

    @property
    def slot(self) -> str:
        return f"{self.kind} {self.mode.slot}" if self.mode.slot else ""

    @property
    def people(self) -> list[int]:
        return [seat for seat, player in enumerate(self.players) if not player.computer]

    @property
    def computers(self) -> int:
        return sum(player.computer is not None for player in (*self.players, *self.unseated))

    @property
    def most_seats(self) -> int:
        return min(self.game.seats[-1], self.mode.most_seats)

    @property
    def awaited(self) -> list[int]:
        to_move = self.game.to_move(self.state) if self.phase is Phase.PLAYING else []
        return [seat for seat in to_move if not self.players[seat].away and not self.holds(seat)]

    def holds(self, seat: int) -> bool:
        return self.players[seat].chose and self.game.holds(self.state, seat)

    @property
    def step(self) -> int:
        """What a button is drawn for. A player's second click finds it changed; other players' clicks do not."""
        if self.state is None:
            return self.computers  # In a lobby, only the buttons for computers could be clicked twice to any effect.
        return self.game.step(self.state) + (0 if self.is_one_game else STEPS_A_GAME * self.number)

    @property
    def round(self) -> Round | None:
        return None if self.state is None else Round(self.number, self.game.round(self.state))

    def has_seated(self, player: Player | None) -> bool:
        return any(each is player for each in self.roster)

    def host_is_quiet(self, now: float) -> bool:
        return now >= self.host_until

    def is_alone(self, user_id: int) -> bool:
        """Whether they are the only person who has a seat."""
        return [player.user_id for player in self.roster if not player.computer] == [user_id]

    def forget_remover(self, user_id: int | None) -> None:
        for player in (*self.players, *self.unseated):
            if user_id and player.removed_by == user_id:
                player.removed_by = SOMEONE

    def make_host(self, player: Player, now: float) -> None:
        player.host = True
        self.host_until = now + QUIET_HOST

    def objection_to(self, seat: int, action: GameAction) -> Enum | None:
        """Why the rules would refuse a move. It is tried with made-up draws."""
        try:
            self.game.play(self.state, seat, action, lambda seat, number, sides: sides)
        except Refused as illegal:
            return illegal.reason
        return None

    def view(self) -> AnyView:
        """The one filter between a table and everything that can be read: screens, exports and logs."""
        public = self.game.public
        return View(
            **{name: getattr(self, name) for name in Public.__struct_fields__},
            state=None if self.state is None else public(self.state),
            just_finished=[Finished(past.number, public(past.state), past.seed) for past in self.just_finished],
            most_seats=self.most_seats,
            counts_in_a_server=self.guild_id is not None,
            awaited=self.awaited,
            is_fresh=not any(move.by in (By.PLAYER, By.HINT, By.TIMEOUT) for move in reversed(self.moves)),
            step=self.step,
            seed_hash=chance.seed_hash(self.next_seed if self.next_seed and self.open else self.seed),
            seed=None if self.open else self.seed,
        )
