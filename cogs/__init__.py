"""Thin cogs: each turns a command, a click or a word into one action. A game's own cog bears its name."""
