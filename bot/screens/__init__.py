"""A public view in, a message out. Every text that a player reads in Discord is here."""
