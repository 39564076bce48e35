"""The tasks in memory and everything that follows from them. Nothing here does I/O."""

from graphstore.graph.graph import Graph

__all__ = ["Graph"]
