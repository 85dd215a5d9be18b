"""`dicejack doctor`: checks of the set-up, and with `--channel` a rehearsal of every kind of message."""
