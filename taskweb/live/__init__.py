"""Pushes each store's changes to its open pages."""
