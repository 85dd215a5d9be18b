"""Holds what finished games come to: records, reviews, tallies and leaderboards."""
