"""The demo: a sample plan, and the agents that work on it."""

AGENTS = 3
PACE = 8.0  # about how many seconds a task takes
