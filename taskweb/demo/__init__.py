"""`taskweb demo`: a sample plan, and the agents that work on it."""
