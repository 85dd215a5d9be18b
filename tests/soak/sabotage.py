"""Runs the bot with one safeguard broken."""

import sys
from collections import OrderedDict

from bot.chat import desk, publisher
from bot.cli.main import main
from bot.storage import tables


class Forgetful(OrderedDict):
    def __contains__(self, key):
        return False


async def nothing(*args, **kwargs):
    pass


if sys.argv[1] == "idempotency":
    desk.OrderedDict, tables.claim = Forgetful, lambda *_: True
else:
    publisher.Publisher.catch_up = nothing
sys.exit(main(["run"]))
