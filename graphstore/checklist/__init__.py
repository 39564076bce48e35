"""Quick Markdown checklists that meet the graph."""

from graphstore.checklist.checklist import Checklist

__all__ = ["Checklist"]
