"""Exports and deletes all that is stored about a person."""
