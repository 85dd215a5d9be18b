"""The rules and the odds: pure, immutable, no I/O."""
