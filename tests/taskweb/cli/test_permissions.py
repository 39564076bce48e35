"""Deciding a permission in a terminal."""

import os
import pty
from contextlib import contextmanager

import pytest

from tests.support.cli import spawn
from tests.support.requests import ask_permission

REQUEST = f"Run: echo {'long ' * 80}\nrm -rf build"


@pytest.fixture
def claim(cli):
    cli("add", "Build")
    return ask_permission(cli.store, 1, REQUEST)


@contextmanager
def allowing(cli):
    """Yields what the command shows before it asks, and a function that replies."""
    screen, device = pty.openpty()
    words = ("--store", cli.folder, "--as", "bob", "answer", 1, "allow once")
    with spawn(*words, stdin=device, stderr=device, stdout=device) as process:
        os.close(device)
        try:
            shown = b""
            while b"[y/N]" not in shown:
                shown += os.read(screen, 65536)
            yield (
                shown.decode().replace("\r\n", "\n"),
                lambda reply: os.write(screen, reply) and process.wait(),
            )
        finally:
            process.kill()
            os.close(screen)


@pytest.mark.parametrize(("reply", "allowed"), [(b"y\n", True), (b"\n", False)])
def test_the_whole_request_is_shown_before_it_is_allowed(cli, claim, reply, allowed):
    with allowing(cli) as (shown, answer):
        assert shown.startswith(f"{REQUEST}\nAllow once?")
        assert (answer(reply) == 0) is allowed
    assert cli.store.read_permission(1, claim).waiting is not allowed


def test_a_request_that_comes_meanwhile_is_not_allowed(cli, claim):
    with allowing(cli) as (_, answer):
        cli.store.ask_permission(1, "Run: reboot", claim)
        assert answer(b"y\n") != 0
    assert cli.store.read_permission(1, claim).waiting


def test_the_status_has_the_whole_request_once(cli, claim):
    status = cli("status")
    assert (status.count("Run: echo"), status.count("rm -rf build")) == (1, 1)
