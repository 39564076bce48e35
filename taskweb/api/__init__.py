"""The REST API: the store's operations over HTTP."""
