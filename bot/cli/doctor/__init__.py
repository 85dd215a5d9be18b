"""Carries out `dicejack doctor`, which checks the set-up and, with `--channel`, rehearses every kind of message."""
