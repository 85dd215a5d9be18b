"""What finished games leave behind: records, tallies, leaderboards and reviews."""
