"""The demo: a sample plan, and the agents that work on it."""

AGENTS = 4
PACE = 15.0  # about how many seconds a task takes
