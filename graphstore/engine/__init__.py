"""Running an operation: lock, catch up, decide, check and commit."""

from graphstore.engine.engine import Engine

__all__ = ["Engine"]
