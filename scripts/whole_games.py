"""Saves a picture of every board of one whole game of each kind, at phone width, numbered in the order of play.

    .venv/bin/python -m scripts.whole_games FOLDER [LOCALE]

Show them to someone who has read no rules, and ask what happened, who leads and what they would tap. Needs `chromium`.
"""

import sys
from pathlib import Path

from bot import i18n
from bot.clicks import Click
from bot.games.daily import solver
from bot.games.piles import odds
from bot.games.view import InChannel
from bot.tables import focus
from scripts.screenshots import Studio, take_pictures


class WholeGames(Studio):
    async def in_the_channel(self, name, command, people, choose, **options):
        """Plays a channel's table to its end, with a picture of each board at which Ann is the next to move."""
        await self.ann.slash(self.room, command, **options)
        for person in people[1:]:
            await person.click(self.board(), label=self.say("Join"))
        await self.snap(name)
        await self.ann.click(self.board(), label=self.say("Start"))
        by_id, seen = {person.id: person for person in people}, set()
        while view := await self.view(InChannel(self.room.id)):
            seat = view.awaited[view.step % len(view.awaited)] if view.awaited else None
            person = None if seat is None else by_id[view.players[seat].user_id]
            if person in (self.ann, None) and (view.step, view.phase) not in seen:
                seen.add((view.step, view.phase))
                await self.snap(name)
            if person:
                await person.click(self.board(), custom_id=Click(choose(view.state, seat), view.id, view.step).id)
        await self.snap(name)

    async def in_private(self, name, command, choose, hint_at=None, **options):
        """Plays a private table to its end in Ann's DM, with a picture of each board."""
        await self.user.slash(command, **options)
        moves = 0
        while (table := await self.env.bot.db.read(focus.table_of, self.ann.id)).open:
            board = self.board(self.user.dm_channel)
            if moves == hint_at:
                await self.user.click(board, label=self.say("Hint"))
            await self.snap(name, in_dm=True)
            await self.env.advance_time(1)
            action = choose(table) if table.phase == "playing" else "retry"
            await self.user.click(board, custom_id=Click(action, table.id, table.step).id)
            moves += 1
        await self.snap(name, in_dm=True)

    async def shoot(self):
        await self.env.advance_time(1)
        three = self.members[:3]
        await self.in_the_channel("dice", "dice new", three, stand_on_18, computers=1)
        await self.in_the_channel("match", "dice match", three, stand_on_18, games=3)
        await self.in_the_channel("together", "dice piles", three, best_at_piles, games=2)
        await self.in_private("solo", "dice solo", lambda table: stand_on_18(table.state, 0))
        await self.in_private("blackjack", "blackjack", stay_on_16, hint_at=1, rounds=4)
        await self.in_private("piles", "piles", one_mistake)
        await self.in_private("flawless", "piles", lambda table: odds.best_move(table.state), hint_at=2, practice=True)
        await self.in_private("puzzle", "daily", solve_at_the_second_try)


def stand_on_18(game, seat):
    return "roll" if game.totals[seat] < 18 else "stand"


def best_at_piles(game, seat):
    return odds.best_move(game.runs[seat])


def stay_on_16(table):
    return "hit" if table.state.total < 16 else "stay"


def one_mistake(table):
    choices = odds.choices(table.state)
    return (min if len(table.state.placed) == 2 else max)(choices, key=choices.get)


def solve_at_the_second_try(table):
    attempt = table.state
    if table.number == 1:
        return "hit" if attempt.hand.total < 17 else "stay"
    [solution] = solver.solutions(attempt.shoe, attempt.hands)
    return "stay" if attempt.hand.cards == solution[attempt.won].cards else "hit"


if __name__ == "__main__":
    take_pictures(WholeGames, Path(sys.argv[1]), sys.argv[2] if sys.argv[2:] else i18n.DEFAULT, every_screen=True)
