import io
import logging
import threading

from bot.cli import logs


def test_a_held_console_costs_only_the_lines_past_a_bound_and_they_are_counted():
    is_held, is_let_go, has_caught_up = threading.Event(), threading.Event(), threading.Event()

    class Console(io.StringIO):
        def write(self, line):
            is_held.set()
            is_let_go.wait()
            if line == f"{logs.MOST_WAITING}\n":
                has_caught_up.set()
            return super().write(line)

    handler = logs.QueuedHandler(console := Console())
    for number in range(logs.MOST_WAITING + 8):
        handler.handle(logging.makeLogRecord({"msg": number}))
        is_held.wait()
    is_let_go.set()
    has_caught_up.wait()
    handler.handle(logging.makeLogRecord({"msg": "later"}))
    handler.finish()
    *lines, gap, last = console.getvalue().splitlines()
    assert lines == [str(number) for number in range(logs.MOST_WAITING + 1)]
    assert gap.startswith("(7 lines were dropped") and last == "later"
