"""The bot, with 5 ms added to every commit."""

import time

from bot.cli.main import main
from bot.db.transaction import Transaction


def slow_commit(tx, commit=Transaction.commit):
    commit(tx)
    time.sleep(0.005)


Transaction.commit = slow_commit
main(["run"])
