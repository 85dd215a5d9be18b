"""What every game is made of. Start with game.py."""
