"""What finished games leave behind: records, tallies, leaderboards, reviews and charts."""
