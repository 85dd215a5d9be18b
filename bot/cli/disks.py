"""Refusing a SQLite file on a disk that its host wipes."""

import os
from collections.abc import Mapping
from pathlib import Path

from bot.errors import HostError

ON_RAILWAY = ("RAILWAY_ENVIRONMENT_ID", "RAILWAY_ENVIRONMENT", "RAILWAY_PROJECT_ID")
# A variable that shows where we run, for the places that keep only what is on a mounted volume.
WITH_VOLUMES = {"FLY_APP_NAME": "Fly", "RENDER": "Render", "KOYEB_APP_NAME": "Koyeb", "DICEJACK_IMAGE": "A container"}
OR_POSTGRESQL = "or set DATABASE_URL to a PostgreSQL database"


def must_be_kept(file: Path | None, environ: Mapping[str, str] = os.environ) -> None:
    if file and (risk := _risk(file, environ)):
        raise HostError(risk)


def _risk(file: Path, environ: Mapping[str, str]) -> str | None:
    loss = f"wipes its disk when it restarts or is deployed, and every game in {file} would be lost"
    if environ.get("DYNO"):
        return f"Heroku {loss}. Set DATABASE_URL to a PostgreSQL database."
    if any(map(environ.get, ON_RAILWAY)):
        volume = environ.get("RAILWAY_VOLUME_MOUNT_PATH")
        is_kept = volume and file.is_relative_to(Path(volume).resolve())
        return None if is_kept else f"Railway {loss}. Keep that file on a volume, {OR_POSTGRESQL}."
    host = next((name for variable, name in WITH_VOLUMES.items() if environ.get(variable)), None)
    mount = next(folder for folder in file.parents if os.path.ismount(folder))
    if host and mount in (Path("/"), Path("/tmp")):
        return f"{host} {loss}. Keep that file on a volume, {OR_POSTGRESQL}."
    return None
