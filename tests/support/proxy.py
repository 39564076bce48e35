"""Debian's nginx on loopback, running deploy/nginx.conf with a certificate of its own."""

import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

from tests.support.programs import require
from tests.support.server import wait_for

CONFIGURATION = Path(__file__).parents[2] / "deploy" / "nginx.conf"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def nginx(port, first, second):
    """Proxy https://127.0.0.1:PORT to two ports. Yields the folder that has fullchain.pem."""
    program = require("nginx", path="/usr/sbin")
    with tempfile.TemporaryDirectory(prefix="taskweb-nginx-") as scratch:
        folder = Path(scratch)
        folder.chmod(0o755)  # Started by root, its workers are nobody.
        _make_certificate(folder)
        (folder / "nginx.conf").write_text(_configuration(folder, port, first, second))
        command = [program, "-p", folder, "-c", "nginx.conf", "-e", "error.log"]
        with subprocess.Popen(command, cwd=folder) as process:
            try:
                wait_for(lambda: _started(process, folder))
                yield folder
            finally:
                process.terminate()


def _started(process, folder):
    assert process.poll() is None, (folder / "error.log").read_text()
    return (folder / "nginx.pid").exists()


def _make_certificate(folder):
    options = "-x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=taskweb"
    options += " -addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
    command = [require("openssl"), "req", *options.split()]
    subprocess.run(command, cwd=folder, check=True, capture_output=True)


def _configuration(folder, port, first, second):
    site = CONFIGURATION.read_text()
    for old, new in {
        "127.0.0.1:8700": f"127.0.0.1:{first}",
        "127.0.0.1:8701": f"127.0.0.1:{second}",
        "listen 80;": f"listen unix:{folder}/plain;",
        "listen 443": f"listen 127.0.0.1:{port}",
        "/etc/ssl/taskweb": str(folder),
        "/var/log/nginx": str(folder),
    }.items():
        assert old in site
        site = site.replace(old, new)
    paths = "".join(f"{kind}_temp_path {kind};" for kind in TEMPORARY)
    main = "daemon off; pid nginx.pid; error_log error.log; events { worker_connections 900; }"
    return f"{main}\nhttp {{ access_log off; {paths}\n{site}}}"
