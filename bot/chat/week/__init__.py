"""Doing what is scheduled, and choosing it. Start with herald.py."""
