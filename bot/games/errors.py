class IllegalMove(Exception):
    """The rules forbid a move. The text is the reason, such as "goal already reached"."""
