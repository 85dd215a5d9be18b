"""What is played once a day or five times a week, and shared."""
