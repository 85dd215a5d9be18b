"""Keeping each board true to its table. bot/play/delivery.py is what we know, and plan.py decides what to do."""
