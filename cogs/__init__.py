"""Every module here is loaded as a discord.py extension. Dicejack's own are thin: each event becomes one action."""
