"""Defines a table and its mode. They are in one file because each holds or is handed the other."""

from collections.abc import Sequence
from enum import Enum
from typing import Any, ClassVar, NamedTuple

from msgspec import Struct

from bot.clicks import TableAction
from bot.db.transaction import Transaction
from bot.errors import Reason, Refused
from bot.games import GAMES, chance
from bot.games.game import MOST_SEATS, AnyGame, Json, Settings
from bot.games.moves import By, GameAction, Move, Outcome
from bot.games.view import QUIET_HOST, Finished, Phase, Player, Public, Round
from bot.results.records import InMatch
from bot.tables.request import Person, Request
from bot.tables.view import PublicMode, TableView

STEPS_A_GAME = 100  # How far apart the steps of a table's games begin. Buttons already posted depend on it.
SOMEONE = -1  # It stands in for the id of someone whom the table no longer knows.


class Mode(PublicMode):
    """Decides how many games a table plays, and what happens around them. Its base class draws the board.

    A mode is stored with its table, under its `tag`, and is listed in bot/modes.py. It must define `afresh`. It may
    change itself and the table that it is handed, which are saved afterwards, but it never loads or saves a table.
    """

    most_seats: ClassVar[int] = MOST_SEATS  # A table seats no more than this, however many its game allows.
    pauses: ClassVar[bool] = False  # Each result stays up for a while before the next game begins.
    needs_everyone: ClassVar[bool] = False  # The lobby closes if anyone leaves it.

    def goes_on(self, played: int) -> bool:
        """Says whether another game follows, now that this many are over."""
        return False

    def afresh(self) -> "Mode":
        """Returns the mode of the table that Play again opens."""
        raise NotImplementedError

    def export(self) -> Json:
        """Returns keys to add to this table's entry in a person's export."""
        return {}

    # Opening. bot/tables/opening.py calls these in this order.

    def substitute(self, tx: Transaction, request: Request) -> "Substitute | None":
        """Returns the game and mode that this person gets in place of this one, if any. It may raise `Refused`."""
        return None

    def note_request(self, tx: Transaction, request: Request) -> None:
        """Stores whatever follows from asking for this mode, whether or not a table then opens."""

    def replaces(self, open_mode: "Mode") -> bool:
        """Says whether the person's open table in this slot, which has that mode, ends to make room for a new one."""
        return False

    def finished_table_id(self, tx: Transaction, user_id: int) -> int | None:
        """Returns the id of a finished table of this person's to show them again, or None if a new one is to open."""
        return None

    def must_be_allowed_to_open(self, tx: Transaction, request: Request) -> None:
        """Raises `Refused` if the person, who has no table to go back to, may not have a new one."""

    def set_up(
        self, tx: Transaction, request: Request, table: "Table", server: Settings, invited: Sequence[Person]
    ) -> None:
        """Adjusts a new table before it is first stored. It may raise `Refused`."""

    def on_asked_for(self, tx: Transaction, request: Request, table: "Table") -> None:
        """Runs each time that someone opens this table, or comes back to it by asking for its game."""

    def note_the_time(self, now: float) -> bool:
        """Runs whenever the player of a private table uses it, and returns whether its board has changed by that."""
        return False

    # The lobby, and other tables like this one

    def in_lobby(self, table: "Table", request: Request, action: TableAction) -> Reason | Sequence[TableAction] | None:
        """Returns the actions that someone's action in the lobby comes to, or why it is refused.

        With None, the usual rules in bot/tables/permissions.py decide.
        """
        return None

    def to_invite_again(self, old: "Table", user_id: int) -> list[Player]:
        """Returns the people of the old table who are offered seats when this person taps Play again."""
        return [player for player in old.roster if player.user_id not in (None, user_id) and not player.removed]

    def is_a_rematch(self, table: "Table", old: "Table") -> bool:
        """Says whether a tap on the old table's Play again takes a seat at this one, which is open in its channel."""
        return table.kind == old.kind

    def on_the_same_draws(self, table: "Table") -> "Substitute | None":
        """Returns what someone else plays from the seed of this table, which has been shared, or None if nothing."""
        return None

    # Play

    def line_up(self, tx: Transaction, table: "Table", now: float) -> None:
        """Runs before each game, and may change who has the table's seats."""

    def takes_latecomers(self, number: int) -> bool:
        """Says whether people may still join once the game with this number has been dealt. `line_up` seats them."""
        return False

    def why_out(self, player: Player) -> Reason | None:
        """Returns what to tell a player who has dropped out of the games to come, or None if they have not."""
        return None

    def is_playing(self, table: "Table", player: Player) -> bool:
        """Says whether a player may yet have a move to make, at an open table that has started."""
        return any(each is player and not table.game.is_out(table.state, n) for n, each in enumerate(table.players))

    def drop(self, player: Player) -> bool:
        """Takes a player out of the games to come, and returns whether they had a seat in them."""
        return False

    def is_decided(self) -> bool:
        """Says whether the rest of the game in hand can no longer matter, so that it is played out unasked."""
        return False

    def why_lapsed(self, table: "Table", now: float) -> Reason | None:
        """Returns why an open table is too old to be played, or None if it is not. A lapsed table is then closed."""
        return None

    def in_match(self, table: "Table") -> InMatch | None:
        """Returns what the record of the game in hand says of its match, or None if it is in no match."""
        return None

    def on_quit(self) -> None:
        """Runs when the one player of a private table asks to stop."""

    def on_game_over(self, table: "Table", outcome: Outcome) -> None:
        """Runs after each game, once that has been scored and before `goes_on` is asked."""

    def on_closed(self, tx: Transaction, table: "Table", now: float) -> None:
        """Runs when the table closes, for whatever reason. The table's phase says which."""


