"""Static files, compressed once and served from memory.

The page is dozens of ES modules with no build step, so they cannot carry a hash in their names.
The whole tree sits under one fingerprint instead, and relative imports inherit it.
"""

import gzip
import hashlib
import mimetypes
from functools import cache
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.contrib.staticfiles import finders

from taskweb import linker
from taskweb.web.protocol import Receive, Scope, Send, header, respond

PREFIX = "/static/"
FOR_EVER = "public, max-age=31536000, immutable"
# Python's own table: the system's may call a module text/plain, which browsers refuse.
TYPES = mimetypes.MimeTypes()


def fingerprint(root: Path) -> str:
    """Changes whenever a file under the root does, or a package that links or adds to them."""
    packages = ("taskweb", "django", "drf-spectacular-sidecar")
    digest = hashlib.sha256(" ".join(map(version, packages)).encode())
    for path in sorted(path for path in root.rglob("*") if path.is_file()):
        digest.update(path.relative_to(root).as_posix().encode() + path.read_bytes())
    return digest.hexdigest()[:12]


async def serve(scope: Scope, receive: Receive, send: Send) -> None:
    fingerprinted = scope["path"].startswith(settings.STATIC_URL)
    path = _files().get(scope["path"].removeprefix(settings.STATIC_URL).removeprefix(PREFIX))
    if path is None or scope["method"] not in ("GET", "HEAD"):
        return await respond(send, 404, {"content-type": "text/plain"}, b"Not found\n")
    compressed = "gzip" in header(scope, b"accept-encoding")
    headers = {
        "content-type": _content_type(path),
        "cache-control": FOR_EVER if fingerprinted else "no-cache",
        "vary": "accept-encoding",
    }
    if compressed:
        headers["content-encoding"] = "gzip"
    return await respond(send, 200, headers, _content(path, compressed))


@cache
def _files() -> dict[str, Path]:
    """Every file by its name in a URL. A request only picks from these; it never builds a path."""
    found = [entry for finder in finders.get_finders() for entry in finder.list([])]
    return {Path(name).as_posix(): Path(storage.path(name)) for name, storage in reversed(found)}


@cache
def _content(path: Path, compressed: bool) -> bytes:
    data = _linked(path)
    return gzip.compress(data, compresslevel=4) if compressed else data


def _linked(path: Path) -> bytes:
    files = _files()
    for entry, base in linker.SCRIPTS.items():
        if path == files[entry]:
            return linker.link(path, files[base] if base else None).encode()
    return linker.link_styles(path).encode() if path == files[linker.STYLES] else path.read_bytes()


def _content_type(path: Path) -> str:
    kind = TYPES.guess_type(path.name)[0] or "application/octet-stream"
    return f"{kind}; charset=utf-8" if kind.startswith("text/") else kind
