"""Draws what the bot posts unasked. A post has its run time in one button's id, so that the bot can find it again."""

from bot import text
from bot.clicks import Click
from bot.games import CROWN_GAME, buttons, listed
from bot.games.daily import DAILY
from bot.games.daily.screens import PLAY as TODAYS_PUZZLE
from bot.games.piles.together import PILES_TOGETHER
from bot.games.view import Player
from bot.i18n import Translator
from bot.periods import end_of_week
from bot.piles import screens as piles_screens
from bot.results import leaderboard_screens
from bot.results.leaderboards import Ranked
from bot.schedule.daily_figures import DailyPost
from bot.screen import GOLD, Block, Button, Divider, Heading, Row, Screen, SmallPrint, Text, lines


def welcome(run_time: int, say: Translator) -> Screen:
    """Returns the message that introduces the bot to a server that has just added it."""
    what = say(
        "🎲 **Dice** for the whole channel: get closest to 21. A match is five games.\n"
        "🃏 **Blackjack** in private: `/blackjack`\n"
        "🗼 **Piles**, a dice game of skill: together, or alone for the week's crown.\n"
        "🧩 A new card **puzzle** every day."
    )
    for_admins = say("Admins: the last button turns on a daily post, with the puzzle and the best players.")
    match = Button(say("Start a match"), Click("open-match", run_time).id, "🎲")
    post = Button(say("Post here daily"), Click("open-post").id)
    piles, puzzle = listed.play_buttons(say, CROWN_GAME, PILES_TOGETHER), listed.play_buttons(say, DAILY)
    rows = Row(piles), Row([*puzzle, match]), Row([post])
    return Screen([Heading(say("Hello, I'm Dicejack")), Text(what), SmallPrint(for_admins), *rows])


def daily(post: DailyPost, say: Translator) -> Screen:
    """Returns the daily post: any champions, who played yesterday, the week's leaders, the solvers, and buttons."""
    row = Row([*listed.play_buttons(say, CROWN_GAME), buttons.to_open(TODAYS_PUZZLE, say, mark=int(post.run_time))])
    parts = _last_week(post, say), _yesterday(post, say), _this_week(post, say), _puzzle(post, say)
    return Screen([*(block for part in parts for block in part), row], GOLD)


def _last_week(post: DailyPost, say: Translator) -> list[Block]:
    """Returns the blocks that name last week's champions and its top three, or none if the post has no champions."""
    if not post.champions:
        return []
    names = text.names([Player(name) for name in post.champions], say, room=2 * text.LINE)
    heading = say("👑 Last week's champion at Piles: {names}", names=names)
    if len(post.champions) > 1:
        heading = say("👑 Last week's champions at Piles: {names}", names=names)
    return [Heading(heading), lines(*_rows(post.podium, say)), Divider()]


def _yesterday(post: DailyPost, say: Translator) -> list[Block]:
    """Returns the blocks that list yesterday's runs and name game night's winner, as far as there were any."""
    blocks: list[Block] = []
    if post.runs.best:
        blocks += [Heading(say("🗼 Yesterday's runs of Piles")), *piles_screens.yesterdays_runs(post.runs, say)]
    if post.nights_winners:
        names = text.names(post.nights_winners, say, room=2 * text.LINE)
        blocks.append(Text(say("🏆 Game night was won by **{names}**.", names=names)))
    return [*blocks, Divider()] if blocks else []


def _this_week(post: DailyPost, say: Translator) -> list[Block]:
    """Returns the blocks that list this week's leaders, or invite the first player, and say when the week ends."""
    told = _rows(post.leaders, say) or [say("Nobody has played yet. Your best five runs count.")]
    ending = SmallPrint(leaderboard_screens.week_ends(end_of_week(post.made_at), say))
    return [Heading(say("🗼 Piles this week")), lines(*told), ending, Divider()]


def _puzzle(post: DailyPost, say: Translator) -> list[Block]:
    """Returns the blocks on the puzzle: who solved yesterday's, or else what it is, and the server's streak."""
    told = [say("Blackjack with every card face up. Can you win every hand?")]
    if solvers := [Player(entry.name) for entry in post.solvers if entry.tries]:
        told = [say("Yesterday's was solved by {names}.", names=text.names(solvers, say, room=2 * text.LINE))]
    if post.streak > 1:
        told.append(say("🔥 Days in a row on which someone here solved it: {number}", number=post.streak))
    return [Heading(say("🧩 The daily puzzle")), lines(*told)]


def _rows(ranked: list[Ranked], say: Translator) -> list[str]:
    """Returns a leaderboard line for each of these rows of the crown's game."""
    return [leaderboard_screens.row(CROWN_GAME.kind, each, say) for each in ranked]
