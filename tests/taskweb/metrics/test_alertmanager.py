"""One alert, from a moved folder through Prometheus and Alertmanager to a webhook."""

import json
import re
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.support.folders import own_store
from tests.support.metrics import settled
from tests.support.programs import require
from tests.support.server import serve, wait_for

DEPLOY = Path(__file__).parents[3] / "deploy"


@contextmanager
def webhook():
    """Yields its URL, and the alerts that it has been sent."""
    alerts = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            alerts.extend(json.loads(body)["alerts"])
            self.send_response(200)
            self.end_headers()

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/", alerts
        finally:
            server.shutdown()


@contextmanager
def running(program, folder, *options):
    """Yields the address that the system gave it."""
    log = folder / f"{Path(program).name}.log"
    command = [program, "--web.listen-address=127.0.0.1:0", *options]

    def address():
        assert process.poll() is None, log.read_text()
        return re.search(r'"Listening on" address=(127.0.0.1:\d+)\s', log.read_text())

    with log.open("w") as output, subprocess.Popen(command, cwd=folder, stderr=output) as process:
        try:
            yield wait_for(address)[1]
        finally:
            process.kill()


def copy_config(name, folder, replacements):
    text = (DEPLOY / name).read_text()
    for pattern, replacement in replacements.items():
        text, count = re.subn(pattern, replacement, text, flags=re.MULTILINE)
        assert count, f"{name} has no {pattern}"
    (folder / name).write_text(text)


@contextmanager
def monitoring(server, receiver, folder):
    """The shipped configuration, with only the addresses and the pace changed."""
    alertmanager, prometheus = require("prometheus-alertmanager"), require("prometheus")
    pace = {"30s": "0s", "5m": "1s"}
    copy_config("alertmanager.yml", folder, {r"https://\S+": receiver, **pace})
    copy_config("alerts.yml", folder, {r"for: 2m": "for: 0s"})
    options = ["--config.file=alertmanager.yml", "--storage.path=am", "--cluster.listen-address="]
    with running(alertmanager, folder, *options) as address:
        addresses = {"127.0.0.1:9093": address, "127.0.0.1:8700": f"127.0.0.1:{server.port}"}
        uncommented = {r"^# (?=alerting:| )": ""}
        copy_config("prometheus.yml", folder, {**addresses, **uncommented, "15s": "1s"})
        with running(prometheus, folder, "--config.file=prometheus.yml", "--storage.tsdb.path=db"):
            yield


def test_a_moved_folder_reaches_the_receiver_and_so_does_its_return(tmp_path):
    folder = own_store(tmp_path / "shop", tasks=1)
    with serve(folder) as server, webhook() as (url, alerts):
        settled(server, "shop", taskweb_store_up=1)
        folder.rename(tmp_path / "away")
        with monitoring(server, url, tmp_path):
            wait_for(lambda: alerts)
            (tmp_path / "away").rename(folder)
            wait_for(lambda: alerts[-1]["status"] == "resolved")
    assert alerts[0]["status"] == "firing"
    assert alerts[0]["annotations"]["summary"] == "The server cannot read shop"
    labels = {(alert["labels"]["alertname"], alert["labels"]["severity"]) for alert in alerts}
    assert labels == {("TaskwebStoreUnreadable", "critical")}
