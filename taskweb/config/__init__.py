"""What the server reads from its environment and keeps in its private folder."""
