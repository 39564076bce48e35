"""Copying a store: `exporter` takes tasks out, and `importer` puts them into an empty store."""
