"""Durability on macOS, whose system calls are simulated."""

import errno
import fcntl
import os
from pathlib import Path
from types import SimpleNamespace

import pytest

import graphstore
from graphstore import disk
from tests.support.stores import refused

F_FULLFSYNC = 51


class Drive:
    """fsync reaches only the cache. F_FULLFSYNC then writes out all that the cache holds."""

    def __init__(self):
        self.cached, self.durable, self.refusal = set(), set(), None

    def fsync(self, descriptor):
        self.cached.add(os.fstat(descriptor).st_ino)

    def fcntl(self, descriptor, command):
        assert command == F_FULLFSYNC
        if self.refusal:
            raise OSError(self.refusal, os.strerror(self.refusal))
        self.fsync(descriptor)
        self.durable |= self.cached


@pytest.fixture
def drive(monkeypatch):
    drive = Drive()
    monkeypatch.setattr(disk, "sys", SimpleNamespace(platform="darwin"))
    monkeypatch.setattr(os, "fsync", drive.fsync)
    monkeypatch.setattr(fcntl, "fcntl", drive.fcntl)
    monkeypatch.setattr(fcntl, "F_FULLFSYNC", F_FULLFSYNC, raising=False)
    return drive


@pytest.fixture
def store(tmp_path):
    with graphstore.open(graphstore.init(tmp_path)) as store:
        yield store


def inodes(store):
    folder = Path(store.location)
    return {path.stat().st_ino for path in (folder, *folder.glob("*.json"))}


@pytest.mark.parametrize("count", [1, 3, 40])
def test_an_acknowledged_write_has_left_the_drives_cache(store, drive, count):
    store.create_tasks([{"subject": str(number)} for number in range(count)])
    assert inodes(store) <= drive.durable


def test_a_file_system_with_no_full_sync_gets_an_fsync(store, drive):
    drive.refusal = errno.ENOTSUP
    store.create_task("a")
    assert inodes(store) <= drive.cached


def test_a_full_sync_that_fails_is_not_acknowledged(store, drive):
    drive.refusal = errno.ENOSPC
    with refused("task_storage_error", "ENOSPC"):
        store.create_task("a")
