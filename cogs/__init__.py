"""Thin cogs: each turns a command, a click or a word into one use case."""
