"""Static files: their address, the server for them, and whether the page's bundle is current."""

import hashlib
from collections.abc import Iterable
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import cast

from django.apps import apps
from django.conf import settings
from servestatic import ServeStaticASGI

from taskweb.web.protocol import Application

PREFIX = "/static/"
PACKAGE = Path(__file__).resolve().parent
# The wheel holds templates/ and static/ inside the package; a checkout has them beside it.
RESOURCES = PACKAGE if (PACKAGE / "static").is_dir() else PACKAGE.parent
ROOT = RESOURCES / "static"
BUNDLE = ROOT / "bundle"
BUNDLE_DIGEST = BUNDLE / "sources.sha256"
BUNDLE_SOURCES = ("js/**/*.js", "css/**/*.css", "vendor/*.js")


def url() -> str:
    """The address changes with any file under it, so browsers may keep each one for good."""
    packages = map(version, ("taskweb", "django", "drf-spectacular-sidecar"))
    fingerprint = hashlib.sha256(" ".join([*packages, _digest(["**/*"])]).encode())
    return f"{PREFIX}{fingerprint.hexdigest()[:12]}/"


def server() -> Application:
    files = ServeStaticASGI(
        None,
        allow_all_origins=False,
        immutable_file_test=lambda path, url: True,
        allow_unsafe_symlinks=True,  # Some installers link each file of a package to their cache.
    )
    for folder in [*(Path(app.path, "static") for app in apps.get_app_configs()), ROOT]:
        if folder.is_dir():
            files.add_files(folder, settings.STATIC_URL)
    return cast(Application, files)


@cache
def bundle_is_current() -> bool:
    """After an edit, and until `make bundle` is run, the page loads its source files instead."""
    return BUNDLE_DIGEST.is_file() and BUNDLE_DIGEST.read_text().strip() == sources_digest()


def sources_digest() -> str:
    return _digest(BUNDLE_SOURCES)


def _digest(patterns: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for path in sorted(path for pattern in patterns for path in ROOT.glob(pattern)):
        if path.is_file():
            digest.update(path.relative_to(ROOT).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()
