"""Use cases. Each takes a transaction first, and may be run again if that transaction fails."""
