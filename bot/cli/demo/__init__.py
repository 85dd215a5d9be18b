"""Carries out `dicejack demo`, which runs the real bot in a simulated server, in a browser or else in print."""
