"""A table: its lobby, its moves and its limits.

Each use case takes a transaction first, and may be run again if that transaction fails.
"""
