"""Use cases, for any game. Each takes a transaction first, and may be run again if that transaction fails."""
