"""After a `git pull`, the code is new and the packages may not be."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.commands import ROOT


def start(command, root=ROOT):
    env = os.environ | {"PYTHONPATH": os.pathsep.join([".", str(root)])}
    return subprocess.run([sys.executable, "-m", "bot", command], env=env, capture_output=True, text=True)


@pytest.mark.parametrize(
    ("package", "source"), [("babel", "raise ModuleNotFoundError(name='babel')"), ("filelock", "# Too old.")]
)
def test_a_package_that_cannot_be_imported_gets_one_sentence(package, source):
    Path(f"{package}.py").write_text(source)
    done = start("run")
    [sentence] = done.stderr.splitlines()
    assert done.returncode == 1 and package in sentence and "pip install" in sentence and str(ROOT) in sentence


@pytest.mark.parametrize("wanted", ["sqlalchemy>=99.1,<100", "not-installed-anywhere>=1"])
def test_so_does_one_that_is_older_than_the_clone_asks_for(wanted):
    shutil.copytree(ROOT / "bot", "clone/bot", ignore=shutil.ignore_patterns("locales", "emoji"))
    Path("clone/constraints.txt").touch()
    project = (ROOT / "pyproject.toml").read_text().replace("\ndependencies = [", f'\ndependencies = ["{wanted}",')
    Path("clone/pyproject.toml").write_text(project)
    done = start("run", Path("clone").resolve())
    [sentence] = done.stderr.splitlines()
    assert done.returncode == 1 and wanted.partition(">")[0] in sentence and "pip install" in sentence


def test_setting_up_clears_no_venv_that_it_did_not_make():
    shutil.copytree(ROOT / "scripts", "scripts")
    Path(".venv").mkdir()
    Path(".venv/mine").touch()
    (python := Path("python").resolve()).write_text('#!/bin/sh\necho "$@" >arguments; [ "$1" = -c ]')
    python.chmod(0o755)
    for stamp, clears in ("mine", False), ("installed-base", True):
        Path(".venv", stamp).touch()
        subprocess.run(["scripts/setup"], env=os.environ | {"PYTHON": str(python)}, capture_output=True)
        assert ("--clear" in Path("arguments").read_text()) == clears
