"""The `dicejack` command."""
