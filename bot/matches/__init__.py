"""Holds matches and challenges, which are runs of games between the same seats, for points."""
