import os
import subprocess
import time

from tests.process.stage import ROOT


def test_quick_restarts_wait_longer_and_a_long_run_clears_the_wait(tmp_path):
    (sleep := tmp_path / "sleep").write_text('#!/bin/sh\necho "$1"')
    sleep.chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "RUNTIME_DIRECTORY": str(tmp_path)}

    def wait():
        start = subprocess.run([ROOT / "deploy/backoff", "sh", "-c", "exit 7"], env=env, capture_output=True)
        assert start.returncode == 7
        return int(start.stdout or 0)

    assert [wait() for _ in range(8)] == [0, 5, 15, 35, 75, 155, 300, 300]
    os.utime(tmp_path / "dicejack-backoff", (time.time() - 700,) * 2)
    assert wait() == 0


def test_it_starts_with_nowhere_to_write_and_still_waits_if_the_volume_can_be_written(tmp_path):
    (sleep := tmp_path / "sleep").write_text('#!/bin/sh\necho "$1"')
    sleep.chmod(0o755)

    def outputs(volume):
        env = {"PATH": f"{tmp_path}:{os.environ['PATH']}", "TMPDIR": "/proc", "XDG_DATA_HOME": volume}
        command = [ROOT / "deploy/backoff", "echo", "started"]
        return [subprocess.run(command, env=env, capture_output=True, text=True).stdout.split() for _ in range(2)]

    assert outputs("/proc") == [["started"], ["started"]]
    assert outputs(str(tmp_path)) == [["started"], ["5", "started"]]
    (tmp_path / "dicejack-backoff").write_text("not a number")
    assert outputs(str(tmp_path))[0][-1] == "started"
