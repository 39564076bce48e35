"""One numbered feed of changes for each store, whoever listens."""
