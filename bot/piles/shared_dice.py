"""Defines the mode of Play these dice: a practice on the dice of a shared run, compared with that run at its end."""

from collections.abc import Sequence

from msgspec.structs import replace

from bot import text
from bot.db.transaction import Transaction
from bot.games import art, buttons
from bot.games.game import Json, Settings
from bot.games.moves import Outcome
from bot.games.piles import PILES_PRACTICE, odds
from bot.games.piles import screens as run_screens
from bot.games.piles.advice import SLIGHT
from bot.games.piles.odds import Parting
from bot.games.piles.rules import ONTO, Action, Run
from bot.games.piles.screens import PilesView
from bot.games.view import AnyView
from bot.i18n import Translator
from bot.piles import screens
from bot.piles.practice import PracticeRun
from bot.screen import GOLD, GREY, Banner, Button, Divider, Heading, Row, Screen, SmallPrint, lines
from bot.tables.request import Person, Request
from bot.tables.table import Mode, Substitute, Table


def on_the_dice_of(shared: Table) -> Substitute:
    """Returns the game and the mode for someone who takes up a finished run. They hold its moves, and nobody's name."""
    return Substitute(PILES_PRACTICE, SharedDiceRun(theirs=shared.view().state))


class SharedDiceRun(PracticeRun, tag="run on shared dice", kw_only=True):
    """Plays a practice run with no hints. Its table has the seed of the run that was shared."""

    theirs: Run  # The shared run. It shows the dice to come, so nothing of it but its score is drawn before the end.
    is_finished: bool = False

    def replaces(self, open_mode: Mode) -> bool:
        """Says whether the person's open practice makes room, which it does unless it is on this same shared run."""
        return not isinstance(open_mode, SharedDiceRun) or open_mode.theirs != self.theirs

    def set_up(
        self, tx: Transaction, request: Request, table: Table, server: Settings, invited: Sequence[Person]
    ) -> None:
        """Makes the table count in no server, and turns its hints off."""
        super().set_up(tx, request, table, server, invited)
        table.options = replace(table.options, hints=False)

    def on_game_over(self, table: Table, outcome: Outcome) -> None:
        """Notes that the run was played to its end, and so can be shared."""
        self.is_finished = True

    def game_board(self, view: AnyView, say: Translator, typing: bool) -> Screen:
        if view.open:
            points = text.whole_points(self.theirs.score, say)
            return run_screens.in_play(view, say, say("Practice · they scored {points}", points=points))
        return _result(view, self.theirs, say) if self.is_finished else screens.replaced_practice(say)

    @property
    def can_be_shared(self) -> bool:
        return self.is_finished

    def text_to_share(self, view: AnyView, say: Translator) -> str:
        points = text.whole_points(self.theirs.score, say)
        return screens.to_share(view, say("Played on shared dice, against a run of {points}.", points=points), say)

    def buttons_to_share(self, view: AnyView, guild_id: int | None, say: Translator) -> list[Button]:
        return screens.buttons_to_share(view, say)

    def on_the_same_draws(self, table: Table) -> Substitute:
        return on_the_dice_of(table)

    def export(self) -> Json:
        return {"shared_run_scored": self.theirs.score}


def _result(view: PilesView, theirs: Run, say: Translator) -> Screen:
    """Returns the board of a finished run: both scores, where the two parted, and whose choice there was better."""
    yours = view.state
    heading = Heading(say("You drew level") if yours.score == theirs.score else say("Their run wins"), large=True)
    if yours.score > theirs.score:
        heading = Banner(say("🏆 You beat their run"))
    your_score, their_score = text.column([str(yours.score), str(theirs.score)])
    scores = lines(
        run_screens.letters_over_points(say),
        f"{art.piles(yours.piles)} {your_score} {say('Yours')}",
        f"{art.piles(theirs.piles)} {their_score} {say('Theirs')}",
    )
    parting = odds.parting(yours, theirs)
    compared = _where_they_parted(parting, say) if parting else [say("You made the same choices as they did.")]
    return Screen(
        [
            heading,
            scores,
            Divider(),
            lines(*compared),
            SmallPrint(say("Practice: this run doesn't count.")),
            Row(buttons.on(view, say, buttons.REVIEW, buttons.RULES)),
            Row(buttons.on(view, say, buttons.AGAIN, buttons.SHARE)),
        ],
        GOLD if yours.score >= theirs.score else GREY,
    )


def _where_they_parted(parting: Parting, say: Translator) -> list[str]:
    """Returns lines that give the first choice on which two runs differ, each side's move, and which was better."""
    position, yours, theirs = parting.position, parting.yours, parting.theirs
    if position.die:
        # Their piles may have other letters, so a pile is named by its total.
        die, totals = art.dice([position.die]), dict(zip(ONTO, position.piles, strict=True))
        moves = say(
            "You put {die} on the {yours}, and they put it on the {theirs}.",
            die=die,
            yours=totals[yours],
            theirs=totals[theirs],
        )
    elif yours is Action.ROLL:
        moves = say("You rolled, and they stood.")
    else:
        moves = say("You stood, and they rolled.")
    where = say("Your first different choice came at {piles}", piles=art.piles(position.piles))
    return [where, moves, "💡 " + _whose_was_better(parting.gain, say)]


def _whose_was_better(gain: float, say: Translator) -> str:
    """Returns the verdict on two choices, given by how many points on average the reader's is the better."""
    if abs(gain) <= odds.EVEN:
        return say("Both choices were equally good.")
    if abs(gain) < SLIGHT:
        return say("Your choice was a little better.") if gain > 0 else say("Their choice was a little better.")
    cost = say.number(abs(gain), 1)
    if gain > 0:
        return say("Your choice was better, by {cost} points on average.", cost=cost)
    return say("Their choice was better, by {cost} points on average.", cost=cost)
