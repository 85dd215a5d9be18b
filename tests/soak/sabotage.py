"""Runs the bot with one safeguard broken."""

import sys
from collections import OrderedDict

from bot.chat import clock, desk
from bot.cli.main import main
from bot.storage import tables


class Forgetful(OrderedDict):
    def __contains__(self, key):
        return False


if sys.argv[1] == "idempotency":
    desk.OrderedDict, tables.claim = Forgetful, lambda *_: True
else:
    clock.Clock._tend = lambda *_: None
sys.exit(main(["run"]))
