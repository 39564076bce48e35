"""A git worktree and a branch for each task's work, which last until that work is delivered."""
