"""Does what the bot does in a server unasked: the welcome, the daily post, game night and the crown."""
