"""Implements the `dicejack` command."""
