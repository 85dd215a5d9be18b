"""Talks to Discord: answers people, sends to channels, and sets up the application's commands and emoji."""
