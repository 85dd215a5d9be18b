"""Keeps each board, the message that shows a table, true to its table.

What is known about a board is stored with its table, as a `BoardState` (bot/tables/board_state.py). From that, plan.py
decides on the next *action*: to post or edit the board, to send a notice, to tidy up, to wait or to rest. To *draw* a
board is to post it, edit it, or show it as an ephemeral answer. An action that takes a request goes in three parts:

1. `transactions.begin` writes the request down.
2. sender.py sends it to Discord.
3. `transactions.finish` writes down how it went, by the rules in state.py.

Start reading at updater.py, where an interaction draws its own board. loop.py does all the rest through the channel,
and clock.py sees to deadlines, and to boards that a crash has left behind.
"""
