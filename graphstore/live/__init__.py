"""Hearing of changes as they happen, whichever program makes them."""
