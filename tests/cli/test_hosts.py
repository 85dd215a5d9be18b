"""Where hobbyists host, and what they paste."""

import gzip
import re
import shlex
import ssl
import sys
import tomllib
from contextlib import nullcontext
from pathlib import Path
from unittest.mock import Mock

import aiohttp
import pytest

import bot
from bot import config, errors
from bot.cli import disks
from bot.cli import run as running
from bot.cli.main import main
from bot.db.connection import StorageError, connected, make_engine
from bot.db.migrate import migrate
from bot.messaging import application
from bot.messaging.application import Logins
from tests.process.stage import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def test_the_version(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--version"])
    assert capsys.readouterr().out == f"dicejack {PROJECT['version']}\n" and PROJECT["version"] == bot.VERSION


@pytest.mark.parametrize(
    ("environ", "file", "host"),
    [
        ({"DYNO": "worker.1"}, "/app/x.db", "Heroku"),
        ({"DYNO": "worker.1"}, "/app/my storage/x.db", None),
        ({"RAILWAY_ENVIRONMENT_ID": "1"}, "/home/x.db", "Railway"),
        ({"RAILWAY_PROJECT_ID": "1", "RAILWAY_VOLUME_MOUNT_PATH": "/data"}, "/database/x.db", "Railway"),
        (
            {"RAILWAY_PROJECT_ID": "1", "RAILWAY_VOLUME_MOUNT_PATH": "/data", "DICEJACK_IMAGE": "1"},
            "/data/a/x.db",
            None,
        ),
        ({"FLY_APP_NAME": "a"}, "/home/x.db", "Fly"),
        ({"FLY_APP_NAME": "a"}, "/data/a/x.db", None),
        ({"RENDER": "true"}, "/home/x.db", "Render"),
        ({"RENDER": "false"}, "/home/x.db", None),
        ({"DICEJACK_IMAGE": "1"}, "/data/memory/x.db", "A container"),
        ({"KUBERNETES_SERVICE_HOST": "a"}, "/data/memory/x.db", "A container"),
        ({"DICEJACK_IMAGE": "1"}, "/srv/x.db", None),
        ({}, "/home/x.db", None),
    ],
)
def test_a_disk_that_is_wiped(environ, file, host, monkeypatch):
    mounts = ["/ overlay", "/app ext4", r"/app/my\040storage ext4", "/data tmpfs", "/data ext4", "/data/memory tmpfs"]
    Path("mounts").write_text("".join(f"device {each} rw 0 0\n" for each in (*mounts, "/srv/x.db ext4")))
    monkeypatch.setattr(disks, "MOUNTS", Path("mounts"))
    disks.must_be_kept(None, environ)
    with pytest.raises(errors.HostError, match=f"^{host} wipes") if host else nullcontext():
        disks.must_be_kept(Path(file), environ)


@pytest.mark.parametrize("url", ["postgresql"], indirect=True)
@pytest.mark.parametrize("scheme", ["postgres", "postgresql+asyncpg"])
def test_an_address_that_was_meant_for_another_program_works(url, scheme):
    pasted = url.replace("postgresql", scheme, 1) + ("&" if "?" in url else "?") + "pgbouncer=true&sslmode=disable"
    assert migrate(make_engine(pasted)) and not migrate(make_engine(url))


@pytest.mark.parametrize(
    ("address", "part"),
    [
        ("sqlite:///x.db?timeout=abc", r"Remove `\?timeout`"),
        ("sqlite:///~nobody-here/x.db", "nobody-here/x.db.* in full"),
        ("sqlite:///a\0b", "in full"),
        ("postgres://a:hunter2@127.0.0.1/c?schema=games", "no option named 'schema'"),
        ("postgres://a:hunter2@127.0.0.1:port/c", "postgresql://user"),
    ],
)
def test_a_pasted_address_names_the_part_to_change(address, part):
    with pytest.raises(StorageError, match=part) as refusal:
        make_engine(address)
    assert "hunter2" not in str(refusal.value)


def test_a_commit_reaches_the_disk_on_macos_too():
    with connected(make_engine("sqlite:///x.db?timeout=30")) as connection:
        assert connection.exec_driver_sql("PRAGMA fullfsync").scalar() == 1


async def test_missing_certificates_name_the_remedy(monkeypatch):
    fault = aiohttp.ClientConnectorCertificateError(Mock(), ssl.SSLCertVerificationError())
    monkeypatch.setattr(application, "log_in", Mock(side_effect=fault))
    with pytest.raises(errors.HostError, match=r"Install Certificates\.command"):
        await running.log_in(None, config.Config("a.b.c"))


@pytest.mark.parametrize("shards", [1, 4, 16])
def test_a_crash_loop_never_spends_the_last_login(shards):
    remaining, seconds_left, starts = 1000, 86_400, 0
    while (seconds_left := seconds_left - Logins(remaining, seconds_left, shards).seconds_to_wait(shards) - 2) > 0:
        remaining, starts = remaining - shards, starts + 1
    assert remaining >= 10 and starts * shards > 950 and Logins(900, 86_400, shards).seconds_to_wait(shards) == 0


def test_another_bots_settings_are_no_fault():
    Path(".env").write_text("DISCORD_TOKEN=a.b.c\nDISCORD_GUILD=1\nDISCORD_TOKEN2=x\nDATABASE_USER=me\nLOG_FILE=x\n")
    settings = config.load()
    assert not settings.warnings and "DATABASE_USER" in settings.notes[0]


@pytest.mark.parametrize("extra", errors.EXTRAS)
def test_the_install_line_needs_no_checkout(extra):
    wanted = PROJECT["optional-dependencies"][extra]
    assert shlex.split(errors.install_line(extra)) == [sys.executable, "-m", "pip", "install", *wanted]


def test_a_small_file_that_grows_is_refused_unread(capsys):
    Path("x.json.gz").write_bytes(gzip.compress(b'{"games": [' + b"{}," * 10_000_000 + b"{}]}"))
    assert main(["verify", "x.json.gz"]) == 1 and "100 times" in capsys.readouterr().err


def test_the_files_for_hosts_agree_with_the_project():
    def names(lines):
        return sorted(re.match(r"[\w.\[\]-]+", line)[0] for line in lines if line[0].isalpha())

    wanted = PROJECT["dependencies"] + PROJECT["optional-dependencies"]["postgres"]
    assert names((ROOT / "deploy/requirements.txt").read_text().splitlines()) == names(wanted)
    dockerfile = (ROOT / "Dockerfile").read_text()
    assert not re.search(r"(?m)^VOLUME", dockerfile), "Railway refuses to build it"
    assert (
        f"XDG_DATA_HOME={tomllib.loads((ROOT / 'deploy/fly.toml').read_text())['mounts']['destination']}" in dockerfile
    )
    assert tomllib.loads((ROOT / "deploy/fly.toml").read_text())["restart"] == [{"policy": "always"}]
    assert "RAILWAY_DEPLOYMENT_DRAINING_SECONDS=10" in (ROOT / "docs/recipes.md").read_text("utf-8")


@pytest.mark.parametrize("line", ["DATABSE_URL=sqlite:///mine.db", "DATABASE_URL postgresql://a:hunter2@b/c"])
@pytest.mark.parametrize("command", ["run", "backup out", "forget 1"])
def test_a_database_whose_line_is_lost_is_not_swapped_for_the_default(line, command, capsys, monkeypatch):
    monkeypatch.setattr(running, "_until_signal", None)  # Nothing may connect, even if this test fails.
    Path(".env").write_text(f"DISCORD_TOKEN=a.b.c\n{line}\n")
    assert main(command.split()) == 1 and not Path("data").exists()
    assert "DATABASE_URL" in (said := capsys.readouterr().err) and "hunter2" not in said


def test_a_database_that_all_could_read_is_made_private():
    Path("x.db").touch(mode=0o644)
    migrate(make_engine("sqlite:///x.db"))
    assert Path("x.db").stat().st_mode & 0o007 == 0
