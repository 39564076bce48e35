"""The private folder that holds the server's database and secrets."""

import os
import secrets
from pathlib import Path

import platformdirs
from filelock import FileLock


def folder() -> Path:
    home = Path(os.environ.get("TASKWEB_HOME") or platformdirs.user_data_dir("taskweb"))
    home = home.expanduser().absolute()
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    return home


def private_file(name: str) -> Path:
    """A file that only this user can read, even if the folder was made open to others."""
    path = folder() / name
    if not path.exists():
        path.touch(mode=0o600)
    return path


def lock() -> FileLock:
    """This lock is held while the folder is set up, since two servers may start at once."""
    return FileLock(folder() / "setup.lock")


def kept_secret(name: str) -> str:
    """The secret of that name, made on first use."""
    path = private_file(name)
    with lock():
        if not path.read_text().strip():
            path.write_text(secrets.token_urlsafe(48) + "\n")
        return path.read_text().strip()
