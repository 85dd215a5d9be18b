"""What is played once a day, and shared."""
