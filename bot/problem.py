class Problem(Exception):
    """Something for the host to fix. Its text is one sentence that says how, and never holds a secret."""
