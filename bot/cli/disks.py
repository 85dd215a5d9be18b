"""Refuses a SQLite file on a disk that its host wipes."""

import os
import re
from collections.abc import Mapping
from pathlib import Path

from bot.errors import HostError

MOUNTS = Path("/proc/self/mounts")
# The hosts that keep only what is on a mounted volume, by an environment variable that shows that we run there.
HOSTS = {
    "DYNO": "Heroku",  # Dokku sets this variable too.
    "RAILWAY_ENVIRONMENT_ID": "Railway",
    "RAILWAY_ENVIRONMENT": "Railway",
    "RAILWAY_PROJECT_ID": "Railway",
    "FLY_APP_NAME": "Fly",
    "RENDER": "Render",
    "KOYEB_APP_NAME": "Koyeb",
    "DICEJACK_IMAGE": "A container",
}
IN_MEMORY = ("tmpfs", "ramfs")
CONTAINER_SIGNS = (Path("/.dockerenv"), Path("/run/.containerenv"))


def must_be_kept(file: Path | None, environ: Mapping[str, str] = os.environ) -> None:
    """Raises `HostError` if the database's file is on a disk that is wiped by a restart or a deployment."""
    if file and (host := _host_that_wipes(file, environ)):
        raise HostError(
            f"{host} wipes its disk when it restarts or is deployed, and every game in {file} would be lost. "
            "Keep that file on a volume, or set DATABASE_URL to a PostgreSQL database."
        )


def _host_that_wipes(file: Path, environ: Mapping[str, str]) -> str | None:
    """Returns the name of the hosting service or container that would wipe this file, or None if none is known to."""
    host = next((name for variable, name in HOSTS.items() if _is_on(environ.get(variable, ""))), None)
    is_in_a_container = "KUBERNETES_SERVICE_HOST" in environ or any(sign.exists() for sign in CONTAINER_SIGNS)
    if not (host or is_in_a_container) or not MOUNTS.exists():
        return None
    mount, kind = _mount_of(file)
    if kind in IN_MEMORY:
        return host or "A container"
    if (volume := environ.get("RAILWAY_VOLUME_MOUNT_PATH")) and file.is_relative_to(Path(volume).resolve()):
        return None
    own_disk = ("/", "/tmp", "/app") if host == "Heroku" else ("/", "/tmp")
    return host if str(mount) in own_disk else None


def _is_on(value: str) -> bool:
    """Says whether an environment variable's value is neither empty nor a way of saying "off"."""
    return value.lower() not in ("", "0", "false", "no", "off")


def _mount_of(file: Path) -> tuple[Path, str]:
    """Returns the mount that holds a file, and its kind of file system. Of two in one place, the later counts."""
    kinds = {Path("/"): ""}
    for line in os.fsdecode(MOUNTS.read_bytes()).splitlines():
        _, place, kind, *_ = line.split(" ")
        # The kernel writes a space or the like in a path as an octal escape.
        kinds[Path(re.sub(r"\\([0-7]{3})", lambda escape: chr(int(escape[1], 8)), place))] = kind
    return next((each, kinds[each]) for each in (file, *file.parents) if each in kinds)
