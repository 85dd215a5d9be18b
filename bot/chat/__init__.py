"""Talking to Discord: the client, answers, boards and clocks."""
