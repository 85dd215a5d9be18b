"""Keeping each board true to its table. bot/tables/board_state.py is what we know, and plan.py decides what to do."""
