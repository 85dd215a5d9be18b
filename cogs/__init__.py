"""Every module here is loaded as a discord.py extension. bot/cog.py shows how a command and a button are written."""