class OneGame(Mode, tag="game"):
    """Plays a single game. It is the mode of a table that was given no other."""

    def afresh(self) -> Mode:
        return OneGame()


class Substitute(NamedTuple):
    """Holds what a person gets in place of what they asked for, such as a practice."""

    game: AnyGame
    mode: Mode
    note: str = ""  # A sentence that says why, marked with `later`. It may have the gap {week_ends}.


class Uncounted(Struct):
    """Holds the record of a table's last game, where that is stored nowhere else, so that it can be reviewed."""

    game_id: int
    record: str


class Table(Public[Any, Any], kw_only=True):
    """A table is where people play: it has a place, players, a mode, and the game in hand.

    It holds secrets, such as the seed, so screens are given only its `view`.
    """

    mode: Mode
    guild_id: int | None  # The server where the table's results count.
    chosen: Settings  # What its opener chose, which Play again uses too.
    in_thread: bool = False
    held_until: float = 0  # The seats of the invited are kept for them until this time.
    seed: str
    next_seed: str | None = None  # The next game's seed. It is set only during a pause.
    redeals: int = 0  # How many games have been cancelled and dealt again under the same number.
    state: object = None  # The game in hand, or None in a lobby. Only the table's game looks inside.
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
        """Returns the name under which this private table is open beside its player's others, or "" if it has none."""
        return self.mode.slot_in(self.kind)

    @property
    def people(self) -> list[int]:
        """Returns the seats that are not computers'."""
        return [seat for seat, player in enumerate(self.players) if not player.computer]

    @property
    def computers(self) -> int:
        """Returns how many computers the table has, counting those that sit out the game in hand."""
        return sum(player.computer is not None for player in (*self.players, *self.unseated))

    @property
    def most_seats(self) -> int:
        """Returns how many the table can seat, which both its game and its mode limit."""
        return min(self.game.seats[-1], self.mode.most_seats)

    @property
    def awaited(self) -> list[int]:
        """Returns the seats of the people whom the game waits for: all who may move, unless they are away or hold."""
        to_move = self.game.to_move(self.state) if self.phase is Phase.PLAYING else []
        people = (seat for seat in to_move if not self.players[seat].computer)
        return [seat for seat in people if not self.players[seat].away and not self.holds(seat)]

    @property
    def missed(self) -> set[int]:
        """Returns the seats that have missed a move in the game in hand. A player on Auto misses none."""
        return {move.seat for move in self.moves if move.by is By.TIMEOUT and not self.players[move.seat].auto}

    def holds(self, seat: int) -> bool:
        """Says whether the move that a seat's player last chose still stands, so that they need not be asked again."""
        return self.players[seat].chose and self.game.holds(self.state, seat)

    @property
    def step(self) -> int:
        """Returns the number that the table's buttons are drawn for. It changes before anyone has a new choice to make.

        So an old button is refused. Within one step, it is the game's rules that refuse a player's second move.
        """
        if self.state is None:
            return self.computers  # In a lobby, only the buttons for computers could be clicked twice to any effect.
        deals = 0 if self.is_one_game else self.number + self.redeals
        return self.game.step(self.state) + STEPS_A_GAME * deals

    @property
    def games_played(self) -> int:
        """Returns how many games a table that has started has played to their end."""
        return self.number if self.game.outcome(self.state) else self.number - 1

    @property
    def round(self) -> Round | None:
        """Returns which of the table's games is in hand and its round, or None before the start."""
        return None if self.state is None else Round(self.number, self.game.round(self.state))

    def has_seated(self, player: Player | None) -> bool:
        """Says whether a player has a seat, even one that sits out the game in hand. The invited have none yet."""
        return any(each is player for each in self.roster)

    def objection_to_a_latecomer(self) -> Reason | None:
        """Returns why nobody new may join this table now that it has started, or None if someone may."""
        if not self.mode.takes_latecomers(self.number):
            return Reason.TOO_LATE
        return Reason.TABLE_FULL if len(self.roster) + len(self.latecomers) >= self.most_seats else None

    def host_is_quiet(self, now: float) -> bool:
        """Says whether the lobby's host has done nothing for so long that any player may start it."""
        return now >= self.host_until

    def is_alone(self, user_id: int) -> bool:
        """Says whether this is the only person who has a seat. Computers do not count."""
        return [player.user_id for player in self.roster if not player.computer] == [user_id]

    def forget_remover(self, user_id: int | None) -> None:
        """Takes a person's id off each player whom they removed, who then shows as removed by "Someone"."""
        for player in (*self.players, *self.unseated):
            if user_id and player.removed_by == user_id:
                player.removed_by = SOMEONE

    def make_host(self, player: Player, now: float) -> None:
        """Makes a player the lobby's host, or keeps them so, and starts afresh the time until they count as quiet."""
        player.host = True
        self.host_until = now + QUIET_HOST

    def make_move(self, seat: int, action: GameAction, by: By) -> None:
        """Plays one move by the game's rules, with draws from the table's seed. An illegal one raises `Refused`."""
        draw = chance.Recorder(self.seed)
        self.state = self.game.play(self.state, seat, action, draw)
        self.record_move(Move(seat, action, draw.drawn, by))

    def record_move(self, move: Move) -> None:
        """Adds a move to the table's list, and notes on its player that any hint is used, and whether they chose it."""
        self.moves.append(move)
        player = self.players[move.seat]
        player.hinted = False
        only_repeats_their_choice = move.by is By.AUTO and not player.auto
        if not only_repeats_their_choice:
            player.chose = move.by.is_the_player

    def objection_to(self, seat: int, action: GameAction) -> Enum | None:
        """Returns why the rules would refuse a move, or None if they would not. It tries it with made-up draws."""
        try:
            self.game.play(self.state, seat, action, lambda seat, number, sides: sides)
        except Refused as illegal:
            return illegal.reason
        return None

    def view(self) -> TableView:
        """Returns the table without its secrets. Screens, exports and logs see nothing else."""
        public = self.game.public
        return TableView(
            **{name: getattr(self, name) for name in Public.__struct_fields__},
            mode=self.mode,
            state=None if self.state is None else public(self.state),
            just_finished=[Finished(past.number, public(past.state), past.seed) for past in self.just_finished],
            most_seats=self.most_seats,
            takes_latecomers=self.open and self.state is not None and not self.objection_to_a_latecomer(),
            counts_in_a_server=self.guild_id is not None,
            awaited=self.awaited,
            missed=self.missed,
            is_fresh=not any(move.by in (By.PLAYER, By.HINT, By.TIMEOUT) for move in reversed(self.moves)),
            step=self.step,
            seed_hash=chance.seed_hash(self.next_seed if self.next_seed and self.open else self.seed),
            seed=None if self.open else self.seed,
        )
