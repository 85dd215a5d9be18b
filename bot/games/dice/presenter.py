"""How the dice games read."""

from bot.core import art
from bot.core.language import Translator, later
from bot.core.presenter import Presenter
from bot.core.screen import Screen
from bot.core.view import View
from bot.games.dice import boards, words
from bot.games.dice.rules import Dice, Rules, SoloRules
from bot.games.dice.standings import DiceView


class CompetitionPresenter(Presenter[Dice, Rules]):
    title = later("Dice")
    emoji = "🎲"
    command = "/dice new"
    colour = "#ffc857"
    refusals = words.REFUSALS

    def board(self, view: DiceView, say: Translator, typing: bool) -> Screen:
        return boards.result(view, say) if view.state.over else boards.in_play(view, say, typing)

    def guide(self, rules: Rules, say: Translator) -> str:
        return say(
            "**🎲 Dice** {dice}\n"
            "Each round, **roll** or **stand**. The total closest to {goal} wins, and past it you are bust.\n"
            "-# Standing skips that round only. The game ends when nobody rolls.\n"
            "`/dice new` `/dice match`\n`/dice challenge` `/dice solo`",
            dice=art.dice([6, 5, 4]),
            goal=rules.goal,
        )


class SoloPresenter(Presenter[Dice, SoloRules]):
    title = later("Solo dice")
    emoji = "🎯"
    command = "/dice solo"
    refusals = words.REFUSALS

    def board(self, view: View[Dice, SoloRules], say: Translator, typing: bool) -> Screen:
        return boards.solo(view, say)

    def guide(self, rules: SoloRules, say: Translator) -> None:
        """The competition's paragraph covers it."""
