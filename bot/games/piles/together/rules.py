"""Holds the rules of Piles together. Each seat plays a `Run`, by the rules of Piles, and this keeps them in step."""

from enum import Enum, StrEnum

from msgspec import Struct
from msgspec.structs import replace

from bot.errors import Reason, Refused
from bot.games import chance
from bot.games.chance import Draw
from bot.games.moves import GameAction, Outcome
from bot.games.piles import rules as piles
from bot.games.piles.rules import GOAL, POINTS, SIDES, Run, may_stand
from bot.i18n import later

SEATS = range(2, 26)
DEALERS_SEAT = 0  # The shared dice are recorded at this seat, and go on with its series of draws.


class Action(GameAction):
    DEAL = "deal"
    DIE = "die"  # The die that everyone must place is rolled.
    A = "a"
    B = "b"
    C = "c"
    D = "d"
    ROLL = "roll"  # The player chooses to take the next die.
    STAND = "stand"
    LEAVE = "leave"


ONTO = (Action.A, Action.B, Action.C, Action.D)  # The move for each pile.


class Stage(StrEnum):
    """Says what a game is waiting for. After the deal it goes round the next three, until nobody is left in."""

    DEAL = "deal"
    DIE = "die"
    WHICH_PILE = "which pile"
    ROLL_OR_STAND = "roll or stand"  # This is skipped if nobody has that choice.
    OVER = "over"


class NoMove(Enum):
    FINISHED = later("You have finished this game, and keep your points. The others are still playing.")
    ALREADY_PLACED = later("This die is already on one of your piles. The next comes when everyone has placed it.")
    NO_CHOICE = later("You have a pile under 18, so you play on. The next die comes when the others have chosen.")


class Together(Struct, frozen=True, omit_defaults=True):
    """Holds the whole state of one game of Piles together."""

    runs: tuple[Run, ...]
    stage: Stage
    waiting: tuple[int, ...]  # The seats that have yet to move in this stage.
    dice: tuple[int, ...] = ()  # The shared dice so far.
    left: frozenset[int] = frozenset()

    @property
    def still_in(self) -> tuple[int, ...]:
        """Returns the seats that have not left, stood, or closed their last pile."""
        return tuple(seat for seat, run in enumerate(self.runs) if seat not in self.left and not run.over)

    @property
    def outcome(self) -> Outcome | None:
        """Returns each seat's score, with None for one that left. Returns None until the game is over."""
        if self.stage is not Stage.OVER:
            return None
        return Outcome(tuple(None if seat in self.left else run.score for seat, run in enumerate(self.runs)))


def start(seats: int) -> Together:
    """Returns a new game, in which every seat is waiting for its piles."""
    return Together((Run(),) * seats, Stage.DEAL, tuple(range(seats)))


def play(game: Together, seat: int, action: GameAction, draw: Draw) -> Together:
    """Returns the game after one move, which may end its stage. Raises `Refused` if the move is not legal."""
    if reason := _objection(game, seat, action):
        raise Refused(reason)
    if action is Action.DIE:
        return _roll_the_die(game, draw)
    if action is Action.LEAVE:
        game = replace(game, left=game.left | {seat})
    elif action is not Action.ROLL:  # Whoever chooses to roll only waits for the die.
        run = piles.play(game.runs[seat], piles.Action(action), lambda _, number, sides: draw(seat, number, sides))
        game = replace(game, runs=(*game.runs[:seat], run, *game.runs[seat + 1 :]))
    waiting = tuple(each for each in game.waiting if each != seat)
    return replace(game, waiting=waiting) if waiting else _next_stage(game)


def _objection(game: Together, seat: int, action: GameAction) -> Enum | None:
    """Returns why a seat may not make this kind of move now. Whether a pile is open is for its run to say."""
    if game.stage is Stage.OVER:
        return Reason.GAME_OVER
    is_the_dealers_turn = game.stage in (Stage.DEAL, Stage.DIE)
    if is_the_dealers_turn or action in (Action.DEAL, Action.DIE):
        is_due = seat in game.waiting and action is forced_move(game, seat)
        return None if is_due else Reason.NOT_YOUR_TURN
    if seat in game.left:
        return Reason.ALREADY_OUT
    if action is Action.LEAVE:
        return None
    if seat not in game.waiting:
        return _why_not_asked(game, seat)
    if game.stage is Stage.WHICH_PILE:
        return None if action in ONTO else piles.NoMove.DIE_IS_WAITING
    return piles.NoMove.NO_DIE_TO_PLACE if action in ONTO else None


def _why_not_asked(game: Together, seat: int) -> Enum:
    """Returns what to tell a seat that has no move to make in this stage."""
    run = game.runs[seat]
    if run.over:
        return NoMove.FINISHED
    if game.stage is Stage.WHICH_PILE:
        return NoMove.ALREADY_PLACED
    return Reason.ALREADY_MOVED if may_stand(run.piles) else NoMove.NO_CHOICE


def _roll_the_die(game: Together, draw: Draw) -> Together:
    """Returns the game with a new die, which every run that is still in has to place."""
    die, still_in = draw(DEALERS_SEAT, len(ONTO) + len(game.dice), SIDES), game.still_in
    runs = tuple(
        piles.play(run, piles.Action.ROLL, chance.listed([die])) if seat in still_in else run
        for seat, run in enumerate(game.runs)
    )
    return replace(game, runs=runs, stage=Stage.WHICH_PILE, waiting=still_in, dice=(*game.dice, die))


def _next_stage(game: Together) -> Together:
    """Returns the game in the stage that follows, now that everyone has moved in this one."""
    still_in = game.still_in
    if not still_in:
        return replace(game, stage=Stage.OVER, waiting=())
    choosing = tuple(seat for seat in still_in if may_stand(game.runs[seat].piles))
    if game.stage is Stage.WHICH_PILE and choosing:
        return replace(game, stage=Stage.ROLL_OR_STAND, waiting=choosing)
    return replace(game, stage=Stage.DIE, waiting=(DEALERS_SEAT,))


# The moves that are made for a seat that is waiting


def forced_move(game: Together, seat: int) -> Action | None:
    """Returns the seat's deal, the next die, or its only open pile. Returns None if the seat has a choice."""
    if game.stage is Stage.DEAL:
        return Action.DEAL
    if game.stage is Stage.DIE:
        return Action.DIE
    if game.stage is Stage.WHICH_PILE and len(still_open := game.runs[seat].open) == 1:
        return ONTO[still_open[0]]
    return None


def missed_move(run: Run) -> Action:
    """Returns the move for a player who made none: the die on their lowest open pile, or else a stand."""
    return ONTO[min(run.open, key=run.piles.__getitem__)] if run.die else Action.STAND


def computers_move(run: Run) -> Action:
    """Returns a computer's move. It makes 21 if it can, or else 20, and rolls only while it has a pile on 18."""
    if not run.die:
        return Action.ROLL if min(POINTS) in run.piles else Action.STAND
    for total in (GOAL, GOAL - 1):
        if total - run.die in run.piles:
            return ONTO[run.piles.index(total - run.die)]
    return missed_move(run)
