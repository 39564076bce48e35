"""A plan file or folder as a read-only store. Nothing here writes to the plan's project."""
