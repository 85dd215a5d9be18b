"""Holds all that is done at a table: opening it, its lobby, its moves and its limits.

A function here that does one thing for a player is a *use case*. It takes a transaction first, and may be run again
from the start if that transaction fails.
"""
