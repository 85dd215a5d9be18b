"""Talking to Discord: answering, sending to a channel, and what it knows of the application."""
