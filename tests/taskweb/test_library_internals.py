"""The undocumented parts of Daphne and Django that the server depends on.

A failure here means that a new release has changed one. Adapt the module that the test names.
"""

import inspect
import json
import subprocess
import sys

import pytest
from django.core.handlers import exception
from django.core.handlers.asgi import ASGIHandler

# Each method that taskweb/server/daphne.py overrides: its parameters, and code that we rely on.
DAPHNE = {
    "Server.run": ("self", "in self.endpoints", "asyncio.set_event_loop(", "ready_callable()"),
    "Server.handle_reply": ("self, protocol, message", "protocol.handle_reply(message)"),
    "Server.application_checker": ("self", "callLater(1, self.application_checker)"),
    "Server.timeout_checker": ("self", "callLater(2, self.timeout_checker)"),
    "Server.kill_all_applications": ("self", "self.connections", '"application_instance"'),
    "Server.protocol_disconnected": ("self, protocol", "self.connections[protocol]"),
    "HTTPFactory.buildProtocol": ("self, addr", "protocol.requestFactory = WebRequest"),
    "WebRequest.process": ("self", "self.content.read("),
    "WebSocketProtocol.handle_reply": ("self, message", '"websocket.send"'),
}
# Importing Daphne installs a reactor, so that happens in another process.
READ_DAPHNE = f"""
import inspect, json
from daphne.server import Server
from daphne.http_protocol import HTTPFactory, WebRequest
from daphne.ws_protocol import WebSocketProtocol
classes = {{c.__name__: c for c in (Server, HTTPFactory, WebRequest, WebSocketProtocol)}}
found = {{}}
for name in {list(DAPHNE)!r}:
    owner, attribute = name.split(".")
    if method := getattr(classes[owner], attribute, None):
        found[name] = ", ".join(inspect.signature(method).parameters), inspect.getsource(method)
print(json.dumps(found))
"""


@pytest.fixture(scope="module")
def daphne_methods():
    return json.loads(subprocess.check_output([sys.executable, "-c", READ_DAPHNE]))


@pytest.mark.parametrize("name", DAPHNE)
def test_daphne_is_as_taskweb_server_daphne_expects(daphne_methods, name):
    assert name in daphne_methods, f"Daphne no longer has {name}."
    (parameters, source), (expected, *relied_on) = daphne_methods[name], DAPHNE[name]
    assert parameters == expected
    assert [code for code in relied_on if code not in source] == []


@pytest.mark.parametrize(
    ("owner", "name", "parameters"),
    [
        (ASGIHandler, "read_body", ["self", "receive"]),
        (ASGIHandler, "create_request", ["self", "scope", "body_file"]),
        (ASGIHandler, "send_response", ["self", "response", "send"]),
        (exception, "convert_exception_to_response", ["get_response"]),
    ],
)
def test_django_is_as_taskweb_api_handler_expects(owner, name, parameters):
    assert list(inspect.signature(getattr(owner, name)).parameters) == parameters
