"""Matches and challenges: runs of games between the same seats, for points."""
