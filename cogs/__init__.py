"""Every module here is loaded as a discord.py extension. bot/cog.py shows how to write a command and a button."""
