"""A git worktree and a branch for each task's work, which last until that work is delivered."""

from graphstore.runner.worktrees.repository import Worktrees
from graphstore.runner.worktrees.worktree import Collected, Opened, Worktree

__all__ = ["Collected", "Opened", "Worktree", "Worktrees"]
